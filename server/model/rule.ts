import type { Finding, Problem, Severity } from "./finding.ts";

/** A small tree: the text of each file, by relative path. Common indentation is dropped when it is used. */
export type Example = Readonly<Record<string, string>>;

/** All that a rule's page is made from. Tests hold that `bad` fires the rule and that `good` is quiet. */
export interface RuleInfo {
  readonly id: string;
  readonly severity: Severity;
  /** One sentence. */
  readonly summary: string;
  /** Markdown: what happens, when the rule stays quiet, and what its fix changes. */
  readonly explanation: string;
  /** What the claim rests on where no lab scenario shows it: reports, or a test against the real tool. */
  readonly basis?: string;
  readonly fixable: boolean;
  /** The reason for a finding that comes with neither a fix nor a refusal. */
  readonly noFix?: string;
  readonly bad: Example;
  readonly good: Example;
}

export interface Rule<Subject> extends RuleInfo {
  check(subject: Subject): Iterable<Problem>;
}

export function findingOf(rule: RuleInfo, problem: Problem): Finding {
  return {
    rule: rule.id,
    at: problem.at,
    message: problem.message,
    severity: problem.severity ?? rule.severity,
    related: problem.related ?? [],
    lacks: problem.lacks ?? [],
    plan: plannerOf(problem),
  };
}

function plannerOf({ fixes = [] }: Problem): Finding["plan"] {
  if (typeof fixes === "function") return () => fixes().filter((plan) => plan !== undefined);
  const plans = fixes.filter((plan) => plan !== undefined);
  return plans.length > 0 ? () => plans : undefined;
}

export function applyRules<Subject>(rules: readonly Rule<Subject>[], subject: Subject): Finding[] {
  const findings: Finding[] = [];
  for (const rule of rules) for (const problem of rule.check(subject)) findings.push(findingOf(rule, problem));
  return findings;
}
