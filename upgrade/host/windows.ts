import { escapedJson } from "../base/json.ts";
import type { Order, Platform, Verb } from "./protocol.ts";
import { powerShellText } from "./quote.ts";
import ask from "./windows/ask.ps1";
import files from "./windows/files.ps1";
import guard from "./windows/guard.ps1";
import inspect from "./windows/inspect.ps1";
import installers from "./windows/installers.ps1";
import product from "./windows/product.ps1";
import programs from "./windows/programs.ps1";
import record from "./windows/record.ps1";
import service from "./windows/service.ps1";
import task from "./windows/task.ps1";
import work from "./windows/work.ps1";

export interface WindowsAgent {
  /** What an installer in belay.yaml names as its `agent`. */
  readonly name: string;
  /** Defines the functions `*-Agent*`. It is read last, and may set `$DaemonWord`. */
  readonly script: string;
  /** More of those functions, which only preflight and the upgrade itself need. */
  readonly checks?: string;
  /** A pattern for its name among the installed programs. */
  readonly product: string;
  readonly service: string;
  /** The free space that both installers and an install need. */
  readonly megabytes: number;
}

/** `$input` is how Windows PowerShell hands over a redirected standard input. */
const READER = "& ([ScriptBlock]::Create(($input | Out-String)))";

/** In ASCII, since standard input is read in the console's code page, and PowerShell takes curly quotes for quotes. */
function literal(value: object): string {
  return `ConvertFrom-Json '${escapedJson(value, /[^ -&(-~]/g)}'`;
}

const EVERY_VERB = [record, programs, product, task];
const CHECKS = [service, files, installers, inspect];

function joined({ script, checks = "", ...agent }: WindowsAgent, parts: readonly string[]): string {
  const own = parts.includes(inspect) ? [checks, script] : [script];
  // A checkout on Windows may have changed the line ends.
  return [`$Agent = ${literal(agent)}`, ...EVERY_VERB, ...parts, ...own].join("\n").replaceAll("\r\n", "\n");
}

/** The script for every verb, without the `$Order` that must come before it. */
export function wholeWindowsScript(agent: WindowsAgent): string {
  return joined(agent, [...CHECKS, work, guard, ask]);
}

function orderLine(verb: Verb, order: Order): string {
  const verify = verb === "start" ? order.verify : "";
  const installers = verb === "start" || verb === "inspect" ? order.installers : [];
  return `$Order = ${literal({ ...order, verify, installers })}\n`;
}

function program(agent: WindowsAgent, verb: Verb, order: Order): string {
  const parts = verb === "start" ? [...CHECKS, work, guard] : verb === "inspect" ? CHECKS : [ask];
  return orderLine(verb, order) + joined(agent, parts);
}

/** `start` writes ProgramText to the host's disk, for the task. */
function calling(verb: Verb, programText: string): string {
  return [
    "$DaemonWord = [string]$args[0]",
    `$ProgramText = ${programText}`,
    ". ([ScriptBlock]::Create($ProgramText))",
    `Invoke-${verb}`,
    "$Replies\n",
  ].join("\n");
}

export function windows(agent: WindowsAgent): Platform {
  return {
    name: "windows",
    fits: (host) => host.kernel === "Windows",
    logPath: (run) => `C:\\Windows\\Logs\\Belay\\${run}.log`,
    script: (verb, order) => ({
      command: (daemon) =>
        `powershell.exe -NoProfile -NonInteractive -ExecutionPolicy Bypass -Command "${READER} '${daemon}'"`,
      isPowerShell: true,
      text: calling(verb, powerShellText(program(agent, verb, order))),
      parts: {
        order: `$OrderLine = ${powerShellText(orderLine(verb, order))}`,
        pieces: [{ text: wholeWindowsScript(agent) }],
        call: calling(verb, "$OrderLine + $Library"),
      },
    }),
  };
}
