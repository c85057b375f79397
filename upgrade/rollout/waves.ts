import { chunks, groupBy } from "../base/collections.ts";
import type { PlannedHost, Wave } from "../model/plan.ts";
import type { UpgradeRequest } from "../model/request.ts";
import { batchSize } from "./options.ts";

/** Masters one at a time, then canaries, then the rest. `chosen` are the user's own canaries. */
export function planWaves(
  hosts: readonly PlannedHost[],
  request: UpgradeRequest,
  chosen?: ReadonlySet<string>,
): Wave[] {
  const planned = hosts.filter(({ outcome }) => outcome === "planned");
  const minions = planned.filter((host) => !host.isMaster);
  const canaries = new Set(
    chosen
      ? minions.filter(({ id }) => chosen.has(id))
      : [...groupBy(minions, (host) => host.group).values()].flatMap((group) => group.slice(0, request.canary ?? 1)),
  );
  const size = batchSize(request, planned.length);
  const waves = (kind: Wave["kind"], members: readonly PlannedHost[], most: number): Wave[] =>
    chunks(members, most).map((chunk) => ({ kind, hosts: chunk.map(({ id }) => id) }));
  return [
    ...waves(
      "master",
      planned.filter((host) => host.isMaster),
      1,
    ),
    ...waves("canary", [...canaries], size),
    ...waves(
      "batch",
      minions.filter((host) => !canaries.has(host)),
      size,
    ),
  ];
}

/** Moves hosts out of their waves into a canary wave of their own, at `index`. */
export function promote(waves: readonly Wave[], index: number, hosts: readonly string[]): Wave[] {
  const later = waves.slice(index).map((wave) => ({ ...wave, hosts: wave.hosts.filter((id) => !hosts.includes(id)) }));
  return [...waves.slice(0, index), { kind: "canary", hosts }, ...later.filter((wave) => wave.hosts.length > 0)];
}
