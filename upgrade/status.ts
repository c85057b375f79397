import { inRange } from "../server/base/versions/range.ts";
import { compareVersions, releaseOf, sameVersion } from "../server/base/versions/version.ts";
import type { Gate, Gates, Trait } from "../server/config/gates/gate.ts";
import { saltTraits } from "../server/config/gates/salt.ts";
import { groupBy } from "./base/collections.ts";
import { daemonOf, Facts, type Order } from "./host/protocol.ts";
import { ask, type Patience, type Presence, type Reply, type Survey } from "./model/fleet.ts";
import type { Agent } from "./model/request.ts";
import type { FleetStatus } from "./model/status.ts";
import type { Reach } from "./rollout/reach.ts";
import { serverPackagesOf } from "./salt/preflight.ts";

interface Sighting {
  readonly id: string;
  readonly version?: string;
  readonly reason?: string;
  readonly installed?: string;
  readonly gates: readonly Gate[];
}

/** Which hosts run which version. It asks one short question, and refreshes no package index. */
export async function fleetStatus(
  survey: Survey,
  { fleet, platforms }: Reach,
  subject: { readonly agent: Agent; readonly gates: Gates; readonly order: Order },
  patience: Patience,
): Promise<FleetStatus> {
  const replies = new Map<string, Reply>();
  const present = [...survey.hosts].flatMap(([id, host]) =>
    typeof host === "string" || host.refusal ? [] : { id, host },
  );
  for (const [platform, group] of groupBy(present, ({ host }) => platforms.find((each) => each.fits(host)))) {
    if (!platform) continue;
    const ids = group.map(({ id }) => id);
    for (const [id, reply] of await ask(fleet, ids, platform.script("about", subject.order), patience, true))
      replies.set(id, reply);
  }
  const seen = [...survey.hosts].map(([id, host]) =>
    typeof host === "string" ? { id, reason: host, gates: [] } : sightingOf(id, host, replies.get(id), subject),
  );
  const idsOf = (hosts: readonly Sighting[]): string[] => hosts.map(({ id }) => id);
  const concerns = seen.flatMap((host) => host.gates.map((gate) => ({ ...host, gate })));
  return {
    versions: [...groupBy(seen, ({ version }) => version)]
      .flatMap(([version, hosts]) => (version ? { version, hosts: idsOf(hosts) } : []))
      .sort((a, b) => compareVersions(b.version, a.version)),
    down: seen.flatMap(({ id, reason }) => (reason ? { id, reason } : [])),
    awaitingRestart: seen.flatMap(({ id, installed }) => (installed ? { id, installed } : [])),
    gates: [...groupBy(concerns, ({ gate }) => gate)].map(([{ id, action, reason, fixedIn = [] }, hosts]) => ({
      id,
      action,
      reason,
      fixedIn,
      hosts: idsOf(hosts),
    })),
    incomplete: survey.incomplete ?? null,
  };
}

function sightingOf(
  id: string,
  presence: Presence,
  reply: Reply = { output: "", error: "" },
  { agent, gates }: { readonly agent: Agent; readonly gates: Gates },
): Sighting {
  const facts = new Facts(reply);
  const { pid, versions = [] } = daemonOf(facts) ?? {};
  const version = versions[0] ?? presence.version;
  if (!version)
    return { id, reason: presence.refusal ?? `Belay can't read its agent's version. ${reply.error}`.trim(), gates: [] };
  if (pid === "0") return { id, reason: `Its agent, ${version}, is not running.`, gates: [] };
  const installed = releaseOf(facts.first("package") ?? "");
  const traits: Trait[] = agent === "salt" ? saltTraits(version) : [];
  if (serverPackagesOf({ facts }).length > 0) traits.push("master");
  const concerns = (gate: Gate): boolean =>
    gate.product === agent &&
    // A gate is about the build that a host would leave, or else about the one that it has come to.
    (gate.from === undefined ? gate.to !== undefined && inRange(version, gate.to) : inRange(version, gate.from)) &&
    (gate.packages?.some((type) => type === facts.first("type")) ?? true) &&
    (gate.when ?? []).every((trait) => traits.includes(trait));
  return {
    id,
    version,
    installed: sameVersion(installed, version) ? undefined : installed,
    gates: gates.gates.filter(concerns),
  };
}
