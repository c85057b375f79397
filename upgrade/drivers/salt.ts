import { type Clock, SECOND } from "../base/clock.ts";
import { SaltApi } from "../connections/api.ts";
import { SaltCommands } from "../connections/commands.ts";
import { noticingSilence, patiently } from "../connections/patient.ts";
import type { SaltConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import type { Plan } from "../model/plan.ts";
import { actionOf, type UpgradeRequest } from "../model/request.ts";
import type { Surroundings } from "../model/run.ts";
import { guardedMethod } from "../rollout/guarded.ts";
import { movingFleet } from "../rollout/moving.ts";
import type { Reach } from "../rollout/reach.ts";
import { Rollout } from "../rollout/rollout.ts";
import type { Session } from "../rollout/session.ts";
import { Delivery } from "../salt/delivery.ts";
import { SaltFleet } from "../salt/fleet.ts";
import { planOrchestration } from "../salt/orchestration/plan.ts";
import { orchestrate } from "../salt/orchestration/run.ts";
import { SALT_PLATFORMS } from "../salt/platforms.ts";
import { planUpgrade } from "../salt/preflight.ts";
import { planRestart } from "../salt/restart-plan.ts";
import { belowTarget, masterVersion } from "../salt/server.ts";
import { refuseMistypedGlob } from "../salt/targets.ts";
import type { Driver } from "./driver.ts";

/** A master that has just been upgraded may still be starting. */
const MASTER_TRIES = 20;

export function saltDriver(
  connection: SaltConnection,
  request: UpgradeRequest,
  surroundings: Surroundings,
  clock: Clock,
  destination?: SaltConnection,
): Driver {
  let driven: Session | undefined;
  const open = (way: SaltConnection): { fleet: SaltFleet; patient: SaltFleet } => {
    const master = way.via === "api" ? new SaltApi(way, surroundings) : new SaltCommands(way);
    const delivery = new Delivery();
    // A run rides out a silent master by itself, and must not repeat an order after a halt.
    const hasty = noticingSilence(master, (cause) => driven?.reportOutage(cause));
    return {
      fleet: new SaltFleet(hasty, clock, delivery),
      patient: new SaltFleet(patiently(master, clock, surroundings), clock, delivery),
    };
  };
  const home = open(connection);
  const { fleet, patient } = home;
  const away = destination ? open(destination) : request.newId === undefined ? undefined : home;
  const reachOf = ({ hosts }: Plan): Reach => ({
    fleet: away ? movingFleet(fleet, away.fleet, hosts) : fleet,
    platforms: SALT_PLATFORMS,
  });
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
    fleet: patient,
    platforms: SALT_PLATFORMS,
    reachOf,
    async ceiling() {
      if (away && destination) await masterVersion(away.patient);
      return masterVersion(patient);
    },
    plan(planning, project) {
      refuseMistypedGlob({ ...request, target: request.canaryTarget ?? "" }, "canaryTarget");
      if (actionOf(request) !== "upgrade") return planRestart(patient, planning, away?.patient);
      return orchestration === undefined
        ? planUpgrade(patient, planning)
        : planOrchestration(patient, planning, project, orchestration, surroundings.openFile);
    },
    drive(session, isFresh) {
      driven = session;
      return orchestration === undefined
        ? new Rollout(
            session,
            guardedMethod(session, reachOf(session.state.plan), () => serverProblem(session)),
            isFresh,
          ).drive()
        : orchestrate(fleet, session, request, orchestration);
    },
  };
}
