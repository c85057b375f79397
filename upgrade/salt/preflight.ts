import { counted, someOf } from "../../server/base/text/words.ts";
import { compareVersions } from "../../server/base/versions/version.ts";
import type { Trait } from "../../server/config/gates/gate.ts";
import { UpgradeError } from "../model/error.ts";
import type { Survey } from "../model/fleet.ts";
import { type AgentFindings, assess, mergeHosts, mergeNotes } from "../preflight/assess.ts";
import { draftOf } from "../preflight/draft.ts";
import { type Inspection, inspect } from "../preflight/inspect.ts";
import type { Draft, Planning } from "../preflight/planning.ts";
import { orderOf } from "../rollout/options.ts";
import { FAILOVER_SECONDS, failoverProblems } from "./failover.ts";
import type { SaltFleet } from "./fleet.ts";
import { checkHighstates } from "./highstate/survey.ts";
import { SALT_PLATFORMS } from "./platforms.ts";
import { belowTarget, masterVersion, mayRefuseOldProtocol, refusesOldProtocol, speaksOldProtocol } from "./server.ts";

const SERVER_PACKAGES = ["salt-master", "salt-syndic"];
/** Older ones don't notice that their master has gone, and never reconnect. */
const LEAST_ZEROMQ = "3.2";

/** Freezes the target, and asks the master its version meanwhile. */
export async function surveyWithMaster(
  fleet: SaltFleet,
  { request, signal, progress }: Planning,
): Promise<[string, Survey]> {
  progress("Asking the master who matches the target.");
  const checked = masterVersion(fleet).then((version) => {
    const problem = belowTarget(version, request.to);
    if (problem && !request.includeMaster) throw new UpgradeError(problem, "includeMaster");
    return version;
  });
  return Promise.all([checked, fleet.survey(request, signal)]);
}

/** The plan of the built-in upgrade. It changes nothing. */
export async function planUpgrade(fleet: SaltFleet, planning: Planning): Promise<Draft> {
  const { to = "" } = planning.request;
  const { gates, clock, signal } = planning;
  const request = { ...planning.request, to };
  const [master, survey] = await surveyWithMaster(fleet, planning);
  planning.progress(`Running preflight on ${counted(survey.hosts.size, "host")}.`);
  const { inspected, settled } = await inspect(
    survey.hosts,
    { fleet, platforms: SALT_PLATFORMS },
    orderOf(planning),
    clock,
    signal,
  );

  const isLockedOut = speaksOldProtocol(to) && (await refusesOldProtocol(fleet, master));
  const hasServers = request.includeMaster && inspected.some((each) => serverPackagesOf(each).length > 0);
  const oldMinions = hasServers ? await minionsLockedOutBy(fleet, to, signal) : [];
  const failovers = await failoverProblems(fleet, inspected, { clock, seconds: FAILOVER_SECONDS, signal }, "upgrade");
  const highstates = await checkHighstates({ fleet, platforms: SALT_PLATFORMS }, inspected, planning);
  const assessments = inspected.map((each) =>
    assess(
      each,
      request,
      gates,
      findingsOn(each, isLockedOut, oldMinions, failovers.get(each.id)),
      highstates.get(each.id),
    ),
  );
  const hosts = mergeHosts(survey, settled, assessments);

  const problem = belowTarget(master, to);
  if (problem && !hosts.some((host) => host.isMaster)) {
    const servers = new Set(inspected.filter((each) => serverPackagesOf(each).length > 0).map(({ id }) => id));
    const blocked = hosts.find(({ id, outcome }) => servers.has(id) && outcome === "blocked");
    throw new UpgradeError(
      blocked ? `The master runs ${master}, and its host ${blocked.id} can't be upgraded. ${blocked.reason}` : problem,
      blocked ? "to" : "target",
    );
  }
  return {
    ...(await draftOf(fleet, request, hosts, [...survey.notes, ...mergeNotes(assessments)])),
    masterVersion: master,
    incomplete: survey.incomplete ?? null,
  };
}

/** All of the master's minions count here, targeted or not. */
async function minionsLockedOutBy(fleet: SaltFleet, to: string, signal?: AbortSignal): Promise<string[]> {
  if (!mayRefuseOldProtocol(to)) return [];
  const { hosts } = await fleet.survey({ target: "*" }, signal);
  const old = [...hosts].filter(([, host]) => typeof host !== "string" && speaksOldProtocol(host.version));
  return old.length > 0 && (await refusesOldProtocol(fleet, to)) ? old.map(([id]) => id) : [];
}

export function serverPackagesOf({ facts }: Pick<Inspection, "facts">): string[] {
  return facts.all("installed").filter((name) => SERVER_PACKAGES.includes(name));
}

export function findingsOn(
  inspection: Inspection,
  isLockedOut: boolean,
  oldMinions: readonly string[],
  failover?: string,
): AgentFindings {
  const { id, facts, presence } = inspection;
  const serverPackages = serverPackagesOf(inspection);
  const extras = facts.all("extra");
  const masters = facts.all("master");
  const lockedOut = serverPackages.length > 0 ? oldMinions.filter((each) => each !== id) : [];
  const where = <T>(holds: boolean, item: T): T[] => (holds ? [item] : []);
  return {
    product: "salt",
    serverPackages,
    traits: [
      ...(facts.all("trait") as Trait[]),
      ...where<Trait>(extras.length > 0, "extras"),
      ...where<Trait>(serverPackages.length > 0, "master"),
      ...where<Trait>(lockedOut.length > 0, "old-minions"),
    ],
    problems: [
      ...(failover === undefined ? [] : [failover]),
      ...where(lockedOut.length > 0, `These minions are that old: ${someOf(lockedOut)}.`),
      ...where(isLockedOut, "The master would not let that version sign in: set minimum_auth_version: 0 on it first."),
      ...where(
        compareVersions(presence.zeromq ?? "", LEAST_ZEROMQ) < 0,
        `Its ZeroMQ ${presence.zeromq} can lose the master for good: upgrade it to ${LEAST_ZEROMQ} or later first.`,
      ),
    ],
    notes: [
      ...where(
        masters.length > 1,
        `It has several masters (${masters.join(", ")}), and only this connection's version was checked.`,
      ),
    ],
  };
}
