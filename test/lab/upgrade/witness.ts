// What a restart or a reboot did to a host, by the host's own evidence.
import assert from "node:assert/strict";
import type { Outcome, Report } from "../../../upgrade/model/report.ts";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";
import { logOf } from "./belay.ts";
import { assertTrue, type Row } from "./truth.ts";

/** A daemon writes its schedule by itself. */
const SETTINGS = `cd /etc/salt && find . ! -name _schedule.conf -printf '%p %m %u\\n' -type f -exec cksum {} + | sort`;

export const bootOf = (host: Host) => host.run("cat /proc/sys/kernel/random/boot_id");

export async function traceOf(host: Host) {
  const [boot, daemon, settings] = await Promise.all([
    bootOf(host),
    host.attempt("cat /var/run/salt-minion.pid"),
    host.run(SETTINGS),
  ]);
  return { boot, daemon: `${boot} ${daemon.stdout}`, settings };
}

export type Trace = Awaited<ReturnType<typeof traceOf>>;

/** Remembers hosts as they are now, and judges a report's lines by what has changed since. */
export async function witness(lab: Lab, hosts: Host[]) {
  const before = new Map(await Promise.all(hosts.map(async (host) => [host, await traceOf(host)] as const)));
  /** `changed` lists all that differs from before. */
  return async (report: Report, host: Host, outcome: Outcome, changed: (keyof Trace)[], reason?: RegExp) => {
    const line = await assertTrue(lab, report, host, outcome);
    const [then, now] = [before.get(host) as Trace, await traceOf(host)];
    const differences = (["boot", "daemon", "settings"] as const).filter((key) => then[key] !== now[key]);
    const context = `${JSON.stringify(line)}\n${logOf(host).slice(-2000)}\n${then.settings}\n${now.settings}`;
    assert.deepEqual(differences, changed, `${differences} changed, and not ${changed}: ${context}`);
    if (reason) assert.match(line.reason ?? "", reason);
    return { result: `\`${outcome}\``, reason: line.reason } satisfies Omit<Row, "fault">;
  };
}
