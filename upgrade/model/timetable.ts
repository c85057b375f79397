import { counted } from "../../server/base/text/words.ts";
import { SECOND } from "../base/clock.ts";
import { spokenDuration, spokenTime, zoneName } from "../base/time.ts";
import type { Plan } from "./plan.ts";
import { deadlineOf } from "./request.ts";

export interface Timetable {
  readonly sentences: readonly string[];
  readonly warning?: string;
}

/** What a plan says of time: its window, and how long it should take. */
export function timetableOf({ request, waves, pace }: Plan, now: number): Timetable {
  if (waves.length === 0) return { sentences: [] };
  const [opens, closes] = [request.notBefore, request.notAfter].map((time) => (time ? Date.parse(time) : undefined));
  const bounds = [opens && `opens at ${spokenTime(opens)}`, closes && `ends at ${spokenTime(closes)}`].filter(Boolean);
  const lastStart = closes && closes - deadlineOf(request) * SECOND;
  const window = [
    ...(bounds.length > 0 ? [`The window ${bounds.join(" and ")} (${zoneName()}).`] : []),
    ...(lastStart ? [`No host starts after ${spokenTime(lastStart)}.`] : []),
  ];
  if (!pace) return { sentences: window };
  const step = pace.seconds + (request.pause ?? 0);
  const basis = pace.run ? `as in run ${pace.run}` : "a guess";
  const hooks = (request.before ?? request.after) === undefined ? "" : ", and what the hooks take";
  const length = `It should take about ${spokenDuration(step * (waves.length - 1) + pace.seconds)}: ${counted(waves.length, "wave")} of ${spokenDuration(pace.seconds)} (${basis})${hooks}.`;
  const fitting = lastStart
    ? Math.max(Math.floor((lastStart - Math.max(opens ?? now, now)) / SECOND / step) + 1, 0)
    : waves.length;
  return {
    sentences: [...window, length],
    warning:
      fitting < waves.length
        ? `At that pace the window has room for ${fitting} of the ${waves.length} waves.`
        : undefined,
  };
}
