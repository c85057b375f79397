import assert from "node:assert/strict";
import type { Outcome, Report } from "../../../upgrade/model/report.ts";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";
import { rpmState } from "../platforms/rpm-host.ts";
import { poll } from "../shell.ts";
import { logOf } from "./belay.ts";

/** A line of the table in docs/upgrade-faults.md. */
export interface Row {
  fault: string;
  result: string;
  reason?: string | null;
}

const LEFTOVERS = `ls -d /var/lib/belay* /var/tmp/belay* /etc/systemd/system/belay* /etc/systemd/system/*/belay* \
  /etc/cron.d/belay* /etc/rc?.d/*belay* 2>/dev/null; pgrep -af '[b]elay-upgrade/host.sh'`;

/** Checks a host's line of a report against the host itself and the master, and gives that line. */
export async function assertTrue(lab: Lab, report: Report, host: Host, ...outcomes: Outcome[]) {
  const [line, ...others] = report.hosts.filter(({ id }) => id === host.name);
  const context = `${JSON.stringify(line)}\n${logOf(host).slice(-3000)}`;
  assert.ok(line && others.length === 0, `${host.name} is not in the report exactly once.`);
  assert.ok(outcomes.includes(line.outcome), `Expected ${outcomes.join(" or ")}: ${context}`);
  const version =
    ["upgraded", "current"].includes(line.outcome) && report.to
      ? report.to
      : line.outcome === "upgraded"
        ? line.running
        : line.from;
  assert.equal(line.running, version, context);
  await assertHolds(lab, host, version, context);
  return line;
}

async function debState(host: Host) {
  const versions = await Promise.all([host.installed("salt-minion"), host.installed("salt-common")]);
  return { versions, damage: (await host.dpkgIsWhole()) ? "" : "dpkg is not whole." };
}

/** The host's packages are whole at this version, its minion answers with it, and nothing of Belay's is left. */
export async function assertHolds(lab: Lab, host: Host, version: string | null, context: string) {
  const { versions, damage } = await ((await host.succeeds("command -v rpm")) ? rpmState : debState)(host);
  assert.deepEqual(versions, [version, version], context);
  assert.equal(damage, "", `${damage.slice(0, 1000)}\n${context}`);
  const answer = await poll(async () => (await lab.salt(host.name, "test.version"))[host.name], { timeout: 120 });
  assert.equal(answer, version, context);
  await assertNothingLeft(host, context);
}

export async function assertNothingLeft(host: Host, context: string) {
  const leftovers = async () => (await host.attempt(LEFTOVERS)).stdout;
  await poll(async () => (await leftovers()) === "", { timeout: 20 });
  assert.equal(await leftovers(), "", context);
}

/** How often dpkg began to replace the minion's package. */
export async function installsOn(host: Host) {
  return (await host.read("/var/log/dpkg.log"))?.match(/ upgrade salt-minion:/g)?.length ?? 0;
}

/** Like `Promise.all`, but waits for all, and fails with every failure. */
export async function all<T>(promises: Promise<T>[]) {
  const results = await Promise.allSettled(promises);
  const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason] : []));
  if (errors.length > 0) throw new AggregateError(errors, errors.map(({ message }) => message).join("\n\n"));
  return Promise.all(promises);
}

export async function withLab<T>(lab: Promise<Lab>, work: (lab: Lab) => Promise<T>) {
  const started = await lab;
  try {
    return await work(started);
  } finally {
    await started.stop();
  }
}
