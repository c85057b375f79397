import type { Action } from "../../../model/effect.ts";
import type { Call, Programs } from "../shell/call.ts";
import { lifelineOfProcess } from "../words/names.ts";
import { cmdletArguments, unixArguments, windowsArguments } from "../words/options.ts";
import { detailOf, tagged } from "../words/values.ts";
import { lookAt } from "./waits.ts";

const PGREP_VALUED = "-u -U -g -G -P -t -s -F --signal --pidfile --user";
const PID_FILES: readonly (readonly [RegExp, string])[] = [
  [/salt-minion\.pid$/, "salt-minion"],
  [/salt-master\.pid$/, "salt-master"],
  [/puppet(labs)?\/agent\.pid$/, "puppet"],
];

export function pidInFile(path: string): string | undefined {
  const name = PID_FILES.find(([pattern]) => pattern.test(path))?.[1];
  return name && tagged("daemon", name);
}

/** Spaces would split the value, and a pattern means the same with `.*`. */
function pidsOf(pattern: string | undefined): string | undefined {
  return pattern && lifelineOfProcess(pattern) && tagged("pid", pattern.replaceAll(" ", ".*"));
}

/** The signal among the arguments, in capitals and without `SIG`, and the other arguments. */
function splitSignal(args: readonly string[], options: string): [string, string[]] {
  const at = args.findIndex((arg) => /^-(\d+|(SIG)?[A-Z]{3,5}\d?|kill|term|hup)$|^--signal=/.test(arg));
  const named = args.findIndex((arg) => options.split(" ").includes(arg));
  const signal = (at >= 0 ? args[at]?.replace(/^-(-signal=)?/, "") : named >= 0 && args[named + 1]) || "TERM";
  const rest = at >= 0 ? args.toSpliced(at, 1) : named >= 0 ? args.toSpliced(named, 2) : [...args];
  return [signal.toUpperCase().replace(/^SIG/, ""), rest];
}

export function signalProcess(call: Call, name: string | undefined, signal: string, ending: Action = "kill"): void {
  const lifeline = name && lifelineOfProcess(name);
  if (!lifeline) return;
  if (/^(TERM|KILL|INT|QUIT|15|9|2|3)$/.test(signal)) call.does({ lifeline, action: ending, name });
  else if (/^(HUP|1)$/.test(signal)) call.does({ lifeline, action: "reload", name });
}

function kill(call: Call): void {
  const [signal, pids] = splitSignal(call.args, "-s -n");
  for (const pid of pids) {
    if (signal === "0") lookAt(call, pid);
    signalProcess(call, detailOf("pid", pid), signal);
    signalProcess(call, detailOf("daemon", pid), signal, "stop");
  }
}

function killByName(call: Call): void {
  const [signal, rest] = splitSignal(call.args, call.program === "killall" ? "-s --signal" : "--signal");
  const args = unixArguments(rest, PGREP_VALUED);
  signalProcess(call, detailOf("daemon", pidInFile(args.value("-F --pidfile") ?? "")), signal, "stop");
  // pkill takes part of a name, where killall needs all of it.
  const names = args.operands.filter((name) => name !== "salt" || (call.program === "pkill" && !args.has("-x")));
  for (const name of names) signalProcess(call, name, signal);
}

function stopProcess(call: Call): void {
  const args = cmdletArguments(call.args, "name processname id inputobject", "whatif");
  if (args.has("whatif")) return;
  const piped = [call.frame.input, ...args.values("inputobject"), ...args.operands].map((it) => detailOf("pid", it));
  const names = args.values("name processname").flatMap((list) => list.split(","));
  for (const name of [...names, ...piped]) signalProcess(call, name, "KILL");
}

export const PROCESSES: Programs = {
  kill,
  "pkill killall": killByName,
  "stop-process spps powershell:kill": stopProcess,
  taskkill: (call) => {
    const args = windowsArguments(call.args, "im pid fi s u p");
    if (!args.has("s")) for (const name of args.values("im")) signalProcess(call, name, "KILL");
  },
  "pgrep pidof": (call) => pidsOf(unixArguments(call.args, PGREP_VALUED).operands[0]),
  "get-process gps": (call) => {
    const args = cmdletArguments(call.args, "name id");
    lookAt(call, args.value("id"));
    return pidsOf(args.value("name") ?? args.operands[0]);
  },
  ps: (call) => {
    const args = unixArguments(call.args, "-p --pid -C -o");
    lookAt(call, args.value("-p --pid") ?? args.operands[0]);
    return pidsOf(args.value("-C")) ?? tagged("pid", "all");
  },
  "grep egrep awk cut head tr sort": ({ program, args, frame: { input } }) => {
    if (detailOf("pid", input) === undefined) return undefined;
    if (detailOf("pid", input) !== "all" || args.includes("-v")) return input;
    const [pattern] = unixArguments(args).operands;
    return pidsOf(program === "awk" ? /^\/([^/]+)\//.exec(pattern ?? "")?.[1] : pattern);
  },
};
