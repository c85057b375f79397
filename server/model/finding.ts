// The words that all front ends share. A rule reports a `Problem`, which becomes a `Finding` once it has the rule's id and
// a severity. Rules about harm to a run judge effects on lifelines (effect.ts).

import type { Span } from "../base/text/span.ts";
import type { Plan } from "./fix.ts";

export const SEVERITIES = ["info", "warning", "error"] as const;
export type Severity = (typeof SEVERITIES)[number];

type Plans = readonly (Plan | undefined)[];

export interface Related {
  readonly at: Span;
  readonly message: string;
}

/** Something that a newer Salt lacks, for the summary of an upgrade. */
export interface Lack {
  /** Its kind, in words, such as "state module". */
  readonly what: string;
  readonly name: string;
  /** The extension that supplies it, if any does. */
  readonly extension?: string | undefined;
}

/** What a rule reports. */
export interface Problem {
  readonly at: Span;
  /** Names the culprit, what will happen and what to write, in two sentences at most. */
  readonly message: string;
  /** Left out where it is the rule's own. */
  readonly severity?: Severity;
  readonly related?: readonly Related[];
  readonly lacks?: readonly Lack[];
  /** The preferred fix comes first. Where one can't be written, a refusal in its place says why. A function plans them only when they are wanted. */
  readonly fixes?: Plans | (() => Plans);
}

export interface Finding extends Required<Omit<Problem, "fixes">> {
  readonly rule: string;
  /** Plans its fixes, unless there is plainly none. No user may be given one before analysis/verify.ts has passed it. */
  readonly plan: (() => readonly Plan[]) | undefined;
  /** The file whose check gave it, where that is another than the one that it lies in. */
  readonly source?: string;
}

export function atLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);
}

/** Each language reports what it can't read under its `syntax` rule. */
export function isSyntax({ rule }: Finding): boolean {
  return rule.endsWith("/syntax");
}
