import type { Verb } from "../host/protocol.ts";
import type { Hook, Phase, StepResult } from "../model/events.ts";
import type { Wave } from "../model/plan.ts";
import type { HostReport } from "../model/report.ts";
import type { Amount } from "../model/request.ts";

/** How an orchestration ended on the master. */
export interface OrchestrationResult {
  readonly steps: readonly StepResult[];
  /** Why it didn't run to a good end, as a sentence. */
  readonly problem?: string;
  /** It was stopped before its last step, and no step failed. */
  readonly isStopped?: boolean;
  /** The hosts on which a step failed, each with the cause. */
  readonly causes: readonly (readonly [id: string, cause: string])[];
  /** The hosts that no step can have changed. */
  readonly untouched: readonly string[];
}

export type Entry =
  /** Written before the order is sent. */
  | { readonly type: "order"; readonly verb: Verb; readonly hosts: readonly string[] }
  /** Written before an orchestration is launched, and again once its job id is known. Its steps run under `marker`. */
  | { readonly type: "launch"; readonly hosts: readonly string[]; readonly jid?: string; readonly marker?: string }
  /** Written before the master is told to stop an orchestration. */
  | { readonly type: "stop" }
  | { readonly type: "result"; readonly result: OrchestrationResult }
  | { readonly type: "phase"; readonly host: string; readonly phase: Phase; readonly running: string | null }
  | { readonly type: "outcome"; readonly host: HostReport }
  /** Written before these hosts' `before` commands run. From here on their `after` commands are owed. */
  | { readonly type: "turn"; readonly hosts: readonly string[] }
  | { readonly type: "hook"; readonly hook: Hook; readonly host: string; readonly failure?: string }
  | { readonly type: "waves"; readonly waves: readonly Wave[] }
  | { readonly type: "halted"; readonly reason: string }
  | { readonly type: "resumed"; readonly maxFailures?: Amount }
  | { readonly type: "ended" };

export type TimedEntry = Entry & { readonly at: number };

export interface Journal {
  /** Throws an `UpgradeError` if it can't be written. */
  append(entry: TimedEntry): void;
  close(): void;
}
