import type { Hop } from "../../../server/config/gates/route.ts";
import type { AnsibleConnection } from "../../model/connection.ts";
import type { AnsibleFleet } from "../fleet.ts";

/** The user's playbook, and how to reach and question its hosts. */
export interface Playbook {
  readonly path: string;
  readonly connection: AnsibleConnection;
  readonly fleet: AnsibleFleet;
  readonly versionCommand: string;
}

/** As JSON, so that 3.10 stays text. */
export function variablesFor({ to, mode }: Hop): string {
  return `--extra-vars=${JSON.stringify({ belay_version: to, belay_mode: mode })}`;
}
