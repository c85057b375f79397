import assert from "node:assert/strict";
import { type Lab, NO_MASTER } from "../../lab.ts";
import { until } from "../../shell.ts";
import { logOf } from "../belay.ts";
import type { RunFault } from "../play.ts";
import { all, type Row } from "../truth.ts";
import {
  addAgent,
  assertAgent,
  assertRunsGoOn,
  loopRuns,
  nextAgent,
  overlapsIn,
  STATE,
  timelineOf,
  upgradeAgents,
} from "./puppet-hosts.ts";

async function upgradeAmidRuns(lab: Lab): Promise<Row[]> {
  const host = await addAgent(lab, "busy");
  await loopRuns(host);
  const pid = await host.mainPid("puppet");
  await host.run("touch /run/slow");
  await until("a run is going", async () => (await timelineOf(host)).at(-1) === "run-begins");
  const belay = upgradeAgents(lab, [host]);
  await belay.logs(host, "phase waiting A configuration run was going.");
  await host.run("rm /run/slow");
  await assertAgent(await belay.report(), host, "upgraded");
  assert.ok(![0, pid].includes(await host.mainPid("puppet")), "The daemon is not a new one.");
  await assertRunsGoOn(host);
  assert.equal(overlapsIn(await timelineOf(host)), 0);
  const refused = (await host.read("/var/tmp/runs"))?.match(/Reason: 'Belay is upgrading the agent/g)?.length;
  assert.ok(refused, "No run was refused with Belay's message.");
  const result = `\`upgraded\`; ${refused} runs refused, none overlaps the install`;
  return [{ fault: "Puppet runs start in a tight loop, and one is going", result }];
}

async function plainInstall(lab: Lab): Promise<Row[]> {
  const host = await addAgent(lab, "plain");
  await loopRuns(host);
  await host.run("apt-get update -qq");
  await until("a run is going", async () => (await timelineOf(host)).at(-1) === "run-begins");
  await host.run("touch /run/slow; apt-get install -yq puppet-agent; rm /run/slow");
  const overlaps = overlapsIn(await timelineOf(host));
  assert.ok(overlaps > 0);
  await lab.removeHost(host);
  return [
    { fault: "The same loop, with a plain `apt-get install` instead of Belay", result: "a run overlaps the install" },
  ];
}

async function badReleases(lab: Lab): Promise<Row[]> {
  const library = "usr/lib/ruby/vendor_ruby/puppet";
  const releases = [
    ["hollow", "can't apply a catalog", `echo 'raise "broken"' >${library}/transaction.rb`, /can't apply a catalog/],
    ["dying", "has a daemon that crashes", `echo 'raise "broken"' >${library}/daemon.rb`, /does not stay up/],
  ] as const;
  const hosts = await all(releases.map(([name, , edit]) => addAgent(lab, name, { next: nextAgent(edit) })));
  const report = await upgradeAgents(lab, hosts).report();
  return all(
    releases.map(async ([name, title, , expected]) => {
      const host = lab.host(name);
      const { reason } = await assertAgent(report, host, "rolled-back");
      assert.match(reason ?? "", expected);
      assert.notEqual(await host.mainPid("puppet"), 0);
      assert.equal(await host.read(`${STATE}/agent_disabled.lock`), undefined);
      return { fault: `The new Puppet agent ${title}`, result: "`rolled-back`", reason };
    }),
  );
}

async function ownWays(lab: Lab): Promise<Row[]> {
  const host = await addAgent(lab, "cron", { hasDaemon: false });
  await host.run(`puppet agent --disable 'mine' && systemctl enable puppet && echo 1 >${STATE}/agent_catalog_run.lock`);
  await assertAgent(await upgradeAgents(lab, [host]).report(), host, "upgraded");
  assert.equal(await host.read(`${STATE}/agent_disabled.lock`), '{"disabled_message":"mine"}');
  assert.equal(await host.read(`${STATE}/agent_catalog_run.lock`), undefined);
  assert.equal(await host.mainPid("puppet"), 0);
  const fault = "Puppet has no daemon, a stale run lock, and the operator's own `--disable`";
  return [{ fault, result: "`upgraded`; still disabled, and still without a daemon" }];
}

async function interruptions(lab: Lab): Promise<Row[]> {
  const rows: Row[] = [];
  for (const name of ["killed", "cut"]) {
    const host = await addAgent(lab, name);
    await loopRuns(host);
    const belay = upgradeAgents(lab, [host]);
    await belay.sees("the install begins", async () => logOf(host).includes("Preparing to unpack"));
    if (name === "killed") await host.run("systemctl kill --kill-whom=main --signal=KILL 'belay-upgrade-*'");
    else {
      await host.cutPower();
      assert.match((await host.read(`${STATE}/agent_disabled.lock`)) ?? "", /Belay/);
      await host.boot();
      await loopRuns(host);
    }
    const report = await belay.report();
    const { outcome } = await assertAgent(report, host, name === "killed" ? "upgraded" : "rolled-back");
    assert.match(logOf(host), /The guard has taken over/);
    await assertRunsGoOn(host);
    if (name === "killed") assert.equal(overlapsIn(await timelineOf(host)), 0);
    const fault =
      name === "killed"
        ? "The holder of Puppet's locks is killed during the install"
        : "The power is cut during Puppet's install";
    rows.push({ fault, result: `\`${outcome}\`; runs go on afterwards` });
    await lab.removeHost(host);
  }
  return rows;
}

export const PUPPET_FAULTS: Record<string, RunFault> = {
  "puppet-loop": {
    lab: NO_MASTER,
    run: async (lab) => [...(await upgradeAmidRuns(lab)), ...(await plainInstall(lab))],
  },
  "puppet-bad": { lab: NO_MASTER, run: badReleases },
  "puppet-own": { lab: NO_MASTER, run: ownWays },
  "puppet-killed": { lab: NO_MASTER, run: interruptions },
};
