import { hasUnknown } from "../../base/text/unknown.ts";
import type { Effect } from "../../model/effect.ts";
import { isAsync, readingsOf } from "../effects/commands.ts";
import { excludeEachOther } from "../tasks/conditions.ts";
import { type Data, textOfData } from "../tasks/templating.ts";
import type { Run } from "./run.ts";
import type { Step } from "./step.ts";

/** How long a host gets to go down before anything looks for it again. */
const SECONDS_TO_GO_DOWN = 30;
const SHORTEST_LOOK = 20;

/** A reboot by a command. The `reboot` module does its own waiting, and is not one. */
export interface Reboot {
  readonly step: Step;
  readonly effect: Effect;
  /** It cuts the connection before its task has returned. */
  readonly isImmediate: boolean;
  /** The first later step that waits for the host, or needs it. */
  readonly next: Step | undefined;
  /** What that step does. A `wait` runs on the controller; a `wait on the host` is `wait_for` that does not. */
  readonly sequel: "nothing" | "task" | "wait" | "wait on the host" | "unknown";
  /** Seconds that pass before that step first looks at the host. Infinite if unknown. */
  readonly pause: number;
  /** A wait for the host to go down. `pause` counts from there. */
  readonly seenDown: Step | undefined;
}

export function* rebootsIn(run: Run): Generator<Reboot> {
  for (const step of run.steps) {
    const [effect] = step.effectsOn("host", "reboot");
    if (!effect || (effect.attachment === "scheduled" && step.later.some(cancelsReboot))) continue;
    const isImmediate = effect.attachment === "inline" || (effect.delay === 0 && !isAsync(step));
    yield { step, effect, isImmediate, ...sequelOf(step, step.later) };
  }
}

/** The reboot was only a way back, in case the tasks between lost the host. */
function cancelsReboot(step: Step): boolean {
  return readingsOf(step).some(({ commands }) =>
    commands.some(({ program, words }) => program === "shutdown" && /^(-c|[/-]a)$/i.test(words[1] ?? "")),
  );
}

/** `wait_for` counts its delay against its timeout. */
export function hasTimeForDelay(reboot: Reboot, wait: Step): boolean {
  const timeout = secondsIn(wait.calls[0]?.timeout ?? 300);
  return wait.module === "wait_for_connection" || timeout >= delayFor(reboot) + SHORTEST_LOOK;
}

/** The delay that a wait needs after this reboot. */
export function delayFor({ effect }: Reboot): number {
  return Math.ceil(effect.delay ?? 0) + SECONDS_TO_GO_DOWN;
}

function sequelOf(reboot: Step, later: Iterable<Step>): Pick<Reboot, "next" | "sequel" | "pause" | "seenDown"> {
  let pause = 0;
  let seenDown: Step | undefined;
  for (const next of later) {
    if (next.unread) return { next, sequel: "unknown", pause, seenDown };
    if (excludeEachOther(reboot, next)) continue;
    if (givesUpAfter(reboot, next)) break;
    const [args = {}] = /^(pause|(win_)?wait_for\w*)$/.test(next.module) ? next.calls : [];
    const onHost = next.needsHostOf(reboot);
    const waitsFor = /^(win_)?wait_for$/.test(next.module);
    if (next.module === "wait_for_connection" || (waitsFor && onHost)) {
      return { next, sequel: waitsFor ? "wait on the host" : "wait", pause: pause + secondsIn(args.delay), seenDown };
    }
    if (next.module === "pause") pause += secondsIn(args.seconds) + 60 * secondsIn(args.minutes) || Infinity;
    else if (waitsFor && !args.port) pause += secondsIn(args.timeout ?? 300);
    else if (waitsFor && /^(stopped|absent|drained)$/.test(String(args.state))) [pause, seenDown] = [0, next];
    else if (waitsFor) return { next, sequel: "wait", pause: pause + secondsIn(args.delay), seenDown };
    else if (waitsItsOwnWay(next, onHost)) return { next, sequel: "unknown", pause, seenDown };
    // Another reboot is the same one, for other hosts.
    else if (onHost && next.effectsOn("host", "reboot").length === 0) return { next, sequel: "task", pause, seenDown };
  }
  return { next: undefined, sequel: "nothing", pause, seenDown };
}

/** A `fail` that each rebooted host comes to takes it out of every later play too. */
function givesUpAfter({ conditions }: Step, next: Step): boolean {
  const isSure = next.module === "fail" && next.conditions.every((condition) => conditions.includes(condition));
  return isSure && next.keyword("ignore_errors") === undefined;
}

function waitsItsOwnWay(step: Step, onHost: boolean): boolean {
  if (onHost) return step.keyword("until") !== undefined && step.keyword("ignore_unreachable") !== undefined;
  const sleeps = readingsOf(step).some(({ commands }) => commands.some(({ program }) => program === "sleep"));
  return sleeps || step.keyword("until") !== undefined;
}

function secondsIn(data: Data): number {
  const text = textOfData(data) ?? "0";
  return hasUnknown(text) ? Infinity : Number(text) || 0;
}
