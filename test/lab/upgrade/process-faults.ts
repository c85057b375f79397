// What fits runs into a change process: the window, a retry, and a later rollback.
import assert from "node:assert/strict";
import { localTime } from "../../../upgrade/base/time.ts";
import { addRpmHost } from "../platforms/rpm-host.ts";
import { releaseRpms } from "../platforms/rpms.ts";
import { act, Belay, logOf, NEW, OLD, timeOf, upgrade } from "./belay.ts";
import { crashingRelease } from "./host-faults.ts";
import { pinsOf } from "./pins.ts";
import { assertAllUpgraded, faultsOf, type Play } from "./play.ts";
import { all, assertHolds, assertTrue } from "./truth.ts";
import { witness } from "./witness.ts";

const PLAYS: Record<string, Play> = {
  window: {
    title: "A window opens late and has room for only the canary, and one host is down. Then `--retry`",
    minions: [OLD, NEW, OLD],
    async run(lab, hosts) {
      const [canary, second, down] = hosts;
      const judge = await witness(lab, hosts);
      await down.run("systemctl stop salt-minion");
      const opens = Math.ceil(Date.now() / 1000) + 60;
      const window = ["--not-before", localTime(opens * 1000), "--not-after", localTime((opens + 115) * 1000)];
      const belay = act(lab, "api", "restart", hosts, ...window, "--deadline", "100", "--pause", "10");
      const report = await belay.report();
      assert.match(report.halted ?? "", new RegExp(`^The window ends at .* belay restart --retry ${report.run}$`));
      assert.ok(timeOf(canary, "accepted") >= opens);
      await judge(report, canary, "restarted", ["daemon"]);
      await judge(report, second, "not-started", []);
      assert.equal(report.hosts[2].outcome, "offline");

      const retry = (...more: string[]) => new Belay(lab, "api", ["restart", "--retry", report.run, "--yes", ...more]);
      const partly = retry("--allow-offline");
      assert.deepEqual(
        (await partly.report()).hosts.map(({ outcome }) => outcome),
        ["restarted", "offline"],
      );
      assert.equal((await partly.result).status, 0);
      await down.run("systemctl start salt-minion");
      assert.ok(await lab.answers(down.name));
      const last = await retry().report();
      assert.deepEqual([last.hosts.length, last.options], [1, { deadline: 100, pause: 10 }]);
      await judge(last, down, "restarted", ["daemon"]);
      for (const host of hosts) assert.equal(logOf(host).match(/phase restarting/g)?.length, 1);
      return "`restarted`, `not-started` and `offline`. Retries restart the other two, each once";
    },
  },
  rollback: {
    title:
      "`belay rollback` of a fleet that came from 3006.24, 3006.25 (apt and dnf) and 3008.3, with three kinds of pin",
    minions: ["3006.24", { version: OLD, pin: OLD }, "3008.3"],
    async run(lab, debs) {
      const rpm = await addRpmHost(lab, "rollback-4", "dnf", OLD, releaseRpms(NEW));
      try {
        const hosts = [...debs, rpm];
        const pins = await all(hosts.map(pinsOf));
        const upgraded = await upgrade(lab, "api", hosts, "--canary", "0").report();
        await all(hosts.map((host) => assertTrue(lab, upgraded, host, "upgraded")));
        assert.notDeepEqual(await all(hosts.map(pinsOf)), pins);
        const belay = new Belay(lab, "api", ["rollback", upgraded.run, "--yes"]);
        const report = await belay.report();
        const earlier = ["3006.24", OLD, "3008.3", OLD];
        assert.deepEqual(
          report.hosts.map(({ from, running, outcome }) => [from, running, outcome]),
          earlier.map((version) => [NEW, version, "upgraded"]),
          belay.said,
        );
        await all(hosts.map((host, index) => assertHolds(lab, host, earlier[index], logOf(host))));
        assert.deepEqual(await all(hosts.map(pinsOf)), pins);
        assert.doesNotMatch(belay.said, /Warning/);
        const again = await new Belay(lab, "api", ["rollback", upgraded.run, "--yes"]).report();
        assert.deepEqual(new Set(again.hosts.map(({ outcome }) => outcome)), new Set(["current"]));
        return "Each is back on its own version, with its pin as it was. A second rollback finds all `current`";
      } finally {
        await lab.removeHost(rpm);
      }
    },
  },
  "rollback-crash": {
    title: "`belay rollback`, where the earlier release now crashes at start",
    minions: [OLD],
    async run(lab, [host]) {
      const belay = upgrade(lab, "api", [host]);
      await assertAllUpgraded(lab, belay, [host]);
      const pins = await pinsOf(host);
      crashingRelease({ lab, host }, OLD);
      const report = await new Belay(lab, "api", ["rollback", belay.run, "--yes"]).report();
      assert.equal((await assertTrue(lab, report, host, "rolled-back")).running, NEW);
      assert.equal(await pinsOf(host), pins);
      return "`rolled-back` to the new version, with its pin";
    },
  },
};

export const PROCESS_FAULTS = faultsOf(PLAYS);
