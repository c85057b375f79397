import type { Gates } from "../../server/config/gates/gate.ts";
import type { Clock } from "../base/clock.ts";
import type { Plan } from "../model/plan.ts";
import type { UpgradeRequest } from "../model/request.ts";

/** What every way of upgrading makes its plan from. */
export interface Planning {
  readonly run: string;
  readonly request: UpgradeRequest;
  readonly gates: Gates;
  readonly clock: Clock;
  readonly signal?: AbortSignal;
  progress(message: string): void;
}

export type Draft = Omit<
  Plan,
  "run" | "request" | "hasPillar" | "connection" | "destination" | "operator" | "folder" | "pace"
>;
