// Preflight's second question: what would each host's own highstate and schedule do on the target?

import { counted } from "../../../server/base/text/words.ts";
import { partsOf } from "../../../server/base/versions/version.ts";
import { chunks } from "../../base/collections.ts";
import { daemonOf, Facts, runs } from "../../host/protocol.ts";
import { ask } from "../../model/fleet.ts";
import type { UpgradeRequest } from "../../model/request.ts";
import type { Findings } from "../../preflight/assess.ts";
import type { Inspection } from "../../preflight/inspect.ts";
import { pinChanges } from "../../preflight/pins.ts";
import type { Planning } from "../../preflight/planning.ts";
import { orderOf } from "../../rollout/options.ts";
import type { Reach } from "../../rollout/reach.ts";
import { judgeHighstate } from "./judge.ts";

/** Each host has the master compile its pillar and serve its tree. A master has five workers by default. */
const AT_ONCE = 20;
/** A host gives up after 150 s. */
const SILENCE_SECONDS = 180;

/** Has the hosts on which the move can break something render their runs, a few at a time, and judges those. */
export async function checkHighstates(
  { fleet, platforms }: Reach,
  inspected: readonly Inspection[],
  planning: Planning,
): Promise<Map<string, Findings>> {
  const { request, clock, signal, progress } = planning;
  const order = orderOf(planning);
  const moving = inspected.filter(({ facts }) => !runs(daemonOf(facts), order.to));
  const windows = moving.filter(({ platform }) => platform === "windows");
  const findings = new Map(windows.map((host) => [host.id, onWindows(host, request)]));
  const script = platforms.find(({ name }) => name === "linux")?.script("states", order);
  if (!script) return findings;
  const hosts = moving.filter((host) => isAtRisk(host, request));
  for (const [index, group] of chunks(hosts, AT_ONCE).entries()) {
    const done = index > 0 ? `: ${index * AT_ONCE} done` : "";
    progress(`Rendering the highstate of ${counted(hosts.length, "host")}${done}.`);
    const ids = group.map(({ id }) => id);
    const replies = await ask(fleet, ids, script, { clock, seconds: SILENCE_SECONDS, signal });
    for (const { id, facts } of group) {
      const reply = replies.get(id);
      findings.set(id, judgeHighstate(reply && new Facts(reply), facts, { ...request, to: order.to }));
    }
  }
  return findings;
}

function changesSeries({ presence, facts }: Inspection, { to = "" }: UpgradeRequest): boolean {
  return partsOf(daemonOf(facts)?.versions[0] ?? presence.version)[0] !== partsOf(to)[0];
}

/** Modules leave Salt only between series. Within one, the only risk is a state that sets Salt's version or its pin. */
function isAtRisk(host: Inspection, request: UpgradeRequest): boolean {
  const states = host.facts.first("states");
  if (states === undefined) return false;
  const mayLose = changesSeries(host, request);
  const mayMove = changesSeries(host, request) || states !== "leave-salt" || pinChanges(host.facts) !== undefined;
  return (mayLose && !request.allowBrokenHighstate) || (mayMove && !request.allowVersionConflict);
}

function onWindows(host: Inspection, request: UpgradeRequest): Findings {
  return {
    problems: request.pip
      ? ["Belay can't add packages on Windows: install them with salt-pip, and go without --pip."]
      : [],
    notes: changesSeries(host, request)
      ? ["On Windows the highstate is not checked, and the schedule is not held."]
      : [],
  };
}
