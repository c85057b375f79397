// The change window: `--not-before` and `--not-after`.

import { SECOND } from "../base/clock.ts";
import { localTime, parseTime, spokenTime } from "../base/time.ts";
import { UpgradeError } from "../model/error.ts";
import { deadlineOf, flagOf, type UpgradeRequest } from "../model/request.ts";

type Window = Pick<UpgradeRequest, "notBefore" | "notAfter" | "deadline" | "action">;

/** The request with whole times, so that a resumed run means the same ones. */
export function withWholeTimes<T extends Window>(request: T, now: number): T {
  const read = (key: "notBefore" | "notAfter", from: number, direction: 1 | -1): number | undefined => {
    const text = request[key];
    const time = text === undefined ? undefined : parseTime(text, from, direction);
    if (text === undefined || time !== undefined) return time;
    throw new UpgradeError(
      `${flagOf(key)} takes a time such as 22:00, 2027-01-15T22:00 or 2027-01-15T22:00+01:00, not "${text}".`,
      key,
    );
  };
  const isDated = request.notBefore?.includes("-");
  const closes = read("notAfter", Math.max((isDated && read("notBefore", now, 1)) || now, now), 1);
  // At 23:00, the window from 22:00 to 02:00 is open.
  const opens = closes === undefined ? read("notBefore", now, 1) : read("notBefore", closes, -1);
  if (opens === undefined && closes === undefined) return request;
  const written = (time?: number): string | undefined => (time === undefined ? undefined : localTime(time));
  const whole = { ...request, notBefore: written(opens), notAfter: written(closes) };
  const problem = whyTooLate(whole, Math.max(opens ?? now, now));
  if (problem) throw new UpgradeError(`${problem} Widen it, or shorten --deadline.`, "notAfter");
  return whole;
}

export function opensAt({ notBefore }: Window): number {
  return notBefore === undefined ? 0 : Date.parse(notBefore);
}

/** Why no host may start at this time, if its deadline would end after the window. */
export function whyTooLate(request: Window, now: number): string | undefined {
  const { notAfter } = request;
  const deadline = deadlineOf(request);
  if (notAfter === undefined || now + deadline * SECOND <= Date.parse(notAfter)) return undefined;
  return `The window ends at ${spokenTime(Date.parse(notAfter))}, which leaves a host less than its deadline of ${deadline} s.`;
}
