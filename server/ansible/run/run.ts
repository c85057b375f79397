// A run is the steps of one playbook in order. runs.ts finds the runs of a project, and the other files here answer
// what a rule asks about more than one step.

import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import type { Expansion } from "../tasks/expand.ts";
import { Step } from "./step.ts";

/** The steps of a playbook in the order in which they run, or those of a role or file that no playbook reaches. */
export class Run {
  readonly steps: Step[] = [];

  constructor(
    readonly workspace: Workspace,
    readonly project: string,
    private readonly plays: readonly Expansion[],
  ) {
    for (const play of plays) for (const task of play.steps) this.steps.push(new Step(task, this, this.steps.length));
  }

  /** The notes for limits that kept something from the rules that have looked at it. */
  get limits(): Problem[] {
    const limits: Problem[] = [];
    for (const { limit } of [...this.plays, ...this.steps]) if (limit) limits.push(limit);
    return limits;
  }
}
