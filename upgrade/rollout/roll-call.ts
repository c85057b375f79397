import { sameVersion } from "../../server/base/versions/version.ts";
import { SECOND } from "../base/clock.ts";
import { groupBy } from "../base/collections.ts";
import { type Order, runs, type Status, statusOf } from "../host/protocol.ts";
import type { PlannedHost } from "../model/plan.ts";
import { CHANGED_MEANWHILE, type Outcome, REBOOTED_MEANWHILE, UPGRADED_MEANWHILE } from "../model/report.ts";
import { actionOf } from "../model/request.ts";
import { Lane } from "./lane.ts";
import { guardSeconds, orderOf } from "./options.ts";
import { Poll } from "./poll.ts";
import { platformOf, type Reach } from "./reach.ts";
import type { Session } from "./session.ts";

/** Long enough for agents to sign in again after their server has restarted. */
const SILENCE = 90 * SECOND;

/** A plan grows old. Settles the hosts that have gone or changed since, so that no order is sent to them. */
export async function rollCall(session: Session, reach: Reach, hosts: readonly PlannedHost[]): Promise<void> {
  const { clock } = session;
  const order = orderOf(session.state.plan);
  const silent = new Map(hosts.map((host) => [host.id, host]));
  const lanes = [...groupBy(hosts, (host) => platformOf(host, reach))].map(
    ([platform, group]) =>
      new Lane({
        clock,
        wanted: () => group.map(({ id }) => id).filter((id) => silent.has(id)),
        send: (ids) => reach.fleet.send(ids, platform.script("status", order)),
        read: (job) => reach.fleet.read(job),
        hear(id, reply) {
          const host = silent.get(id);
          const status = statusOf(reply);
          const running = status?.daemon?.versions[0];
          if (!host || !status || running === undefined) return;
          silent.delete(id);
          const change = changeSincePlan(host, status, orderOf(session.state.plan, host));
          if (change) session.settle(id, change[0], running, change[1]);
        },
      }),
  );
  const poll = new Poll(session, lanes);
  for (let waited = 0; silent.size > 0 && waited < SILENCE; ) {
    const before = clock.now();
    await poll.tick();
    const { outage } = poll;
    waited = outage ? 0 : waited + Math.min(clock.now() - before, SILENCE / 6);
    if (outage && clock.now() - outage.since > guardSeconds(order.deadline) * SECOND) session.halt(outage.cause);
    if (session.halted.aborted) return;
  }
  for (const id of silent.keys()) session.settle(id, "offline", null, "It stopped answering before its turn.");
}

function changeSincePlan(host: PlannedHost, { daemon, boot }: Status, order: Order): [Outcome, string] | undefined {
  if (order.action === "reboot" && boot !== host.boot) return ["current", REBOOTED_MEANWHILE];
  if (actionOf(order) !== "upgrade") return undefined;
  if (runs(daemon, order.to)) return ["current", UPGRADED_MEANWHILE];
  return sameVersion(daemon?.versions[0], host.from) ? undefined : ["blocked", CHANGED_MEANWHILE];
}
