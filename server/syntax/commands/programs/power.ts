import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Action, UntimedEffect } from "../../../model/effect.ts";
import type { Call, Programs } from "../shell/call.ts";
import { cmdletArguments, unixArguments, windowsArguments } from "../words/options.ts";
import { scheduled, secondsOf, type When } from "../words/timing.ts";

/** Reboots (`reboot`) or switches off (`stop`) the host. */
export function endHost(call: Call, action: Action, when: When, platform?: UntimedEffect["platform"]): void {
  const timing = when === 0 ? call.timing : scheduled(call.timing, "shutdown", when);
  call.does({ lifeline: "host", action, platform }, timing);
}

/** Reads the time of a Unix `shutdown`: `now`, minutes, or a time of day. */
export function whenOfShutdown(time: string): When {
  if (time === "now") return 0;
  return time.includes(":") ? "clock" : secondsOf(`${time.replace(/^\+/, "")}m`);
}

function shutdown(call: Call): void {
  const args = unixArguments(call.args, "-t");
  const hasSlash = call.args.some((arg) => /^\/\w+(:|$)/.test(arg));
  if (call.onWindows || hasSlash || (args.has("-t") && args.operands.length === 0)) windowsShutdown(call);
  else if (!args.has("-c -k --show --help")) {
    const [time = "+1"] = args.operands;
    // An unknown word could be the flag that says what to do.
    if (args.options.length === 0 && hasUnknown(time)) return;
    endHost(call, args.has("-r --reboot") ? "reboot" : "stop", whenOfShutdown(time), "unix");
  }
}

function windowsShutdown(call: Call): void {
  const args = windowsArguments(call.args, "t c d m");
  if (args.has("m a") || !args.has("r g s p")) return;
  const unstated = args.has("p") || args.operands.includes("now") ? "0" : "30";
  endHost(call, args.has("r g") ? "reboot" : "stop", secondsOf(args.value("t") ?? unstated), "windows");
}

export const POWER: Programs = {
  shutdown,
  "reboot poweroff halt": (call) => {
    if (unixArguments(call.args).has("-w --wtmp-only --help")) return;
    endHost(call, call.program === "reboot" ? "reboot" : "stop", 0, "unix");
  },
  "init telinit": (call) => {
    if (/^[06]$/.test(call.args[0] ?? "")) endHost(call, call.args[0] === "6" ? "reboot" : "stop", 0, "unix");
  },
  "restart-computer stop-computer": (call) => {
    const args = cmdletArguments(call.args, "computername cn timeout delay for", "whatif");
    const target = args.value("computername cn") ?? args.operands[0] ?? ".";
    if (args.has("whatif") || !/^(\.|localhost)$/i.test(target)) return;
    endHost(call, call.program === "restart-computer" ? "reboot" : "stop", 0, "windows");
  },
};
