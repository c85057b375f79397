import { type Clock, SECOND } from "../clock.ts";
import { SaltApi } from "../connections/api.ts";
import { SaltCommands } from "../connections/commands.ts";
import type { Driver } from "../driver.ts";
import type { SaltConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import type { UpgradeRequest } from "../model/request.ts";
import type { Surroundings } from "../model/run.ts";
import { guardedMethod } from "../rollout/guarded.ts";
import { Rollout } from "../rollout/rollout.ts";
import type { Session } from "../rollout/session.ts";
import { SaltFleet } from "./fleet.ts";
import { planOrchestration } from "./orchestration/plan.ts";
import { orchestrate } from "./orchestration/run.ts";
import { SALT_PLATFORMS } from "./platforms.ts";
import { planUpgrade } from "./preflight.ts";
import { belowTarget, masterVersion } from "./server.ts";

/** A master that has just been upgraded may still be starting. */
const MASTER_TRIES = 20;

export function saltDriver(
  connection: SaltConnection,
  request: UpgradeRequest,
  surroundings: Surroundings,
  clock: Clock,
): Driver {
  const master = connection.via === "api" ? new SaltApi(connection, surroundings) : new SaltCommands(connection);
  const fleet = new SaltFleet(master, clock);
  const reach = { fleet, platforms: SALT_PLATFORMS };
  const { orchestration, to = "" } = request;

  const serverProblem = async (session: Session): Promise<string | undefined> => {
    session.progress("Asking the master its version.");
    for (let tries = 1; ; tries++) {
      try {
        const version = await masterVersion(fleet);
        session.reportOutage(undefined);
        return belowTarget(version, to);
      } catch (error) {
        if (!(error instanceof UpgradeError)) throw error;
        if (tries === MASTER_TRIES || session.halted.aborted) return error.message;
        session.reportOutage(error.message);
        await clock.sleep(5 * SECOND, session.halted);
      }
    }
  };

  return {
    ...reach,
    ceiling: () => masterVersion(fleet),
    plan: (planning, project) =>
      orchestration === undefined
        ? planUpgrade(fleet, planning, to)
        : planOrchestration(fleet, planning, project, orchestration, surroundings.openFile),
    drive: (session, isFresh) =>
      orchestration === undefined
        ? new Rollout(
            session,
            guardedMethod(session, reach, () => serverProblem(session)),
            isFresh,
          ).drive()
        : orchestrate(fleet, session, request, orchestration),
  };
}
