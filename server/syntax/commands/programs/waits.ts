import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { Call, Programs } from "../shell/call.ts";
import { cmdletArguments, unixArguments, windowsArguments } from "../words/options.ts";
import { afterJob, delayed, secondsOf } from "../words/timing.ts";
import { JOB_PID } from "../words/values.ts";

/** A pid that can't be known gets the benefit of the doubt. */
export function waitFor(call: Call, pid: string | undefined): void {
  if (pid === JOB_PID || pid === UNKNOWN) call.timing = afterJob(call.timing);
}

/** A look at a process is a wait for it when a loop repeats it. */
export function lookAt(call: Call, pid: string | undefined): void {
  if (call.frame.inLoop) waitFor(call, pid);
}

function pause(call: Call, seconds: number | undefined): void {
  call.timing = delayed(call.timing, seconds);
}

export const WAITS: Programs = {
  sleep: (call) => pause(call, secondsOf(call.args.join(" "))),
  "start-sleep powershell:sleep": (call) => {
    const args = cmdletArguments(call.args, "seconds milliseconds");
    const milliseconds = args.value("milliseconds");
    pause(call, secondsOf(milliseconds ? `${milliseconds}ms` : (args.value("seconds") ?? args.operands[0])));
  },
  timeout: (call) => {
    const args = windowsArguments(call.args, "t");
    pause(call, secondsOf(args.value("t") ?? args.operands[0]));
  },
  ping: (call) => {
    const option = call.onWindows ? "n" : "c";
    const count = secondsOf(windowsArguments(call.args, option).value(option));
    if (count) pause(call, count - 1);
  },
  tail: (call) => {
    const args = unixArguments(call.args, "--pid -n -s");
    if (args.has("-f -F --follow")) waitFor(call, args.value("--pid"));
    return call.frame.input;
  },
  "waitpid pwait wait-process": (call) => {
    for (const arg of call.args) waitFor(call, arg);
  },
  "test [": (call) => {
    for (const arg of call.args) lookAt(call, /^\/proc\/([^/]+)/.exec(arg)?.[1]);
  },
};
