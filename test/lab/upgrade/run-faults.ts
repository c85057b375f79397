import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host.ts";
import type { Lab, LabOptions } from "../lab.ts";
import { until } from "../shell.ts";
import { Belay, logOf, NEW, OLD, timeOf, upgrade, type Via } from "./belay.ts";
import { crashingRelease } from "./host-faults.ts";
import { all, assertTrue, installsOn, type Row } from "./truth.ts";

/** Something that happens to a whole run. It gets a lab of its own. */
export interface RunFault {
  lab?: LabOptions;
  run(lab: Lab): Promise<Row[]>;
}

const addHosts = (lab: Lab, ...names: string[]) => all(names.map((name) => lab.addHost(name, { version: OLD })));

async function assertAllUpgraded(lab: Lab, belay: Belay, hosts: Host[]) {
  const report = await belay.report();
  await all(hosts.map((host) => assertTrue(lab, report, host, "upgraded")));
  assert.deepEqual(
    await all(hosts.map(installsOn)),
    hosts.map(() => 1),
  );
  return `${hosts.length} \`upgraded\``;
}

const waves = (via: Via): RunFault => ({
  async run(lab) {
    const versions = ["3006.25", "3006.24", "3008.3", "3006.25", "3008.3", "3006.24"] as const;
    const hosts = await all(versions.map((version, index) => lab.addHost(`web${index + 1}`, { version })));
    const result = await assertAllUpgraded(
      lab,
      new Belay(lab, via, ["web*", "--to", NEW, "--batch", "3", "--yes"]),
      hosts,
    );
    for (const [earlier, later] of [
      [hosts.slice(0, 1), hosts.slice(1, 4)],
      [hosts.slice(1, 4), hosts.slice(4)],
    ]) {
      const ended = Math.max(...earlier.map((host) => timeOf(host, "upgraded")));
      for (const host of later) assert.ok(timeOf(host, "accepted") >= ended, `${host.name} started before its wave.`);
    }
    return [{ fault: `Six minions of three versions, in a canary and two waves, over \`${via}\``, result }];
  },
});

/** Kills Belay at a moment of a host's upgrade, and resumes the run. */
export async function killAt(lab: Lab, phase: string): Promise<Row> {
  const [host] = await addHosts(lab, phase);
  const isBad = phase === "rolling-back";
  if (isBad) crashingRelease({ lab, host });
  const belay = upgrade(lab, "api", [host]);
  if (phase === "preflight") await belay.says("Running preflight");
  else if (phase === "ordered") await belay.says(`${host.name}: ordered`);
  else await belay.logs(host, `phase ${phase}`);
  belay.signal("SIGKILL");
  await belay.result;
  // Before the plan there is no run to resume, and nothing has changed.
  const again = phase === "preflight" ? upgrade(lab, "api", [host]) : new Belay(lab, "api", ["--resume", belay.run]);
  const { outcome } = await assertTrue(lab, await again.report(), host, isBad ? "rolled-back" : "upgraded");
  assert.equal(await installsOn(host), isBad ? 2 : 1);
  await lab.removeHost(host);
  return {
    fault: `Belay is killed (${phase}), and ${phase === "preflight" ? "run again" : "resumed"}`,
    result: `\`${outcome}\``,
  };
}

export const RUN_FAULTS: Record<string, RunFault> = {
  "waves-local": waves("local"),
  "waves-api": waves("api"),
  "waves-ssh": waves("ssh"),
  killed: {
    run: async (lab) => [
      ...(await all(["preflight", "ordered", "downloading", "installing"].map((phase) => killAt(lab, phase)))),
      ...(await all(["restarting", "proving", "upgraded", "rolling-back"].map((phase) => killAt(lab, phase)))),
    ],
  },
  abandoned: {
    async run(lab) {
      const hosts = await addHosts(lab, "first", "second");
      const belay = upgrade(lab, "ssh", hosts, "--deadline", "60");
      await belay.logs(hosts[0], "phase installing");
      belay.signal("SIGKILL");
      await until("the host decides for itself", () => /phase (upgraded|rolled-back)/.test(logOf(hosts[0])));
      assert.match(logOf(hosts[0]), /checks for itself/);
      assert.equal(logOf(hosts[1]), "");
      const result = await assertAllUpgraded(lab, new Belay(lab, "ssh", ["--resume"]), hosts);
      return [{ fault: "Belay is killed, and resumed only after the canary has checked itself", result }];
    },
  },
  interrupted: {
    async run(lab) {
      const hosts = await addHosts(lab, "first", "second");
      const belay = upgrade(lab, "api", hosts);
      await belay.logs(hosts[0], "phase accepted");
      belay.signal("SIGINT");
      const report = await belay.report();
      assert.ok(report.halted?.includes(`--resume ${report.run}`));
      await assertTrue(lab, report, hosts[0], "upgraded");
      await assertTrue(lab, report, hosts[1], "not-started");
      const result = await assertAllUpgraded(lab, new Belay(lab, "api", ["--resume"]), hosts);
      return [{ fault: "Ctrl-C during the canary, then `--resume`", result: `1 \`not-started\`, then ${result}` }];
    },
  },
  canary: {
    async run(lab) {
      const [first, second] = await addHosts(lab, "first", "second");
      crashingRelease({ lab, host: first });
      for (const start of [
        () => upgrade(lab, "api", [first, second], "--max-failures", "5"),
        () => new Belay(lab, "api", ["--resume"]),
      ]) {
        const report = await start().report();
        assert.match(report.halted ?? "", /canary first/);
        await assertTrue(lab, report, first, "rolled-back");
        await assertTrue(lab, report, second, "not-started");
      }
      return [
        { fault: "The canary fails, and the run is resumed", result: "`rolled-back`, and the rest `not-started`" },
      ];
    },
  },
  rivals: {
    async run(lab) {
      const [host] = await addHosts(lab, "web");
      const reports = await all((["api", "admin"] as const).map((via) => upgrade(lab, via, [host]).report()));
      const [loser, winner] = reports.toSorted((a, b) => a.hosts[0].outcome.localeCompare(b.hosts[0].outcome));
      assert.equal(loser.hosts[0].outcome, "blocked");
      assert.ok(loser.hosts[0].reason?.includes(winner.run));
      await assertTrue(lab, winner, host, "upgraded");
      assert.equal(await installsOn(host), 1);
      return [
        { fault: "Two operators start on one host at once", result: "`upgraded` for one, `blocked` for the other" },
      ];
    },
  },
  "master-restart": {
    async run(lab) {
      const hosts = await addHosts(lab, "web1", "web2", "web3");
      const belay = upgrade(lab, "api", hosts);
      await belay.logs(hosts[0], "phase installing");
      await lab.master.run("systemctl stop salt-master salt-api");
      await sleep(30_000);
      await lab.master.run("systemctl start salt-master salt-api");
      await belay.logs(hosts[1], "phase installing");
      await lab.master.run("systemctl restart salt-master");
      return [
        {
          fault: "The master is down for 30 s during the canary, and restarts during the next wave",
          result: await assertAllUpgraded(lab, belay, hosts),
        },
      ];
    },
  },
  token: {
    lab: { master: { masterConfig: { token_expire: 8 } } },
    async run(lab) {
      const hosts = await addHosts(lab, "web1", "web2");
      return [
        {
          fault: "The salt-api token expires every 8 s",
          result: await assertAllUpgraded(lab, upgrade(lab, "api", hosts), hosts),
        },
      ];
    },
  },
  ...Object.fromEntries((["local", "api"] as const).map((via) => [`master-${via}`, includeMaster(via)])),
};

function includeMaster(via: Via): RunFault {
  return {
    lab: { master: { role: "master+minion", version: OLD } },
    async run(lab) {
      const hosts = [...(await addHosts(lab, "a1", "a2")), lab.master];
      const refused = await upgrade(lab, via, hosts).result;
      assert.equal(refused.status, 2);
      assert.match(refused.stderr, /The master runs 3006.25.*--include-master/);
      const result = await assertAllUpgraded(lab, upgrade(lab, via, hosts, "--include-master"), hosts);
      assert.deepEqual(await all(["salt-master", "salt-api"].map((name) => lab.master.installed(name))), [NEW, NEW]);
      assert.ok(timeOf(lab.master, "upgraded") <= timeOf(hosts[0], "accepted"));
      return [{ fault: `The master's own host, then its minions, over \`${via}\``, result }];
    },
  };
}
