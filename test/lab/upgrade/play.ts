import assert from "node:assert/strict";
import type { Host, HostOptions } from "../host.ts";
import type { Release } from "../images/parts.ts";
import type { Lab, LabOptions } from "../lab.ts";
import type { Belay } from "./belay.ts";
import { all, assertTrue, installsOn, type Row } from "./truth.ts";

/** Something that happens to a whole run. */
export interface RunFault {
  /** How many hosts it boots, if it can share a lab. Otherwise it gets one of its own. */
  hosts?: number;
  lab?: LabOptions;
  run(lab: Lab): Promise<Row[]>;
}

/** A fault on minions that are booted for it, named NAME-1, NAME-2 and so on. */
export interface Play {
  title: string;
  /** A version each, or more options. */
  minions: (Release | HostOptions)[];
  /** Set if it disturbs the master. */
  lab?: LabOptions;
  /** Gives what the report said, or a row for each host's fault. */
  run(lab: Lab, hosts: Host[]): Promise<string | Row[]>;
}

function staged(name: string, play: Play): RunFault {
  const options = play.minions.map((minion) => (typeof minion === "string" ? { version: minion } : minion));
  return {
    hosts: play.lab ? undefined : options.length,
    lab: play.lab,
    async run(lab) {
      const hosts = await all(options.map((minion, index) => lab.addHost(`${name}-${index + 1}`, minion)));
      try {
        const result = await play.run(lab, hosts);
        if (typeof result === "string") return [{ fault: play.title, result }];
        return result.map((row) => ({ ...row, fault: `${play.title} ${row.fault}` }));
      } finally {
        await all(hosts.map((host) => lab.removeHost(host)));
      }
    },
  };
}

export async function assertAllUpgraded(lab: Lab, belay: Belay, hosts: Host[]) {
  const report = await belay.report();
  await all(hosts.map((host) => assertTrue(lab, report, host, "upgraded")));
  assert.deepEqual(
    await all(hosts.map(installsOn)),
    hosts.map(() => 1),
  );
  return `${hosts.length} \`upgraded\``;
}

/** One play for each kind, named PREFIX-KIND. */
export const each = <T extends string>(prefix: string, kinds: T[], make: (kind: T) => Play) =>
  Object.fromEntries(kinds.map((kind) => [`${prefix}-${kind}`, make(kind)]));

export function faultsOf(plays: Record<string, Play>) {
  return Object.fromEntries(Object.entries(plays).map(([name, play]) => [name, staged(name, play)]));
}
