// The ways of changing a fleet. A driver joins a connection, its preflight and a rollout, and `driverFor` picks one.

import type { Clock } from "../base/clock.ts";
import type { Project } from "../local/project.ts";
import { UpgradeError } from "../model/error.ts";
import type { Plan } from "../model/plan.ts";
import type { UpgradeRequest } from "../model/request.ts";
import type { Surroundings } from "../model/run.ts";
import type { Draft, Planning } from "../preflight/planning.ts";
import type { Reach } from "../rollout/reach.ts";
import type { Session } from "../rollout/session.ts";
import { ansibleDriver } from "./ansible.ts";
import { saltDriver } from "./salt.ts";

/** One way of upgrading, restarting or rebooting, over one connection. */
export interface Driver extends Reach {
  /** Makes the plan, and changes nothing. */
  plan(planning: Planning, project: Project): Promise<Draft>;
  /** Carries out or resumes a plan. `isFresh`: it was made moments ago. */
  drive(session: Session, isFresh: boolean): Promise<void>;
  /** Where a plan's hosts are heard, if that is not the driver's own fleet. */
  reachOf?(plan: Plan): Reach;
  /** The newest version that the agents' server allows. */
  ceiling(): Promise<string | undefined>;
}

export function driverFor(
  { connection, destination, request }: Pick<Plan, "connection" | "destination"> & { readonly request: UpgradeRequest },
  surroundings: Surroundings,
  clock: Clock,
): Driver {
  if (connection.via === "ansible") return ansibleDriver(connection, request, clock);
  if (destination?.via === "ansible")
    throw new UpgradeError(
      "--new-connection has to reach the new master, which an ansible connection doesn't.",
      "newConnection",
    );
  if (request.playbook !== undefined || request.agent === "puppet") {
    const option = request.playbook === undefined ? "--agent puppet" : "--playbook";
    throw new UpgradeError(`${option} goes over Ansible: pass --connection with one that has "via: ansible".`);
  }
  return saltDriver(connection, request, surroundings, clock, destination);
}
