import { SECOND } from "../clock.ts";
import { groupBy } from "../collections.ts";
import type { Fleet, Reply } from "../fleet.ts";
import { type Order, type Platform, statusOf, type Verb } from "../host/protocol.ts";
import { UpgradeError } from "../model/error.ts";
import type { PlannedHost } from "../model/plan.ts";
import { orderOf } from "../options.ts";
import { Lane } from "./lane.ts";
import { Poll } from "./poll.ts";
import type { Session } from "./session.ts";
import { type Ending, RECENT, Watch } from "./watch.ts";

/** How long an order stays good. A frozen host runs it whenever it wakes. */
const ORDER_SECONDS = 120;

export interface Reach {
  readonly fleet: Fleet;
  readonly platforms: readonly Platform[];
}

export function byPlatform(hosts: readonly PlannedHost[], { platforms }: Reach): [Platform, PlannedHost[]][] {
  return [...groupBy(hosts, (host) => host.platform)].map(([name, group]) => {
    const platform = platforms.find((each) => each.name === name);
    if (!platform) throw new UpgradeError(`This Belay has no host script for "${name}".`);
    return [platform, group];
  });
}

/** Orders the hosts that are still queued, and follows all of them to their outcomes. */
export async function follow(
  session: Session,
  reach: Reach,
  hosts: readonly PlannedHost[],
  onOutcome: (id: string) => void,
): Promise<void> {
  const { clock, state } = session;
  const order = orderOf(state.plan);
  const watches = new Map<string, Watch>();
  for (const host of hosts) {
    const patience = state.hosts.get(host.id)?.outcome === "lost" ? RECENT : Watch.patience(order);
    watches.set(host.id, new Watch(host, order, !state.isQueued(host.id), clock.now() + patience));
  }

  const end = (id: string, { outcome, running, reason }: Ending): void => {
    watches.delete(id);
    session.settle(id, outcome, running, reason);
    onOutcome(id);
  };

  const hear = (id: string, reply: Reply, sentAt: number): void => {
    const watch = watches.get(id);
    const status = statusOf(reply);
    if (!watch || !status) return;
    const ending = watch.hear(status, sentAt, clock.now());
    const { phase, running } = watch;
    if (ending) end(id, ending);
    else if (phase && phase !== state.hosts.get(id)?.phase) session.record({ type: "phase", host: id, phase, running });
  };

  /** After a halt nothing starts: a host that may have an order on its way is told to refuse it. */
  const withdraw = (): void => {
    for (const [id, watch] of watches) {
      if (watch.wants === "start" && state.isQueued(id)) watches.delete(id);
      else if (watch.wants === "start") watch.wants = "cancel";
    }
  };

  const lanes = byPlatform(hosts, reach).flatMap(([platform, group]) => {
    const own: Lane[] = (["start", "confirm", "cancel", "status"] as const).map(
      (verb) =>
        new Lane({
          clock,
          wanted: () =>
            group
              .map(({ id }) => id)
              .filter((id) => {
                const watch = watches.get(id);
                return (
                  watch?.wants === verb && watch.notBefore <= clock.now() && !own.some((lane) => lane.isWaitingFor(id))
                );
              }),
          async send(ids) {
            const chosen = ids.flatMap((id) => watches.get(id) ?? []);
            const isRecorded = verb === "status" || session.record({ type: "order", verb, hosts: ids });
            if (verb === "start" && !isRecorded) return undefined;
            // A send that fails may have gone out all the same, so only the host can say.
            if (verb === "start") for (const watch of chosen) watch.ordered(clock.now());
            return reach.fleet.send(ids, platform.script(verb, orderFor(verb, order, chosen, clock.now())));
          },
          read: (job) => reach.fleet.read(job),
          hear,
        }),
    );
    return own;
  });

  const poll = new Poll(session, lanes);
  while (watches.size > 0) {
    if (session.halted.aborted) withdraw();
    const before = clock.now();
    await poll.tick();
    const now = clock.now();
    for (const [id, watch] of watches) {
      // This machine slept. That says nothing about the hosts.
      if (now - before > 3 * RECENT) watch.limit = Math.max(watch.limit, now + RECENT);
      if (now >= watch.limit) end(id, watch.giveUp(now, adviceOn(watch.host, reach, order, poll)));
    }
  }
}

function orderFor(verb: Verb, order: Order, watches: readonly Watch[], now: number): Order {
  if (verb === "confirm") return { ...order, proven: watches.flatMap(({ proof }) => proof?.word ?? []) };
  if (verb !== "start") return order;
  const expires = Math.ceil(now / SECOND) + Math.min(order.deadline, ORDER_SECONDS);
  return { ...order, expires, skews: watches.flatMap(({ host }) => host.skew ?? []) };
}

function adviceOn(host: PlannedHost, { platforms }: Reach, { run }: Order, { outage }: Poll): string {
  const log = platforms.find(({ name }) => name === host.platform)?.logPath(run);
  const cause = outage ? `${outage.cause} ` : "";
  return `${cause}Log in by ssh or on its console, and read ${log}. "belay upgrade --resume ${run}" looks again.`;
}
