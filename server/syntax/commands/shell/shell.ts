import type { Range } from "../../../base/text/span.ts";
import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import type { Timing, UntimedEffect } from "../../../model/effect.ts";
import type { Node } from "../syntax/tree.ts";
import type { Dialect, Script } from "../words/command.ts";
import { FIELD, JOB_PID, SHELL_PID } from "../words/values.ts";

/** The state of one running shell. */
export interface Shell {
  readonly dialect: Dialect;
  readonly variables: Map<string, string>;
  /** The variables that it passes on. */
  readonly exported: Set<string>;
  readonly functions: Map<string, { readonly body: Node; readonly place: Place }>;
  /** Shared with every shell that it waits for, since their pauses are its own. */
  readonly clock: { timing: Timing };
  /** What runs when it exits. */
  readonly traps: (() => void)[];
  directory: string | undefined;
  exitsOnError: boolean;
  pipeFails: boolean;
  /** An `exit` on some condition lies behind it. */
  mayHaveExited: boolean;
}

/** Where commands are said to lie. A range that is left out is the command's own. */
export interface Place {
  readonly range?: Range;
  readonly script?: Pick<Script, "locate"> & { readonly path: string; readonly range?: Range };
}

/** All that surrounds a command. */
export interface Frame {
  readonly shell: Shell;
  readonly place: Place;
  readonly conditional: boolean;
  readonly statusUsed: boolean;
  readonly inLoop: boolean;
  /** It takes over the process that the job started, so its `$PPID` is the job. */
  readonly childOfJob: boolean;
  /** It has left the agent's cgroup, though the step may still wait for it. */
  readonly outsideUnit: boolean;
  readonly platform: UntimedEffect["platform"];
  readonly input: string | undefined;
  readonly redirects: readonly string[];
  readonly wrappers: readonly string[];
  /** `NAME=value` given to this command alone. */
  readonly environment: readonly (readonly [string, string])[];
  /** The calls of functions and scripts that it lies in. */
  readonly calls: readonly string[];
  readonly depth: number;
}

const WINDOWS_VARIABLES: Readonly<Record<string, string>> = {
  true: "true",
  false: "false",
  comspec: "cmd.exe",
  systemdrive: "C:",
  systemroot: "C:\\Windows",
  windir: "C:\\Windows",
  temp: "C:\\Windows\\Temp",
  tmp: "C:\\Windows\\Temp",
  programdata: "C:\\ProgramData",
  allusersprofile: "C:\\ProgramData",
  programfiles: "C:\\Program Files",
};

export function firstFrame(dialect: Dialect, timing: Timing, directory: string | undefined): Frame {
  return {
    shell: newShell(dialect, { timing: { ...timing, delay: timing.delay ?? 0 } }, directory),
    place: {},
    conditional: false,
    statusUsed: true,
    inLoop: false,
    childOfJob: timing.attachment !== "scheduled",
    outsideUnit: false,
    platform: dialect === "sh" ? undefined : "windows",
    input: undefined,
    redirects: [],
    wrappers: [],
    environment: [],
    calls: [],
    depth: 0,
  };
}

/** The frame inside a function or script, or `undefined` if the same call is running: it would show nothing new. */
export function entering(frame: Frame, name: string, args: readonly string[]): Frame | undefined {
  const known = args.map((arg) => (hasUnknown(arg) ? UNKNOWN : arg));
  const call = [name, frame.shell.clock.timing.attachment, ...known].join(FIELD);
  return frame.calls.includes(call) ? undefined : { ...frame, calls: [...frame.calls, call] };
}

function newShell(dialect: Dialect, clock: Shell["clock"], directory: string | undefined): Shell {
  return {
    dialect,
    clock,
    directory,
    variables: new Map(),
    exported: new Set(),
    functions: new Map(),
    traps: [],
    exitsOnError: false,
    pipeFails: false,
    mayHaveExited: false,
  };
}

/** A new shell process. What its parent did not export is empty in it. */
export function childShell({ shell: parent, environment, childOfJob }: Frame, dialect: Dialect): Shell {
  const shell = newShell(dialect, parent.clock, parent.directory);
  for (const [name, value] of parent.variables) {
    if (parent.exported.has(name)) setExported(shell, name, value);
    else if (dialect === "sh" && /^[A-Za-z_]/.test(name)) shell.variables.set(name, "");
  }
  for (const [name, value] of environment) setExported(shell, name, value);
  shell.variables.set("PPID", childOfJob ? JOB_PID : SHELL_PID).set("$", SHELL_PID);
  return shell;
}

export function setExported(shell: Shell, name: string, value: string): void {
  shell.variables.set(name, value);
  shell.exported.add(name);
}

/** A copy whose changes stay its own. With a `timing`, nothing waits for it. */
export function subshell(shell: Shell, timing?: Timing): Shell {
  const clock = timing ? { timing } : shell.clock;
  return { ...shell, clock, variables: new Map(shell.variables), exported: new Set(shell.exported), traps: [] };
}

export function variableOf(shell: Shell, name: string): string | undefined {
  const builtIn = shell.dialect !== "sh" && Object.hasOwn(WINDOWS_VARIABLES, name);
  return shell.variables.get(name) ?? (builtIn ? WINDOWS_VARIABLES[name] : undefined);
}

/** Sets `$1` and so on, and for PowerShell each `-Name value` under `-name`. */
export function setArguments({ variables, dialect }: Shell, args: readonly string[]): void {
  for (const name of variables.keys()) if (/^(\d+$|-)/.test(name)) variables.delete(name);
  variables.set("@", args.join(FIELD)).set("*", args.join(" "));
  let position = 0;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? "";
    if (dialect !== "powershell" || !/^-[a-z]/i.test(arg)) variables.set(String(++position), arg);
    else variables.set(arg.toLowerCase(), args[index + 1]?.startsWith("-") ? "true" : (args[++index] ?? UNKNOWN));
  }
}
