import { type Clock, SECOND } from "../base/clock.ts";
import { chunks, groupBy } from "../base/collections.ts";
import { Facts, type Order } from "../host/protocol.ts";
import { ask, type Presence, type Survey } from "../model/fleet.ts";
import type { PlannedHost } from "../model/plan.ts";
import { actionOf } from "../model/request.ts";
import type { Reach } from "../rollout/reach.ts";

/** Each host refreshes its package indexes, which a mirror feels. */
const AT_ONCE = 500;
const SILENCE_SECONDS = 180;

export interface Inspection {
  readonly id: string;
  readonly presence: Presence;
  readonly platform: string;
  readonly facts: Facts;
  readonly skew: PlannedHost["skew"];
}

export interface Inspections {
  readonly inspected: readonly Inspection[];
  /** Those that could not be inspected. */
  readonly settled: readonly PlannedHost[];
}

/** Runs the host script's `inspect` on the hosts that answered. */
export async function inspect(
  hosts: Survey["hosts"],
  reach: Reach,
  order: Order,
  clock: Clock,
  signal?: AbortSignal,
): Promise<Inspections> {
  const inspected: Inspection[] = [];
  const settled: PlannedHost[] = [];
  const present: { id: string; presence: Presence }[] = [];
  for (const [id, presence] of hosts) {
    if (typeof presence === "string") settled.push(offline(id, presence));
    else if (presence.refusal) settled.push(standing(id, "", "blocked", presence.refusal));
    else present.push({ id, presence });
  }
  for (const [platform, group] of groupBy(present, ({ presence }) =>
    reach.platforms.find((each) => each.fits(presence)),
  )) {
    if (!platform) {
      for (const { id, presence } of group)
        settled.push(
          standing(
            id,
            presence.version,
            "blocked",
            actionOf(order) === "upgrade"
              ? `Belay can't upgrade ${presence.os || "this system"}: upgrade it the way it was installed.`
              : `Belay has no guard for ${presence.os || "this system"}.`,
          ),
        );
      continue;
    }
    for (const chunk of chunks(group, AT_ONCE)) {
      const replies = await ask(
        reach.fleet,
        chunk.map(({ id }) => id),
        platform.script("inspect", order),
        { clock, seconds: SILENCE_SECONDS, signal },
        true,
      );
      for (const { id, presence } of chunk) {
        const reply = replies.get(id);
        const facts = reply && new Facts(reply);
        if (!facts)
          settled.push({ ...offline(id, "It answered at first, but not preflight."), from: presence.version });
        else if (facts.first("inspected") === undefined)
          settled.push(
            standing(id, presence.version, "blocked", `Preflight could not run there. ${reply.error}`.trim()),
          );
        else
          inspected.push({
            id,
            presence,
            platform: platform.name,
            facts,
            skew: skewOf(facts, reply.sentAt, clock.now()),
          });
      }
    }
  }
  return { inspected, settled };
}

export function offline(id: string, reason: string): PlannedHost {
  return { id, from: null, running: null, outcome: "offline", reason };
}

/** A host that runs a version, and has not been touched. */
export function standing(
  id: string,
  version: string,
  outcome: PlannedHost["outcome"],
  reason: string | null = null,
): PlannedHost {
  return { id, from: version || null, running: version || null, outcome, reason };
}

/** The host read its clock between our two readings. It does so first thing, so a wrong one is measured from the first. */
function skewOf(facts: Facts, sentAt: number, readAt: number): PlannedHost["skew"] {
  const time = Number(facts.first("clock")) * SECOND;
  const identity = facts.first("identity") ?? "";
  const isRight = time >= sentAt - SECOND && time <= readAt;
  if (isRight || !Number.isFinite(time) || !/^\w+$/.test(identity)) return undefined;
  return { identity, seconds: Math.round((time - sentAt) / SECOND) };
}
