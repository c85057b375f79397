import type { NamedConnection } from "./connection.ts";
import type { Agent } from "./request.ts";

export interface RescueRequest {
  /** The run whose `offline` and `lost` hosts to rescue. With neither this nor `hosts`, the latest. */
  readonly run?: string;
  /** Exact ids, instead of those. */
  readonly hosts?: readonly string[];
  /** An ansible connection. If left out: the run's own if it is one, or else the only one in belay.yaml. */
  readonly connection?: string;
  /** If left out: the run's, or else `salt`. */
  readonly agent?: Agent;
}

/** Ids, versions and reasons come from hosts: escape them wherever they are shown. */
export interface RescuedHost {
  readonly id: string;
  /** `rescued`: its packages are whole, and its agent stays up and reaches its server. */
  readonly outcome: "rescued" | "failed" | "unreachable";
  readonly running: string | null;
  /** What was done, and what stood in the way. */
  readonly reason: string;
}

/** A rescue for which nothing has been changed yet. */
export interface PreparedRescue {
  readonly hosts: readonly string[];
  readonly connection: NamedConnection;
  readonly agent: Agent;
  /** The run that looks at these hosts again when it is resumed, if any. */
  readonly resumable: string | undefined;
  start(): Promise<readonly RescuedHost[]>;
}
