import assert from "node:assert/strict";
import { addRpmHost } from "../platforms/rpm-host.ts";
import { until } from "../shell.ts";
import { act, logOf, NEW, OLD, ONE_WAVE, timeOf, type Via } from "./belay.ts";
import { hookLog } from "./hook-log.ts";
import { each, faultsOf, type Play } from "./play.ts";
import { TRAPS } from "./restart-faults.ts";
import { all } from "./truth.ts";
import { type Trace, witness } from "./witness.ts";

export const REBOOTED: (keyof Trace)[] = ["boot", "daemon"];

/** Takes the order to reboot, and then only restarts the minion: a new daemon answers, on the old boot. */
const CANCELLING_SYSTEMCTL = `#!/bin/sh
[ "$1" != reboot ] || exec /usr/bin/systemctl restart --no-block salt-minion
exec /usr/bin/systemctl "$@"
`;

const HOLD_DPKG = `exec 3>/var/lib/dpkg/lock-frontend; until [ -e /run/go ]; do sleep 0.2; done; date +%s >/var/tmp/ended`;

const ifNeeded = (via: Via): Play => ({
  title: `\`--if-needed\`, where one of two systems asks for a reboot, over \`${via}\``,
  minions: [OLD, NEW],
  async run(lab, hosts) {
    await hosts[0].write("/run/reboot-required", "");
    const judge = await witness(lab, hosts);
    const report = await act(lab, via, "reboot", hosts, "--if-needed").report();
    await judge(report, hosts[0], "rebooted", REBOOTED);
    await judge(report, hosts[1], "current", [], /asks for no reboot/);
    return "`rebooted` and `current`";
  },
});

const PLAYS: Record<string, Play> = {
  "reboot-waves": {
    title: "Six hosts reboot with `--batch 2`, `--before` and `--after`",
    minions: [OLD, NEW, OLD, NEW, "3006.24", "3008.3"],
    async run(lab, hosts) {
      const [judge, hooks] = [await witness(lab, hosts), hookLog(lab, hosts)];
      const belay = act(lab, "api", "reboot", hosts, "--batch", "2", ...hooks.flags);
      const report = await belay.report();
      assert.match(belay.said, /A reboot can't be undone/);
      await all(hosts.map((host) => judge(report, host, "rebooted", REBOOTED)));
      for (const host of hosts) {
        assert.equal(hooks.of(host), "before, after rebooted");
        assert.ok(hooks.timeOf(host, "before") <= timeOf(host, "accepted"));
        assert.ok(hooks.timeOf(host, "after") >= timeOf(host, "rebooted"));
      }
      assert.equal(hooks.mostOut(), 2);
      return "6 `rebooted`, each between its two hooks, and never more than 2 out";
    },
  },
  ...each<Via>("reboot-needed", ["local", "ssh"], ifNeeded),
  "reboot-needed-dnf": {
    title: "`--if-needed` with dnf, where `needs-restarting`",
    minions: [],
    async run(lab) {
      const host = await addRpmHost(lab, "reboot-needed-dnf", "dnf", OLD, []);
      try {
        const judge = await witness(lab, [host]);
        const plan = () => act(lab, "api", "reboot", [host], "--if-needed").report();
        const idle = await judge(await plan(), host, "current", [], /asks for no reboot/);
        await host.run("rm /usr/lib/python3/dist-packages/dnf-plugins/needs_restarting.py");
        return [
          { fault: "asks for none", ...idle },
          { fault: "is missing", ...(await judge(await plan(), host, "blocked", [], /no needs-restarting/)) },
        ];
      } finally {
        await lab.removeHost(host);
      }
    },
  },
  "reboot-cancelled": {
    title: "The reboot",
    minions: [OLD, NEW, OLD],
    async run(lab, hosts) {
      await hosts[0].writeAll({ "/usr/local/bin/systemctl": CANCELLING_SYSTEMCTL });
      await hosts[1].run("systemctl mask reboot.target");
      const judge = await witness(lab, hosts);
      const report = await act(
        lab,
        "api",
        "reboot",
        hosts,
        ...ONE_WAVE,
        "--deadline",
        "60",
        "--verify",
        "echo nginx failed; false",
      ).report();
      return [
        {
          fault: "is cancelled, and the minion restarts",
          ...(await judge(report, hosts[0], "failed", ["daemon"], /did not reboot within 60 s/)),
        },
        {
          fault: "is refused by systemd",
          ...(await judge(report, hosts[1], "failed", [], /refused to reboot\. \w/)),
        },
        {
          fault: "works, and `--verify` fails",
          ...(await judge(report, hosts[2], "failed", REBOOTED, /can't be undone.*nginx failed/)),
        },
      ];
    },
  },
  "reboot-blocked": {
    title: "A reboot of a host that",
    minions: [OLD, NEW],
    lab: { master: { role: "master+minion" } },
    async run(lab, [disabled, broken]) {
      await disabled.run("systemctl disable salt-minion");
      await broken.run(TRAPS[0].setup);
      const hosts = [disabled, broken, lab.master];
      const judge = await witness(lab, hosts);
      const report = await act(lab, "api", "reboot", hosts).report();
      return [
        {
          fault: "has its minion disabled",
          ...(await judge(report, disabled, "blocked", [], /would not start at boot/)),
        },
        { fault: "has broken YAML in its settings", ...(await judge(report, broken, "blocked", [], TRAPS[0].reason)) },
        { fault: "holds the master", ...(await judge(report, lab.master, "blocked", [], /holds salt-master/)) },
      ];
    },
  },
  "reboot-waits": {
    title: "The reboot is ordered while",
    minions: [OLD, NEW, OLD],
    async run(lab, hosts) {
      const judge = await witness(lab, hosts);
      const [running, installing, inhibited] = hosts;
      const long = "touch /run/begun; until [ -e /run/go ]; do sleep 0.2; done; date +%s >/var/tmp/ended";
      await lab.operator.run(["salt", "--async", running.name, "state.single", "cmd.run", long]);
      await installing.write("/root/hold", HOLD_DPKG);
      await installing.run("systemd-run sh /root/hold");
      await inhibited.run([
        "systemd-run",
        "systemd-inhibit",
        "--what=shutdown:sleep",
        "--who=backup",
        "sh",
        "-c",
        long,
      ]);
      await until("the lock is held", () => inhibited.succeeds("test -e /run/begun"));
      await until("the run has begun", () => running.succeeds("test -e /run/begun"));
      const belay = act(lab, "api", "reboot", hosts, ...ONE_WAVE);
      await belay.logs(running, "phase waiting A configuration run");
      await belay.logs(installing, "phase waiting The package database was locked");
      await belay.logs(inhibited, "phase waiting backup kept the system from shutting down.");
      await all(hosts.map((host) => host.run("touch /run/go")));
      const report = await belay.report();
      return all(
        hosts.map(async (host, index) => {
          await judge(report, host, "rebooted", REBOOTED);
          assert.ok(Number(await host.read("/var/tmp/ended")) <= timeOf(host, "rebooting"));
          return {
            fault: ["a state run is going", "dpkg's lock is held", "a program inhibits shutdowns"][index],
            result: "`rebooted`, after that",
          };
        }),
      );
    },
  },
  "reboot-killed": {
    title: "Belay is killed during a reboot, with `--after` still owed",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      const [judge, hooks] = [await witness(lab, hosts), hookLog(lab, hosts)];
      const belay = act(lab, "api", "reboot", hosts, ...hooks.flags);
      await belay.logs(hosts[0], "phase rebooting");
      await belay.kill();
      const told = JSON.parse(await lab.outside.run(["belay", "runs", belay.run, "--format", "json"]));
      assert.deepEqual([told.state, told.afterOwed.map(({ id }) => id)], ["interrupted", [hosts[0].name]]);
      assert.deepEqual(hosts.map(hooks.of), ["before", ""]);
      const report = await belay.resume().report();
      await all(hosts.map((host) => judge(report, host, "rebooted", REBOOTED)));
      for (const host of hosts) {
        assert.equal(hooks.of(host), "before, after rebooted");
        assert.equal(logOf(host).match(/phase rebooting/g)?.length, 1);
      }
      assert.equal(hooks.mostOut(), 1);
      return "`belay runs` shows the debt. `--resume` pays it, and both are `rebooted` once";
    },
  },
  "reboot-lost": {
    title: "The canary comes up with no network, which is mended later",
    minions: [OLD, OLD],
    async run(lab, hosts) {
      const [judge, hooks] = [await witness(lab, hosts), hookLog(lab, hosts)];
      const belay = act(lab, "api", "reboot", hosts, ...hooks.flags, "--deadline", "40", "--max-failures", "100%");
      await belay.logs(hosts[0], "phase rebooting");
      await hosts[0].dropNetwork();
      const report = await belay.report();
      assert.match(report.halted ?? "", /The canary \S+ failed \(lost\)/);
      assert.deepEqual(
        report.afterOwed.map(({ id }) => id),
        [hosts[0].name],
      );
      await judge(report, hosts[1], "not-started", []);
      await hosts[0].restoreNetwork();
      assert.ok(await lab.answers(hosts[0].name, 300));
      await judge(await belay.resume().report(), hosts[0], "failed", REBOOTED, /It rebooted.*did not reach its server/);
      assert.deepEqual(hosts.map(hooks.of), ["before, after failed", ""]);
      return "`lost` and kept out of service, and the rest `not-started`. `--resume` then finds it `failed`, and runs `--after`";
    },
  },
};

export const REBOOT_FAULTS = faultsOf(PLAYS);
