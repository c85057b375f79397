import { counted } from "../../../server/base/text/words.ts";
import { sameVersion } from "../../../server/base/versions/version.ts";
import { SECOND } from "../../base/clock.ts";
import { fieldsOf } from "../../base/json.ts";
import type { Call } from "../../connections/master.ts";
import { deadlineOf } from "../../model/request.ts";
import { Lane } from "../../rollout/lane.ts";
import { LEAST_GUARD_SECONDS } from "../../rollout/options.ts";
import { Poll } from "../../rollout/poll.ts";
import type { Session } from "../../rollout/session.ts";
import { type Ending, RECENT, SETTLE } from "../../rollout/watch.ts";
import type { SaltFleet } from "../fleet.ts";

/** After a stop: the time for one good look. */
const LAST_LOOK = 30 * SECOND;

interface Sighting {
  /** The daemon's version grain and pid, and when that pair was first and last seen. */
  grain?: string;
  pid?: string;
  since: number;
  at: number;
  /** What test.version says. */
  files?: string;
}

/**
 * A detached upgrade may outlast the orchestration, so hosts are polled until they change or the deadline passes.
 * Those that a failed or stopped orchestration left untouched are only looked at.
 */
export async function awaitVersions(fleet: SaltFleet, session: Session): Promise<void> {
  const { state, clock } = session;
  const { request, run } = state.plan;
  const { result } = state;
  const open = new Map<string, Sighting>(state.unsettled().map((id) => [id, { since: 0, at: 0 }]));
  if (open.size === 0) return;
  let stoppedAt = Number.POSITIVE_INFINITY;
  session.onStop = (): void => {
    stoppedAt = Math.min(stoppedAt, clock.now());
    session.halt("Belay was told to stop waiting for the hosts. The orchestration had ended.");
    session.progress("Taking a last look at the hosts.");
  };
  const isCutShort = result?.problem !== undefined || state.isToldToStop;
  const untouched = new Set(isCutShort ? result?.untouched : []);
  const causes = new Map(result?.causes);
  const awaited = [...open.keys()].filter((id) => !untouched.has(id)).length;
  const wait = `Waiting up to ${deadlineOf(request)} s for ${counted(awaited, "host")} to change version`;
  const why = isCutShort ? ", since a step that ran may have left an upgrade going" : "";
  session.progress(awaited > 0 ? `${wait}${why}.` : "Asking the hosts what they run.");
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
  const due = began + deadlineOf(request) * SECOND;
  // A host is judged by an answer from after the deadline, so a slow one gets the time to give it.
  const end = (awaited > 0 ? due : began) + LEAST_GUARD_SECONDS * SECOND;
  const limit = (): number => Math.min(stoppedAt + LAST_LOOK, end);
  const unchanged = (id: string, running: string, isEarly: boolean): Ending => {
    if (untouched.has(id) && result?.isStopped)
      return { outcome: "not-started", running, reason: "The orchestration was stopped before it changed this host." };
    const doubt = isEarly ? " Belay stopped waiting, so an upgrade that a step left going may yet change it." : "";
    if (request.to !== undefined)
      return {
        outcome: "failed",
        running,
        reason: `It runs ${running} after the orchestration, not ${request.to}.${doubt}`,
      };
    return { outcome: causes.has(id) ? "failed" : "current", running, reason: `Its version has not changed.${doubt}` };
  };
  while (open.size > 0 && clock.now() < limit()) {
    await poll.tick();
    for (const [id, seen] of open) {
      const ownDue = untouched.has(id) ? began : due;
      const ending = endingOf(seen, state.hosts.get(id)?.from, request.to, Math.min(ownDue, stoppedAt), (running) =>
        unchanged(id, running, seen.at < ownDue),
      );
      if (!ending) continue;
      const reason = [causes.get(id), ending.reason].filter(Boolean).join(" ");
      session.settle(id, ending.outcome, ending.running, reason || null);
      open.delete(id);
    }
  }

  const again = `"belay upgrade --resume ${run}" looks again.`;
  const advice = `Log in by ssh or on its console, and read the minion's log. ${again}`;
  for (const [id, { grain = null, files, at }] of open) {
    if (limit() < end) session.settle(id, "lost", grain, `Belay stopped watching before its end was known. ${again}`);
    else if (clock.now() - at > RECENT) session.settle(id, "lost", null, `No answer by the end. ${advice}`);
    else
      session.settle(
        id,
        "lost",
        grain,
        `It answers, but no steady daemon reports one version (${grain}, ${files}). ${advice}`,
      );
  }
}

/** A host's outcome, once its answers leave no doubt. `unchanged` gives that of one that is still behind when it is due. */
function endingOf(
  seen: Sighting,
  from: string | null | undefined,
  to: string | undefined,
  due: number,
  unchanged: (running: string) => Ending,
): Ending | undefined {
  const { grain: running, files, since, at } = seen;
  if (running === undefined) return undefined;
  const isUnchanged = sameVersion(running, from);
  if (to === undefined ? !isUnchanged : sameVersion(running, to)) {
    const isSteady = sameVersion(running, files) && at - since >= SETTLE;
    return isSteady ? { outcome: isUnchanged ? "current" : "upgraded", running, reason: null } : undefined;
  }
  return at < due ? undefined : unchanged(running);
}
