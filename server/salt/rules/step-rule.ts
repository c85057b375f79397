import { showUnknown } from "../../base/text/unknown.ts";
import type { Fix, Problem, Related } from "../../model/finding.ts";
import type { RuleInfo } from "../../model/rule.ts";
import type { StateEffect } from "../effects/effects.ts";
import { placeOfState, type Step } from "../effects/step.ts";
import type { Host } from "../render/rendering.ts";

/**
 * What a rule says of one step. Without `at`, it points at `step.place`.
 * A `severity` above the rule's own must be the same in all runs of a state.
 */
export type Verdict = Omit<Problem, "at" | "fixes"> & Partial<Pick<Problem, "at">>;

/** A written state that a rule found at fault. */
export interface Fault {
  /** The run in which it does the most harm. */
  readonly step: Step;
  /** The state in each run and rendering that reaches it, at fault there or not. */
  readonly everywhere: readonly Step[];
  /** The hosts on which it is at fault. */
  readonly hosts: readonly Host[];
}

/** A rule that judges a state by what it does in a run. */
export interface StepRule extends RuleInfo {
  judge(step: Step, everywhere: readonly Step[]): Verdict | undefined;
  /** The preferred fix first. One that can't be mapped back to the source is `undefined`. */
  fixes?(fault: Fault): readonly (Fix | undefined)[];
}

/** A step's id, as a message quotes it. */
export function quoted({ state }: Step): string {
  const id = showUnknown(state.id).replace(/\s+/g, " ");
  return `"${id.length > 60 ? `${id.slice(0, 59)}…` : id}"`;
}

/** Names up to two steps and counts the rest. */
export function listed(steps: readonly Step[]): string {
  const names = [...new Set(steps.map(quoted))];
  const others = names.length - 2;
  return others > 0 ? `${names.slice(0, 2).join(", ")} and ${others} more` : names.join(" and ");
}

export function relatedSteps(steps: readonly Step[], message: string): Related[] {
  return steps.slice(0, 3).map((step) => ({ at: placeOfState(step.state), message: `${quoted(step)} ${message}` }));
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
