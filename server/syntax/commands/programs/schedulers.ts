import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Call, Programs } from "../shell/call.ts";
import { type Arguments, commandLine, splitAt, unixArguments } from "../words/options.ts";
import { scheduled, secondsOf, type When } from "../words/timing.ts";
import { whenOfTime } from "./tasks.ts";

const SYSTEMD_RUN_VALUED =
  "-u --unit -p --property -E --setenv -H --host -M --machine --description --slice --uid --gid --nice " +
  "--service-type --working-directory --timer-property --on-active --on-boot --on-startup --on-calendar " +
  "--on-unit-active --on-unit-inactive";

function systemdRun(call: Call): unknown {
  const args = unixArguments(call.args, SYSTEMD_RUN_VALUED, "wrapper");
  if (args.has("-H --host -M --machine") || recurs(args)) return undefined;
  const given = args.values("-E --setenv").map((setting) => {
    const [name, value] = splitAt(setting, "=");
    return [name, value ?? call.shell.variables.get(name) ?? ""] as const;
  });
  const waited = args.has("--scope --wait --pipe -P --pty -t");
  if (waited && call.timing.attachment === "inline") {
    return call.run(args.operands, { ...call.frame, outsideUnit: true, platform: "unix", environment: given });
  }
  const active = args.value("--on-active");
  const when = args.has("--on-calendar --on-boot --on-startup") ? "clock" : secondsOf(active ?? "0");
  const frame = call.handedOver(scheduled(call.timing, "systemd-run", when), "unix");
  if (!args.has("--scope")) frame.shell.exported.clear();
  return call.run(args.operands, { ...frame, environment: given });
}

/** A calendar time fires once only if it names the year. */
function recurs(args: Arguments): boolean {
  const calendar = args.value("--on-calendar");
  const once = calendar === undefined || hasUnknown(calendar) || /\d{4}-\d\d?-\d/.test(calendar);
  return !once || args.has("--on-unit-active --on-unit-inactive");
}

/** Reads the time of `at`, such as `now + 4 minutes`. */
export function whenOfAt(time: string): When {
  const [, span] = /^\s*(?:now\s*)?(?:\+(.*))?$/is.exec(time) ?? ["", "clock"];
  return span === "clock" ? span : secondsOf(span?.trim() ?? "0");
}

function at(call: Call): unknown {
  const args = unixArguments(call.args, "-f -q -t");
  const file = args.value("-f");
  if (file === undefined && call.frame.input === undefined) return windowsAt(call);
  if (args.has("-l -r -d -c")) return undefined;
  const when = args.has("-t") ? "clock" : whenOfAt(args.operands.join(" "));
  const frame = call.handedOver(scheduled(call.timing, "at", when), call.frame.platform ?? "unix");
  return file === undefined ? call.runText(call.frame.input ?? "", "sh", frame) : call.runScript([file], "sh", frame);
}

function windowsAt(call: Call): unknown {
  const [time = "", ...rest] = call.args;
  const words = rest.filter((word) => !/^\/(interactive|next:)/i.test(word));
  const isTime = /^\d\d?:\d\d/.test(time) || hasUnknown(time);
  if (!isTime || words.some((word) => /^\/every:/i.test(word))) return undefined;
  const frame = call.handedOver(scheduled(call.timing, "at", whenOfTime(time)), "windows");
  return call.runText(words.length === 1 ? (words[0] ?? "") : commandLine(words), "cmd", frame);
}

export const SCHEDULERS: Programs = { "systemd-run": systemdRun, "at batch": at };
