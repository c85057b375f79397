// What rules share: the two kinds of rule (this file and file-rule.ts), parts of their messages, and their examples.

import type { Span } from "../../../base/text/span.ts";
import { listed, someOf } from "../../../base/text/words.ts";
import type { Problem, Related } from "../../../model/finding.ts";
import type { Plan } from "../../../model/fix.ts";
import type { RuleInfo } from "../../../model/rule.ts";
import type { StateEffect } from "../../effects/effects.ts";
import { placeOfState, type Step } from "../../effects/step.ts";
import type { FixTarget } from "../../fixes/edit/target.ts";
import { runsOutsideAgent } from "../../tree/agent.ts";

/** What a rule says of one step. A `severity` above the rule's own must be the same in all runs of a state. */
export interface StepProblem extends Omit<Problem, "at" | "fixes"> {
  /** Left out where it is `step.at`. */
  readonly at?: Span;
  /** The effect by which the minion goes down too early. The picture of the run shows it. */
  readonly outage?: StateEffect;
  /** It is only a remark, and so doesn't stand in for the cut-offs that follow the rule in the registry. */
  readonly isRemark?: true;
}

/**
 * The runs in which a rule holds.
 * - `daemon`: those under a Salt daemon, and so not those that `runsOutsideAgent` names.
 * - `minion`: of these, all but the states that an orchestration runs on the master.
 */
export type Scope = "any" | "daemon" | "minion" | "orchestration";

/** A rule that judges a state by what it does in a run. */
export interface StepRule extends RuleInfo {
  readonly scope: Scope;
  /**
   * Whether `judge` could mind this step in any run. It is asked of each file alone, since compiling the runs that
   * reach a file is costly. So it may look at what the step does, but not at its order, its requisites or other steps.
   */
  concerns(step: Step): boolean;
  /** `everywhere` is the same written state, in each run and rendering that reaches it. */
  judge(step: Step, everywhere: readonly Step[]): StepProblem | undefined;
  /** The preferred fix first. A refusal in a fix's place says why it can't be written. */
  fixes?(target: FixTarget): readonly (Plan | undefined)[];
}

export function isInScope(scope: Scope, step: Step): boolean {
  const { workspace, document, run } = step;
  if (scope === "any") return true;
  if (scope === "orchestration") return document.role === "orchestration";
  if (runsOutsideAgent(workspace, document.path) || runsOutsideAgent(workspace, run.entry)) return false;
  return scope === "daemon" || !step.runsOnMaster;
}

/** Names up to two steps and counts the rest. One that shares its id with `beside` goes by its function. */
export function labelsOf(steps: readonly Step[], beside: Step): string {
  const labelOf = ({ label, state }: Step): string =>
    label === beside.label && state.module !== beside.state.module ? `its ${state.module}.${state.fun}` : label;
  const labels = [...new Set(steps.map(labelOf))];
  return labels.length > 2 ? someOf(labels, 2) : listed(labels);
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
