import type { Wave } from "./plan.ts";
import type { Outcome } from "./report.ts";

export type Phase =
  | "queued"
  | "ordered"
  | "downloading"
  | "waiting"
  | "installing"
  | "applying"
  | "restarting"
  | "rebooting"
  | "verifying"
  | "proving"
  | "rolling-back"
  | "done";

export type Hook = "before" | "after";

export interface HostState {
  readonly id: string;
  readonly from: string | null;
  readonly running: string | null;
  /** The last one seen. A host can't be heard while its agent restarts. */
  readonly phase: Phase;
  /** Set when the phase is `done`. */
  readonly outcome?: Outcome;
  readonly reason: string | null;
  /** Milliseconds since 1970. */
  readonly startedAt?: number;
  readonly endedAt?: number;
}

/** What became of a step of the user's orchestration. */
export interface StepResult {
  readonly step: string;
  readonly state: "ok" | "failed" | "not-run";
  readonly comment: string;
}

export type UpgradeEvent =
  /** What Belay is busy with or waiting for, as a sentence. */
  | { readonly type: "progress"; readonly message: string }
  /** Why the fleet can't be reached, while Belay keeps trying; null once it can again. */
  | { readonly type: "outage"; readonly cause: string | null }
  /** The wave at `index` starts. `waves` can differ from the plan's, since a canary that drops out is replaced. */
  | { readonly type: "wave"; readonly index: number; readonly waves: readonly Wave[] }
  | { readonly type: "host"; readonly host: HostState }
  /** A step of the user's orchestration starts. Salt announces it by what it does, and not by its id. */
  | { readonly type: "step"; readonly step: string; readonly state: "started" }
  | ({ readonly type: "step" } & StepResult)
  /** The user's command starts for a host, or has failed. */
  | { readonly type: "hook"; readonly hook: Hook; readonly host: string; readonly failure?: string }
  /** No further host will start. */
  | { readonly type: "halted"; readonly reason: string };
