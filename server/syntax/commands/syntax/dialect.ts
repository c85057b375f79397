import { forRecentTexts } from "../../../base/text/recent.ts";
import type { Dialect } from "../words/command.ts";
import { parseCmd } from "./cmd.ts";
import { parsePowerShell } from "./powershell.ts";
import { parseSh } from "./sh.ts";
import type { Node } from "./tree.ts";

export const PARSERS: Readonly<Record<Dialect, (text: string) => Node>> = {
  // Many states call the same scripts.
  sh: forRecentTexts(500_000, parseSh),
  cmd: parseCmd,
  powershell: parsePowerShell,
};

const QUOTED = /"[^"\n]*"|'[^'\n]*'/g;
const CMDLET =
  /(?:^|[;|({=])[ \t]*(?:get|set|new|start|stop|restart|invoke|remove|register|copy|move|test|write|wait)-(?:service|process|computer|item|content|sleep|date|object|webrequest|restmethod|expression|command|job|path|host|output|scheduledtask\w*)\b|\$env:|^[ \t]*& /im;
const WINDOWS_PROGRAM =
  /(?:^|[&|(])[ \t]*(?:@?echo off|net (?:stop|start)|sc |schtasks|msiexec|taskkill|cmd |powershell|choco |wmic |xcopy |robocopy |start (?:\/|""|powershell|cmd )|(?:shutdown|timeout) \/|ping -n |[^\s&|(]*\.(?:exe|bat|cmd|msi)(?!\S))/im;
const WINDOWS_PATH = /\b[a-z]:\\|%[a-z_]{3,}%/i;
const UNIX_START = /^\s*(?:sudo|sh|bash|nohup|systemctl|cat|tee|sed|grep|printf|\/\w+\/\S*)\s/;

export function guessDialect(text: string): Dialect {
  if (text.startsWith("#!")) return /^[^\n]*pwsh/.test(text) ? "powershell" : "sh";
  if (UNIX_START.test(text)) return "sh";
  const unquoted = text.replace(QUOTED, '""');
  if (CMDLET.test(unquoted) && !/^\s*(?:powershell|cmd)\b/i.test(text)) return "powershell";
  return WINDOWS_PROGRAM.test(unquoted) || WINDOWS_PATH.test(text) ? "cmd" : "sh";
}

/** The language of a script file, or `undefined` if it is in one that is not read, such as Python. */
export function dialectOfScript(path: string, text: string): Dialect | undefined {
  if (/\.ps1$/i.test(path)) return "powershell";
  if (/\.(bat|cmd)$/i.test(path)) return "cmd";
  if (text.startsWith("#!")) return /^[^\n]*\b(?:ba|da|a|k|z|pw)?sh\b/.test(text) ? guessDialect(text) : undefined;
  if (/\.(py|rb|pl|js|vbs|exe|msi)$/i.test(path)) return undefined;
  return /\.(ba)?sh$/.test(path) ? "sh" : guessDialect(text);
}
