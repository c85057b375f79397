import type { Gate } from "../../server/config/gates/gate.ts";
import type { Incomplete } from "./report.ts";

/** Each targeted host is under one version, or is down. Ids and reasons come from hosts: escape them. */
export interface FleetStatus {
  /** Newest first. */
  readonly versions: readonly { readonly version: string; readonly hosts: readonly string[] }[];
  readonly down: readonly { readonly id: string; readonly reason: string }[];
  /** Those whose package is of another version than their daemon. */
  readonly awaitingRestart: readonly { readonly id: string; readonly installed: string }[];
  readonly gates: readonly (Pick<Gate, "id" | "action" | "reason" | "fixedIn"> & {
    readonly hosts: readonly string[];
  })[];
  readonly incomplete: Incomplete | null;
}
