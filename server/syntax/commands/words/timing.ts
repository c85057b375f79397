import type { Timing } from "../../../model/effect.ts";

const SECONDS_IN: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msec)$/, 0.001],
  [/^(s|secs?|seconds?)?$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hr|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
  [/^(w|weeks?)$/, 604_800],
];

/** Reads `90`, `1.5m`, `1min 30s` or `4 minutes`. */
export function secondsOf(span: string | undefined): number | undefined {
  if (span === undefined || span.length > 40) return undefined;
  let total: number | undefined;
  const rest = span.toLowerCase().replace(/(\d*\.?\d+) *([a-z]*) */g, (whole, count: string, unit: string) => {
    const factor = SECONDS_IN.find(([pattern]) => pattern.test(unit))?.[1];
    if (factor === undefined) return whole;
    total = (total ?? 0) + Number(count) * factor;
    return "";
  });
  return rest.trim() === "" ? total : undefined;
}

/** After a pause, of an unknown length if `undefined`. A step that waits through the pause gains nothing by it. */
export function delayed(timing: Timing, seconds: number | undefined): Timing {
  if (timing.attachment === "inline") return timing;
  return { ...timing, delay: timing.delay === undefined || seconds === undefined ? undefined : timing.delay + seconds };
}

export function afterJob(timing: Timing): Timing {
  return timing.attachment === "inline" ? timing : { ...timing, waitsForJob: true };
}

export function inBackground(timing: Timing): Timing {
  return timing.attachment === "inline" ? { ...timing, attachment: "child" } : timing;
}

/** When a scheduler runs something: after some seconds, after an unknown time, or by the clock. */
export type When = number | undefined | "clock";

/** The outermost scheduler is the one that the step itself depends on, so that one is kept. */
export function scheduled(timing: Timing, scheduler: Timing["scheduler"], when: When): Timing {
  const handed: Timing = { ...timing, attachment: "scheduled", scheduler: timing.scheduler ?? scheduler };
  return when === "clock" ? { ...handed, delay: undefined, atClockTime: true } : delayed(handed, when);
}
