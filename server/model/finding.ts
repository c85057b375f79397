// The words that all front ends share. A rule reports a `Problem`, which becomes a `Finding` once it has the rule's id and
// a severity. Rules about harm to a run judge effects on lifelines (effect.ts).

import type { Edit, Span } from "../base/text/span.ts";

export const SEVERITIES = ["info", "warning", "error"] as const;
export type Severity = (typeof SEVERITIES)[number];

export interface Fix {
  /** Says what changes about the run, not about the text. */
  readonly title: string;
  /** They may lie in several files, and never overlap. */
  readonly edits: readonly Edit[];
}

export interface Related {
  readonly at: Span;
  readonly message: string;
}

/** What a rule reports. */
export interface Problem {
  readonly at: Span;
  /** Names the culprit, what will happen and what to write, in two sentences at most. */
  readonly message: string;
  /** Left out where it is the rule's own. */
  readonly severity?: Severity;
  readonly related?: readonly Related[];
  /** The preferred fix comes first. */
  readonly fixes?: readonly Fix[];
}

export interface Finding extends Required<Problem> {
  readonly rule: string;
}

export function atLeast(severity: Severity, threshold: Severity): boolean {
  return SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);
}

/** Each language reports what it can't read under its `syntax` rule. */
export function isSyntax({ rule }: Finding): boolean {
  return rule.endsWith("/syntax");
}
