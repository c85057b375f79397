import type { Step } from "../../effects/step.ts";
import type { Host } from "../../render/rendering.ts";

/** A state as the user wrote it. One edit to its text changes it in every run. */
export interface WrittenState {
  /** The run that a fix is written from. */
  readonly step: Step;
  /** The state in each run and rendering that reaches it. */
  readonly everywhere: readonly Step[];
}

/** The written state that a finding is about. Its `step` is the run in which it does the most harm. */
export interface FixTarget extends WrittenState {
  /** The hosts on which the finding holds. */
  readonly hosts: readonly Host[];
}
