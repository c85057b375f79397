import { counted } from "../../../server/text/words.ts";
import { sameVersion } from "../../../server/versions/version.ts";
import { SECOND } from "../../clock.ts";
import { fieldsOf } from "../../collections.ts";
import type { Call } from "../../connections/master.ts";
import { deadlineOf } from "../../options.ts";
import { Lane } from "../../rollout/lane.ts";
import { Poll } from "../../rollout/poll.ts";
import type { Session } from "../../rollout/session.ts";
import { RECENT, SETTLE } from "../../rollout/watch.ts";
import type { SaltFleet } from "../fleet.ts";

/** However short the deadline, or after a stop: the time for one good look. */
const LAST_LOOK = 15 * SECOND;

interface Sighting {
  /** The daemon's version grain and pid, and when that pair was first and last seen. */
  grain?: string;
  pid?: string;
  since: number;
  at: number;
  /** What test.version says. */
  files?: string;
}

/** A detached upgrade may outlast the orchestration, so hosts are polled until they change or the deadline passes. */
export async function awaitVersions(fleet: SaltFleet, session: Session): Promise<void> {
  const { state, clock } = session;
  const { request, run } = state.plan;
  const open = new Map<string, Sighting>(state.unsettled().map((id) => [id, { since: 0, at: 0 }]));
  if (open.size === 0) return;
  session.progress(`Waiting up to ${deadlineOf(request)} s for ${counted(open.size, "host")} to change version.`);
  for (const id of open.keys())
    session.record({ type: "phase", host: id, phase: "proving", running: state.hosts.get(id)?.running ?? null });

  const lane = (call: Call, note: (seen: Sighting, answer: unknown, sentAt: number) => void): Lane<unknown> =>
    new Lane({
      clock,
      wanted: () => [...open.keys()],
      send: (ids) => fleet.publishTo(ids, call),
      read: async (jid) => (await fleet.job(jid))?.returns ?? new Map(),
      hear(id, answer, sentAt) {
        const seen = open.get(id);
        if (seen) note(seen, answer, sentAt);
      },
    });
  const poll = new Poll(session, [
    lane({ function: "test.version" }, (seen, answer) => Object.assign(seen, { files: String(answer) })),
    lane({ function: "grains.item", words: ["saltversion", "pid"] }, (seen, answer, at) => {
      const [grain, pid] = [String(fieldsOf(answer).saltversion), String(fieldsOf(answer).pid)];
      Object.assign(seen, {
        grain,
        pid,
        at,
        since: grain === seen.grain && pid === seen.pid ? seen.since : clock.now(),
      });
    }),
  ]);

  const began = clock.now();
  const limit = (): number =>
    began + (session.halted.aborted ? LAST_LOOK : Math.max(deadlineOf(request) * SECOND, LAST_LOOK));
  while (open.size > 0 && clock.now() < limit()) {
    await poll.tick();
    for (const [id, { grain = "", files, since, at }] of open) {
      const isUnchanged = sameVersion(grain, state.hosts.get(id)?.from);
      const hasArrived = request.to === undefined ? !isUnchanged : sameVersion(grain, request.to);
      if (!hasArrived || !sameVersion(grain, files) || at - since < SETTLE) continue;
      session.settle(id, isUnchanged ? "current" : "upgraded", grain, null);
      open.delete(id);
    }
  }

  for (const [id, { grain = null, at }] of open) {
    const again = `"belay upgrade --resume ${run}" looks again.`;
    if (session.halted.aborted)
      session.settle(id, "lost", grain, `Belay stopped watching before its end was known. ${again}`);
    else if (grain === null || clock.now() - at > Math.min(RECENT, (limit() - began) / 2) + LAST_LOOK)
      session.settle(
        id,
        "lost",
        null,
        `No answer by the end. Log in by ssh or on its console, and read the minion's log. ${again}`,
      );
    else if (request.to === undefined && sameVersion(grain, state.hosts.get(id)?.from))
      session.settle(id, "current", grain, "Nothing changed.");
    else
      session.settle(
        id,
        "failed",
        grain,
        `It runs ${grain} after the orchestration${request.to ? `, not ${request.to}` : ""}.`,
      );
  }
}
