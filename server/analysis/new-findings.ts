import { append } from "../base/collections.ts";
import type { Shifts } from "../base/text/shifts.ts";
import type { Span } from "../base/text/span.ts";
import { atLeast, type Finding } from "../model/finding.ts";

/** The findings after some edits that are none of those before them. A finding may have moved, or name other states. */
export function newFindings(before: readonly Finding[], after: readonly Finding[], shifts: Shifts): Finding[] {
  const likenesses = [
    ({ rule }: Finding, { path, start }: Span): string => `${rule} ${start} ${path}`,
    ({ rule, message }: Finding, { path }: Span): string => `${rule} ${path} ${message}`,
    // A state that a fix adds takes over the faults of the one that it relieves.
    ({ rule, message }: Finding, { path }: Span): string => `${rule} ${path} ${message.replace(/"[^"]*"/, "")}`,
  ];
  const unpaired = new Set(before);
  let fresh = [...after];
  for (const keyOf of likenesses) {
    const byKey = new Map<string, Finding[]>();
    for (const finding of unpaired) append(byKey, keyOf(finding, finding.at), finding);
    fresh = fresh.filter((finding) => {
      // One that held on all hosts may now say on which it still holds.
      const unscoped = { ...finding, message: finding.message.replace(/^(On|Except on) [^"]*, (?=")/, "") };
      const twinOf = (each: Finding): Finding | undefined => byKey.get(keyOf(each, shifts.before(each.at)))?.pop();
      const twin = twinOf(finding) ?? twinOf(unscoped);
      return !(twin && atLeast(twin.severity, finding.severity) && unpaired.delete(twin));
    });
  }
  return fresh;
}
