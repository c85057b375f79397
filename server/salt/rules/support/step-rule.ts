import type { Fix, Problem, Related } from "../../../model/finding.ts";
import type { RuleInfo } from "../../../model/rule.ts";
import type { StateEffect } from "../../effects/effects.ts";
import { placeOfState, type Step } from "../../effects/step.ts";
import type { FixTarget } from "../../fixes/edit/target.ts";

/**
 * What a rule says of one step. Without `at`, it points at `step.at`.
 * A `severity` above the rule's own must be the same in all runs of a state.
 */
export type StepProblem = Omit<Problem, "at" | "fixes"> & Partial<Pick<Problem, "at">>;

/** A rule that judges a state by what it does in a run. */
export interface StepRule extends RuleInfo {
  judge(step: Step, everywhere: readonly Step[]): StepProblem | undefined;
  /** The preferred fix first. One that can't be mapped back to the source is `undefined`. */
  fixes?(target: FixTarget): readonly (Fix | undefined)[];
}

/** Names up to two steps and counts the rest. */
export function listed(steps: readonly Step[]): string {
  const names = [...new Set(steps.map(({ label }) => label))];
  const others = names.length - 2;
  return others > 0 ? `${names.slice(0, 2).join(", ")} and ${others} more` : names.join(" and ");
}

export function relatedSteps(steps: readonly Step[], message: string): Related[] {
  return steps.slice(0, 3).map((step) => ({ at: placeOfState(step.state), message: `${step.label} ${message}` }));
}

/** The line of a delivered script that has the effect. */
export function relatedScript({ command }: StateEffect): Related[] {
  const script = command?.script;
  return script ? [{ at: { path: script.path, ...script.range }, message: "the script does it here" }] : [];
}

/** Whether a step's run holds such a step. For a file alone it is enough that all runs that lead to the file do. */
export function someBeside(step: Step, everywhere: readonly Step[], test: (step: Step) => boolean): boolean {
  const isAlone = ({ run, document }: Step): boolean => run.entry === document.path;
  const outer = isAlone(step) ? everywhere.filter((each) => !isAlone(each)) : [];
  return step.all.some(test) || (outer.length > 0 && outer.every(({ all }) => all.some(test)));
}
