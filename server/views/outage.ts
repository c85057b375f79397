import type { Run, State } from "../salt/compile/model.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** How a step takes the minion down. */
export interface Outage {
  /** `now`: inside the step. `soon`: in the background, racing the rest. `after-job`: once the job has returned. */
  readonly when: "now" | "soon" | "after-job";
  readonly sentence: string;
}

export function outageOf(_workspace: Workspace, _run: Run, _state: State, _isListener: boolean): Outage | undefined {
  return undefined;
}
