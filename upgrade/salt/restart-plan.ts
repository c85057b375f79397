import { counted, someOf } from "../../server/base/text/words.ts";
import { compareVersions } from "../../server/base/versions/version.ts";
import { groupBy } from "../base/collections.ts";
import { UpgradeError } from "../model/error.ts";
import { actionOf } from "../model/request.ts";
import { type Assessment, assessRestart, mergeHosts, mergeNotes } from "../preflight/assess.ts";
import { draftOf } from "../preflight/draft.ts";
import { type Inspection, inspect } from "../preflight/inspect.ts";
import type { Draft, Planning } from "../preflight/planning.ts";
import { orderOf } from "../rollout/options.ts";
import { FAILOVER_SECONDS, failoverProblems } from "./failover.ts";
import type { SaltFleet } from "./fleet.ts";
import { SALT_PLATFORMS } from "./platforms.ts";
import { serverPackagesOf, surveyWithMaster } from "./preflight.ts";
import { masterVersion } from "./server.ts";

/** The plan of a restart or a reboot. `destination`: where the minions answer afterwards, if they move or are renamed. */
export async function planRestart(fleet: SaltFleet, planning: Planning, destination?: SaltFleet): Promise<Draft> {
  const { request, clock, signal } = planning;
  const [master, survey] = await surveyWithMaster(fleet, planning);
  const newIds = newIdsOf([...survey.hosts.keys()], request.newId);
  const arrivals = destination && (await lookAhead(destination, newIds, planning));
  planning.progress(`Running preflight on ${counted(survey.hosts.size, "host")}.`);
  const reach = { fleet, platforms: SALT_PLATFORMS };
  const { inspected, settled } = await inspect(survey.hosts, reach, orderOf(planning), clock, signal);
  const failovers =
    request.newConnection === undefined
      ? await failoverProblems(fleet, inspected, { clock, seconds: FAILOVER_SECONDS, signal }, actionOf(request))
      : undefined;
  const assessments = inspected.map((each): Assessment => {
    const problems = [failovers?.get(each.id), arrivals?.problemOf(each)].filter((problem) => problem !== undefined);
    const { host, notes } = assessRestart(each, request, serverPackagesOf(each), problems);
    return { host: request.newId === undefined ? host : { ...host, newId: newIds.get(each.id) }, notes };
  });
  const hosts = mergeHosts(survey, settled, assessments);
  const keyless = hosts
    .flatMap(({ id, outcome }) => (outcome === "planned" && newIds.get(id)) || [])
    .filter((id) => arrivals?.keys.has(id) === false);
  const unknown = `The master has no accepted key for ${someOf(keyless)} yet. Unless it accepts each within the deadline, that host comes home.`;
  return {
    ...(await draftOf(fleet, request, hosts, [...survey.notes, ...mergeNotes(assessments)])),
    warnings:
      keyless.length > 0 ? [request.newConnection === undefined ? unknown : unknown.replace("The", "The new")] : [],
    masterVersion: master,
    incomplete: survey.incomplete ?? null,
  };
}

function newIdsOf(ids: readonly string[], pattern = "{id}"): Map<string, string> {
  const newIds = new Map(ids.map((id) => [id, pattern.split("{id}").join(id)]));
  const shared = [...groupBy(ids, (id) => newIds.get(id))].find(([, hosts]) => hosts.length > 1);
  if (shared)
    throw new UpgradeError(
      `--new-id gives ${someOf(shared[1])} the same id: target one host, or write a pattern such as {id}.example.com.`,
      "newId",
    );
  return newIds;
}

interface Arrivals {
  readonly keys: ReadonlySet<string>;
  problemOf(inspection: Inspection): string | undefined;
}

/** What awaits the hosts where they are going. A wrong password or address ends here, and not with hosts under way. */
async function lookAhead(
  destination: SaltFleet,
  newIds: ReadonlyMap<string, string>,
  { request, signal, progress }: Planning,
): Promise<Arrivals> {
  progress("Asking who answers where the hosts are going.");
  const [version, keys] = await Promise.all([masterVersion(destination), destination.master.acceptedKeys()]);
  const accepted = new Set(keys);
  const known = request.newId === undefined ? [] : [...newIds.values()].filter((id) => accepted.has(id));
  const taken = known.length > 0 ? (await destination.survey({ target: known }, signal)).hosts : undefined;
  return {
    keys: accepted,
    problemOf({ id, presence }) {
      const newId = newIds.get(id) ?? id;
      if (typeof taken?.get(newId) === "object") return `A minion answers as ${newId} already: choose another id.`;
      return request.newConnection !== undefined && compareVersions(version, presence.version) < 0
        ? `The new master runs ${version}, and minions must not be newer: upgrade it first.`
        : undefined;
    },
  };
}
