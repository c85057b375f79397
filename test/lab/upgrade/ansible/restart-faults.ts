import assert from "node:assert/strict";
import { type Lab, NO_MASTER } from "../../lab.ts";
import { until } from "../../shell.ts";
import { act, Belay, logOf, NEW, OLD, ONE_WAVE } from "../belay.ts";
import type { RunFault } from "../play.ts";
import { REBOOTED } from "../reboot-faults.ts";
import { applying } from "../restart-faults.ts";
import { all, assertNothingLeft, type Row } from "../truth.ts";
import { bootOf, witness } from "../witness.ts";
import { addNode } from "./inventory.ts";
import { addAgent, STATE, timelineOf } from "./puppet-hosts.ts";

async function minions(lab: Lab): Promise<Row[]> {
  const hosts = await all([addNode(lab, "node-good", { version: OLD }), addNode(lab, "node-deaf", { version: NEW })]);
  const [good, deaf] = hosts;
  const apply = await applying(lab, hosts, ["log_level: warning", "master_port: 4599"]);
  let judge = await witness(lab, hosts);
  const restarted = await act(lab, "nodes", "restart", hosts, ...apply, ...ONE_WAVE, "--deadline", "70").report();
  const rows = [
    {
      fault: "A minion gets a new setting over `ansible`",
      ...(await judge(restarted, good, "restarted", ["daemon", "settings"])),
    },
    {
      fault: "Over `ansible`, the SLS writes a closed port",
      ...(await judge(restarted, deaf, "rolled-back", ["daemon"], /port 4599/)),
    },
  ];
  judge = await witness(lab, [good]);
  const rebooted = await act(lab, "nodes", "reboot", [good]).report();
  rows.push({
    fault: "A minion's host is rebooted over `ansible`",
    ...(await judge(rebooted, good, "rebooted", REBOOTED)),
  });
  await deaf.run("systemctl stop salt-minion");
  const status = JSON.parse((await new Belay(lab, "nodes", ["status", "node-*"]).result).stdout);
  assert.deepEqual(status.versions, [{ version: OLD, hosts: [good.name] }]);
  assert.deepEqual(status.down, [{ id: deaf.name, reason: `Its agent, ${NEW}, is not running.` }]);
  await all(hosts.map((host) => lab.removeHost(host)));
  return rows;
}

async function puppetAgents(lab: Lab): Promise<Row[]> {
  const hosts = await all([addAgent(lab, "daemon"), addAgent(lab, "cron", { hasDaemon: false })]);
  const [daemon] = hosts;
  const outcomesOf = async (belay: Belay) => {
    const { hosts: lines } = await belay.report();
    for (const host of hosts) {
      await assertNothingLeft(host, logOf(host));
      assert.equal(await host.read(`${STATE}/agent_disabled.lock`), undefined);
    }
    return Object.fromEntries(lines.map(({ id, outcome }) => [id, outcome]));
  };
  const start = (action: "restart" | "reboot") => act(lab, "nodes", action, hosts, "--agent", "puppet", ...ONE_WAVE);

  const pid = await daemon.mainPid("puppet");
  await until("the daemon's first run has ended", async () => (await timelineOf(daemon)).at(-1) === "run-ends");
  await daemon.run("touch /run/slow; systemd-run --setenv=HOME=/root puppet agent --onetime --no-daemonize");
  await until("a run is going", async () => (await timelineOf(daemon)).at(-1) === "run-begins");
  const restart = start("restart");
  await restart.logs(daemon, "phase waiting A configuration run was going.");
  await daemon.run("rm /run/slow");
  assert.deepEqual(await outcomesOf(restart), { cron: "blocked", daemon: "restarted" }, restart.said);
  assert.ok(![0, pid].includes(await daemon.mainPid("puppet")), "The daemon is not a new one.");

  const boots = await all(hosts.map(bootOf));
  const reboot = start("reboot");
  assert.deepEqual(await outcomesOf(reboot), { cron: "rebooted", daemon: "rebooted" }, reboot.said);
  for (const [index, host] of hosts.entries()) assert.notEqual(await bootOf(host), boots[index]);
  assert.deepEqual((await all(hosts.map((host) => host.mainPid("puppet")))).map(Boolean), [true, false]);
  return [
    {
      fault: "Puppet's agent is restarted while a run is going",
      result: "`restarted` after the run; one with no daemon is `blocked`",
    },
    {
      fault: "Puppet's hosts are rebooted, one with a daemon and one without",
      result: "2 `rebooted`, and neither stays disabled",
    },
  ];
}

export const ANSIBLE_RESTART_FAULTS: Record<string, RunFault> = {
  "restart-ansible": { hosts: 2, run: minions },
  "restart-puppet": { lab: NO_MASTER, run: puppetAgents },
};
