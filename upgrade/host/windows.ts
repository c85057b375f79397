import { escapedJson } from "../base/json.ts";
import { type Action, actionOf } from "../model/request.ts";
import { needsLiveWord, type Order, type Platform, type Verb } from "./protocol.ts";
import { powerShellText } from "./quote.ts";
import ask from "./windows/ask.ps1";
import files from "./windows/files.ps1";
import guard from "./windows/guard.ps1";
import inspect from "./windows/inspect.ps1";
import installers from "./windows/installers.ps1";
import product from "./windows/product.ps1";
import programs from "./windows/programs.ps1";
import reboot from "./windows/reboot.ps1";
import record from "./windows/record.ps1";
import restart from "./windows/restart.ps1";
import service from "./windows/service.ps1";
import settings from "./windows/settings.ps1";
import task from "./windows/task.ps1";
import upgrade from "./windows/upgrade.ps1";
import work from "./windows/work.ps1";

export interface WindowsAgent {
  /** What an installer in belay.yaml names as its `agent`. */
  readonly name: string;
  /** Defines the functions `*-Agent*`. It is read last, and may set `$DaemonWord`. */
  readonly script: string;
  /** More of those functions, which only one action needs. */
  readonly actions?: Partial<Record<Action, string>>;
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

const EVERY_VERB = [record, programs, product, task, ask];
const EVERY_ACTION = [service, files, installers, inspect, work, guard];
const ACTION_FILES: Readonly<Record<Action, readonly string[]>> = {
  upgrade: [upgrade],
  restart: [settings, restart],
  reboot: [settings, reboot],
};

/** With no action, it can only answer questions. */
function joined({ script, actions, ...agent }: WindowsAgent, action?: Action): string {
  const own = action ? [...EVERY_ACTION, ...ACTION_FILES[action], actions?.[action] ?? ""] : [];
  // A checkout on Windows may have changed the line ends.
  return [`$Agent = ${literal(agent)}`, ...EVERY_VERB, ...own, script].join("\n").replaceAll("\r\n", "\n");
}

/** The script for every verb of an upgrade, without the `$Order` that must come before it. */
export function wholeWindowsScript(agent: WindowsAgent): string {
  return joined(agent, "upgrade");
}

function orderLine(verb: Verb, order: Order): string {
  const verify = verb === "start" ? order.verify : "";
  const installers = verb === "start" || verb === "inspect" ? order.installers : [];
  return `$Order = ${literal({ ...order, verify, installers })}\n`;
}

function program(agent: WindowsAgent, verb: Verb, order: Order): string {
  return orderLine(verb, order) + joined(agent, verb === "start" || verb === "inspect" ? actionOf(order) : undefined);
}

/** `start` writes ProgramText to the host's disk, for the task. */
function calling(verb: Verb, programText: string): string {
  return [
    "$DaemonWord, $LiveWord = [string]$args[0], [string]$args[1]",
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
      command: (daemon, live = "") =>
        `powershell.exe -NoProfile -NonInteractive -ExecutionPolicy Bypass -Command "${READER} '${daemon}'${needsLiveWord(verb, order) ? ` '${live}'` : ""}"`,
      verb,
      isPowerShell: true,
      text: calling(verb, powerShellText(program(agent, verb, order))),
      parts: {
        order: `$OrderLine = ${powerShellText(orderLine(verb, order))}`,
        pieces: [{ text: joined(agent, verb === "about" ? undefined : actionOf(order)) }],
        call: calling(verb, "$OrderLine + $Library"),
      },
    }),
  };
}
