import { dirname } from "node:path";
import { AnsibleFleet } from "../ansible/fleet.ts";
import { HopByHop } from "../ansible/playbook/method.ts";
import { planPlaybook } from "../ansible/playbook/plan.ts";
import type { Clock } from "../base/clock.ts";
import type { AnsibleConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import { Rollout } from "../rollout/rollout.ts";
import type { Driver } from "./driver.ts";

/** `path` is absolute. */
export function playbookDriver(connection: AnsibleConnection, path: string, clock: Clock): Driver {
  const { versionCommand } = connection;
  if (versionCommand === undefined)
    throw new UpgradeError(
      'A playbook\'s hops have to be proved: give the connection a "versionCommand" that prints the version which runs on a host.',
    );
  const fleet = new AnsibleFleet(connection, clock, dirname(path));
  const playbook = { path, connection, fleet, versionCommand };
  return {
    fleet,
    platforms: [],
    ceiling: async () => undefined,
    plan: (planning, project) => planPlaybook(playbook, planning, project),
    // A hop always follows a fresh look at the version, so there is no roll call to make.
    drive: (session) => new Rollout(session, new HopByHop(session, playbook), true).drive(),
  };
}
