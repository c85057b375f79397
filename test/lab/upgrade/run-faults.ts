import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { addRpmHost } from "../platforms/rpm-host.ts";
import { releaseRpms } from "../platforms/rpms.ts";
import { until } from "../shell.ts";
import { Belay, logOf, NEW, OLD, timeOf, upgrade, type Via } from "./belay.ts";
import { crashingRelease } from "./host-faults.ts";
import { assertAptWants } from "./pins.ts";
import { assertAllUpgraded, each, faultsOf, type Play } from "./play.ts";
import { all, assertHolds, assertTrue, installsOn } from "./truth.ts";

const waves = (via: Via): Play => ({
  title: `Six minions of three versions go through a canary and two waves, over \`${via}\``,
  minions: ["3006.25", "3006.24", "3008.3", "3006.25", "3008.3", "3006.24"],
  async run(lab, hosts) {
    const glob = hosts[0].name.replace(/1$/, "*");
    const belay = new Belay(lab, via, [glob, "--to", NEW, "--batch", "3", "--move-pin", "--yes"]);
    const result = await assertAllUpgraded(lab, belay, hosts);
    for (const [earlier, later] of [
      [hosts.slice(0, 1), hosts.slice(1, 4)],
      [hosts.slice(1, 4), hosts.slice(4)],
    ]) {
      const ended = Math.max(...earlier.map((host) => timeOf(host, "upgraded")));
      for (const host of later) assert.ok(timeOf(host, "accepted") >= ended, `${host.name} started before its wave.`);
    }
    return result;
  },
});

/** It returns before the install has begun, so only Belay's own look at the hosts can tell how it went. */
const DETACHED_UPGRADE = `
upgrade:
  salt.function:
    - name: cmd.run
    - tgt: {{ pillar['minions'] | json }}
    - tgt_type: list
    - arg:
      - >-
        systemd-run --on-active=5 --timer-property=AccuracySec=1s -E DEBIAN_FRONTEND=noninteractive
        apt-get install -y -o DPkg::Options::=--force-confold
        salt-common={{ pillar['version'] }} salt-minion={{ pillar['version'] }}
`;

const orchestration = (via: Via): Play => ({
  title: `An orchestration starts a detached upgrade and ends at once, over \`${via}\``,
  minions: [OLD],
  async run(lab, hosts) {
    await lab.master.write(`/srv/salt/orch/${via}.sls`, DETACHED_UPGRADE);
    const belay = upgrade(lab, via, hosts, "--orchestration", `orch.${via}`);
    await belay.says("Step upgrade: ok");
    await belay.result;
    // No guard waits for the package manager here, and the daemon can answer before it has ended.
    await until("dpkg has ended", () => hosts[0].dpkgIsWhole());
    return assertAllUpgraded(lab, belay, hosts);
  },
});

const killed = (phase: string): Play => ({
  title: `Belay is killed (${phase}), and ${phase === "preflight" ? "run again" : "resumed"}`,
  minions: [OLD],
  async run(lab, [host]) {
    const isBad = phase === "rolling-back";
    if (isBad) crashingRelease({ lab, host });
    const belay = upgrade(lab, "api", [host]);
    if (phase === "preflight") await belay.says("Running preflight");
    else if (phase === "ordered") await belay.says(`${host.name}: ordered`);
    else await belay.logs(host, `phase ${phase}`);
    await belay.kill();
    // Before the plan there is no run to resume, and nothing has changed.
    const again = phase === "preflight" ? upgrade(lab, "api", [host]) : belay.resume();
    const { outcome } = await assertTrue(lab, await again.report(), host, isBad ? "rolled-back" : "upgraded");
    assert.equal(await installsOn(host), isBad ? 2 : 1);
    return `\`${outcome}\``;
  },
});

const includeMaster = (via: Via): Play => ({
  title: `The master's own host is upgraded, then its minions, over \`${via}\``,
  minions: [OLD, OLD],
  lab: { master: { role: "master+minion", version: OLD } },
  async run(lab, minions) {
    const hosts = [...minions, lab.master];
    assert.match(await upgrade(lab, via, hosts).refusal(), /The master runs 3006.25.*--include-master/);
    const result = await assertAllUpgraded(lab, upgrade(lab, via, hosts, "--include-master"), hosts);
    assert.deepEqual(await all(["salt-master", "salt-api"].map((name) => lab.master.installed(name))), [NEW, NEW]);
    assert.ok(timeOf(lab.master, "upgraded") <= timeOf(hosts[0], "accepted"));
    return result;
  },
});

const ejected = (isBad: boolean): Play => ({
  title: `The states from \`--eject\` run without Belay${isBad ? ", and the new release crashes at start" : ""}`,
  minions: [OLD, OLD],
  async run(lab, hosts) {
    const [canary, other] = hosts;
    if (isBad) crashingRelease({ lab, host: canary });
    await lab.operator.run(["belay", "upgrade", "--to", NEW, "--move-pin", "--eject", "/srv/salt"]);
    await lab.operator.run("belay check /srv/salt/salt_upgrade --fail-on info");
    const pillar = `pillar=${JSON.stringify({ minions: hosts.map(({ name }) => name) })}`;
    const rollout = ["salt-run", "state.orchestrate", "salt_upgrade.rollout", pillar];
    const { status, stdout } = await lab.operator.attempt(rollout, { timeout: 1800 });
    const context = stdout.slice(-4000);
    assert.equal(status, isBad ? 1 : 0, context);
    await all(hosts.map((host) => assertHolds(lab, host, isBad ? OLD : NEW, context)));
    await all(hosts.map((host) => assertAptWants(host, isBad ? OLD : NEW)));
    if (!isBad) {
      assert.doesNotMatch(logOf(canary), /checks for itself/);
      assert.ok(timeOf(canary, "upgraded") <= timeOf(other, "accepted"));
      return "No report. Both run the new version";
    }
    assert.match(stdout, /Its upgrade: rolled-back/);
    assert.equal(logOf(other), "");
    return "No report. The canary is back on the old version, and the other was not touched";
  },
});

const ODD_ID = "odd,[1] ';$(touch marker-of-odd-id) {{ 7 * 7 }} \u001b[2J";

/** The first call in the install waits for longer than the deadline and the guard's time together. */
const SLOW_DNF = `#!/bin/sh
if [ "$(readlink /var/lib/belay-upgrade/phase)" = installing ] && mkdir /run/slowed 2>/dev/null; then sleep 240; fi
exec /usr/bin/dnf "$@"
`;

const PHASES = "preflight ordered downloading installing restarting proving upgraded rolling-back".split(" ");

const PLAYS: Record<string, Play> = {
  ...each<Via>("waves", ["local", "api", "ssh"], waves),
  ...each<Via>("orchestration", ["local", "api"], orchestration),
  ...each("killed", PHASES, killed),
  abandoned: {
    title: "Belay is killed, and resumed only after the canary has checked itself",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      const belay = upgrade(lab, "ssh", hosts, "--deadline", "60");
      await belay.logs(hosts[0], "phase installing");
      await belay.kill();
      await until("the host decides for itself", () => /phase (upgraded|rolled-back)/.test(logOf(hosts[0])));
      assert.match(logOf(hosts[0]), /checks for itself/);
      assert.equal(logOf(hosts[1]), "");
      return assertAllUpgraded(lab, belay.resume(), hosts);
    },
  },
  interrupted: {
    title: "Ctrl-C during the canary, then `--resume`",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      const belay = upgrade(lab, "api", hosts);
      await belay.logs(hosts[0], "phase accepted");
      belay.signal("SIGINT");
      const report = await belay.report();
      assert.ok(report.halted?.includes(`--resume ${report.run}`));
      await assertTrue(lab, report, hosts[0], "upgraded");
      await assertTrue(lab, report, hosts[1], "not-started");
      return `1 \`upgraded\` and 1 \`not-started\`, then ${await assertAllUpgraded(lab, belay.resume(), hosts)}`;
    },
  },
  canary: {
    title: "The canary fails, and the run is resumed",
    minions: [OLD, OLD],
    async run(lab, [first, second]) {
      crashingRelease({ lab, host: first });
      const belay = upgrade(lab, "api", [first, second], "--max-failures", "5");
      for (const start of [() => belay, () => belay.resume()]) {
        const report = await start().report();
        assert.ok(report.halted?.includes(`canary ${first.name}`));
        await assertTrue(lab, report, first, "rolled-back");
        await assertTrue(lab, report, second, "not-started");
      }
      return "`rolled-back`, and the rest `not-started`, both times";
    },
  },
  rivals: {
    title: "Two operators start on one host at once",
    minions: [OLD],
    async run(lab, [host]) {
      const reports = await all((["api", "admin"] as const).map((via) => upgrade(lab, via, [host]).report()));
      const [loser, winner] = reports.toSorted((a, b) => a.hosts[0].outcome.localeCompare(b.hosts[0].outcome));
      assert.equal(loser.hosts[0].outcome, "blocked");
      assert.ok(loser.hosts[0].reason?.includes(winner.run));
      await assertTrue(lab, winner, host, "upgraded");
      assert.equal(await installsOn(host), 1);
      return "`upgraded` for one, `blocked` for the other";
    },
  },
  hostile: {
    title: "A minion's id holds shell syntax and terminal escapes, over `ssh`",
    minions: [{ version: OLD, config: { id: ODD_ID } }],
    async run(lab, [host]) {
      const belay = new Belay(lab, "ssh", ["odd*", "--to", NEW, "--move-pin", "--yes"]);
      const { hosts } = await belay.report();
      assert.deepEqual(hosts, [{ id: ODD_ID, from: OLD, running: NEW, outcome: "upgraded", reason: null }]);
      assert.equal(await host.installed("salt-minion"), NEW);
      assert.ok(!belay.said.includes("\u001b"));
      for (const each of [lab.master, host]) assert.equal(await each.run("find / -xdev -name marker-of-odd-id"), "");
      return "`upgraded`";
    },
  },
  "dnf-slow": {
    title: "dnf: the install takes four minutes, with `--deadline 40`",
    minions: [],
    async run(lab) {
      const host = await addRpmHost(lab, "dnf-slow", "dnf", OLD, releaseRpms(NEW));
      try {
        await host.writeAll({ "/usr/local/bin/dnf": SLOW_DNF });
        const report = await upgrade(lab, "api", [host], "--deadline", "40").report();
        await assertTrue(lab, report, host, "upgraded");
        assert.ok(timeOf(host, "restarting") - timeOf(host, "installing") >= 240);
        return "`upgraded`";
      } finally {
        await lab.removeHost(host);
      }
    },
  },
  "master-restart": {
    title: "The master is down for 30 s during the canary, and restarts during the next wave",
    minions: [OLD, OLD],
    lab: {},
    async run(lab, hosts) {
      const belay = upgrade(lab, "api", hosts);
      await belay.logs(hosts[0], "phase installing");
      await lab.master.run("systemctl stop salt-master salt-api");
      await sleep(30_000);
      await lab.master.run("systemctl start salt-master salt-api");
      await belay.logs(hosts[1], "phase installing");
      await lab.master.run("systemctl restart salt-master");
      const result = await assertAllUpgraded(lab, belay, hosts);
      assert.match(belay.said, /Trying again/);
      return result;
    },
  },
  token: {
    title: "The salt-api token expires every 10 s",
    minions: [OLD],
    lab: { master: { masterConfig: { token_expire: 10 } } },
    run: (lab, hosts) => assertAllUpgraded(lab, upgrade(lab, "api", hosts), hosts),
  },
  ejected: ejected(false),
  "ejected-crash": ejected(true),
  ...each<Via>("master", ["local", "api"], includeMaster),
};

export const RUN_FAULTS = faultsOf(PLAYS);
