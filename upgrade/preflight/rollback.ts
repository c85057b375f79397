import { sameVersion } from "../../server/base/versions/version.ts";
import type { Gate, Gates } from "../../server/config/gates/gate.ts";
import { groupBy } from "../base/collections.ts";
import { UpgradeError } from "../model/error.ts";
import type { HostState } from "../model/events.ts";
import { type Fleet, listedIn } from "../model/fleet.ts";
import type { PinChange } from "../model/pin.ts";
import type { PlannedHost } from "../model/plan.ts";
import type { RunSummary } from "../model/run.ts";
import { mergeNotes } from "./assess.ts";
import { draftOf } from "./draft.ts";
import { offline, standing } from "./inspect.ts";
import type { Draft, Planning } from "./planning.ts";

/** A rollback is the built-in upgrade, planned once for each earlier version, and put into one set of waves. */
export async function planRollback(
  earlier: RunSummary,
  planning: Planning,
  fleet: Fleet,
  planUpgrade: (planning: Planning) => Promise<Draft>,
): Promise<Draft> {
  const { request } = planning;
  const wanted = new Set(listedIn(request));
  const before = new Map(earlier.plan.hosts.map((host) => [host.id, host]));
  const ends = earlier.hosts.filter(({ id }) => wanted.has(id));
  // A pin that the run did not move is somebody else's decision.
  const ownOf = ({ id, from }: HostState): NonNullable<PlannedHost["own"]> => ({
    to: from ?? "",
    movePin: request.movePin || before.get(id)?.pins !== undefined,
  });
  const planned = new Map<string, PlannedHost>();
  const drafts: Draft[] = [];
  const minions = ends.filter(({ id }) => !before.get(id)?.isMaster);
  for (const group of groupBy(minions, (host) => JSON.stringify(ownOf(host))).values()) {
    const own = ownOf(group[0] as HostState);
    const target = group.map(({ id }) => id);
    planning.progress(`Planning the way back to ${own.to}.`);
    try {
      const draft = await planUpgrade({
        ...planning,
        gates: forWayBack(planning.gates),
        request: { ...request, ...own, target, allowDowngrade: true, canaryTarget: undefined },
      });
      drafts.push(draft);
      // Each version is a move of its own, and gets a canary.
      for (const host of draft.hosts)
        planned.set(host.id, { ...host, own, group: host.group && `${host.group} ${own.to}` });
    } catch (error) {
      if (!(error instanceof UpgradeError) || error.about !== "target") throw error;
      for (const id of target) planned.set(id, offline(id, error.message));
    }
  }
  const hosts = ends.map((end) => judged(planned.get(end.id), end, earlier.plan.run));
  const pinNotes = hosts.map((host) => ({
    host,
    notes: host.outcome === "planned" ? pinsNotAsBefore(before.get(host.id)?.pins, host.pins) : [],
  }));
  return {
    ...(await draftOf(fleet, request, hosts, [...new Set(drafts.flatMap(({ notes }) => notes))])),
    warnings: mergeNotes(pinNotes),
    masterVersion: drafts[0]?.masterVersion ?? null,
    incomplete: null,
  };
}

/** A host has run the version that it goes back to, and its guard would have put that back too. So a ban is only a note. */
function forWayBack({ products, gates }: Gates): Gates {
  const soften = (gate: Gate): Gate => ({
    ...gate,
    action: "warn",
    reason: `Gate ${gate.id} rules out this version for an upgrade. ${gate.reason} The guard starts the agent, and proves it.`,
  });
  return { products, gates: gates.map((gate) => (gate.action === "forbid" ? soften(gate) : gate)) };
}

function judged(host: PlannedHost | undefined, { id, from, running }: HostState, run: string): PlannedHost {
  if (!host)
    return standing(
      id,
      running ?? "",
      "blocked",
      `It holds the master, which must stay as new as its minions: take it back to ${from} last, by itself.`,
    );
  if (host.outcome !== "planned" || sameVersion(host.from, running)) return host;
  return standing(
    id,
    host.from ?? "",
    "blocked",
    `Run ${run} left it on ${running}, and something has changed that since.`,
  );
}

function pinsNotAsBefore(moved: readonly PinChange[] = [], moving: readonly PinChange[] = []): string[] {
  return moved
    .filter(
      ({ file, section, from }) =>
        !moving.some(
          (back) =>
            back.file === file && back.section === section && back.to.replaceAll(" ", "") === from.replaceAll(" ", ""),
        ),
    )
    .map(
      ({ file, line, from }) =>
        `Line ${line} of ${file} was "${from}" before the upgrade, and this plan does not write that.`,
    );
}
