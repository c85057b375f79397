import { statusOf } from "../host/protocol.ts";
import { UpgradeError } from "../model/error.ts";
import type { Fleet, HostScript, Reply } from "../model/fleet.ts";
import type { PlannedHost } from "../model/plan.ts";

/** In these phases only an answer from the destination counts, and in all others only one from home. */
const ARRIVED = new Set(["verifying", "proving", "restarted"]);

/**
 * Hosts on their way to another master or id, under the ids that they set out with. Questions go to both places,
 * so a host is heard whether it arrives or comes home.
 */
export function movingFleet(home: Fleet, destination: Fleet, hosts: readonly PlannedHost[]): Fleet {
  const newIds = new Map(hosts.map(({ id, newId = id }) => [id, newId]));
  const oldIds = new Map([...newIds].map(([id, newId]) => [newId, id]));
  const none = new Map<string, Reply>();
  return {
    survey: (target, signal) => home.survey(target, signal),
    match: (target) => home.match(target),
    async send(ids: readonly string[], script: HostScript) {
      if (script.verb === "start") return JSON.stringify([await home.send(ids, script)]);
      const there = ids.map((id) => newIds.get(id) ?? id);
      return JSON.stringify(await either(home.send(ids, script), destination.send(there, script)));
    },
    async read(job) {
      const [here, there] = JSON.parse(job) as (string | null | undefined)[];
      const [stayed = none, moved = none] = await either(
        here ? home.read(here) : undefined,
        there ? destination.read(there) : undefined,
      );
      const hasArrived = (reply: Reply): boolean => ARRIVED.has(statusOf(reply)?.phase ?? "");
      const away = [...moved].map(([id, reply]) => [oldIds.get(id) ?? id, reply] as const);
      // Later entries win. An answer that is no status, such as a log, may come from either place.
      return new Map([
        ...away.filter(([, reply]) => !statusOf(reply)),
        ...[...stayed].filter(([, reply]) => !hasArrived(reply)),
        ...away.filter(([, reply]) => hasArrived(reply)),
      ]);
    },
  };
}

/** One master may be down, or may not know the ids. It is an outage only if neither call works. */
async function either<T>(...calls: (Promise<T> | undefined)[]): Promise<(T | undefined)[]> {
  const results = await Promise.allSettled(calls);
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason as unknown] : []));
  const values = results.map((result) => (result.status === "fulfilled" ? result.value : undefined));
  for (const error of errors)
    if (!(error instanceof UpgradeError) || values.every((value) => value === undefined)) throw error;
  return values;
}
