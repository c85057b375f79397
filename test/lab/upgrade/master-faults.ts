// Masters that differ from the plain one. Each target must still be accounted for, host by host.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Report } from "../../../upgrade/model/report.ts";
import type { Host } from "../host.ts";
import type { Release } from "../images/parts.ts";
import type { Lab } from "../lab.ts";
import { addMaster, addSyndic, keepJobsInPostgres, WITH_POSTGRES } from "../more-masters.ts";
import { until } from "../shell.ts";
import { Belay, logOf, NEW, OLD, upgrade, type Via } from "./belay.ts";
import { assertAllUpgraded, faultsOf, type Play } from "./play.ts";
import { all, assertTrue } from "./truth.ts";

const outcomesIn = ({ hosts }: Report) => Object.fromEntries(hosts.map(({ id, outcome }) => [id, outcome]));

const plan = (lab: Lab, via: Via, ...target: string[]) =>
  new Belay(lab, via, [...target, "--to", NEW, "--dry-run"]).report();

/** Holds a minion back for some seconds after the master has first asked it. */
async function withSlow(lab: Lab, slow: Host, begin: () => Belay[]) {
  const seen = lab.events().length;
  await slow.freeze();
  const runs = begin();
  const isAsked = () =>
    lab
      .events()
      .slice(seen)
      .some(({ data }) => data.fun === "grains.item");
  await runs[0].sees("the minions are asked", isAsked);
  await sleep(8000);
  slow.thaw();
  return all(runs.map((belay) => belay.report()));
}

/** Of three minions, one is slow and one is stopped. A fourth is outside the target. */
async function accountForAll(lab: Lab, version: Release, to: Release, config: Record<string, unknown> = {}) {
  const start = (via: Via, ...words: string[]) => new Belay(lab, via, [...words, "--to", to, "--move-pin", "--yes"]);
  const add = (name: string) =>
    lab.addHost(name, { version, config: { ...config, grains: { role: name.slice(0, 2) } } });
  const [quick, slow, stopped, other] = await all(["web1", "web2", "web3", "db1"].map(add));
  await stopped.run("systemctl stop salt-minion");
  const planned = { web1: "planned", web2: "planned", web3: "offline" };
  const plans = await withSlow(lab, slow, () => [
    start("local", "web*", "--dry-run"),
    start("api", "-G", "role:we", "--dry-run"),
    start("api", "-L", "web1,web2,web3", "--dry-run"),
  ]);
  for (const report of plans) assert.deepEqual([outcomesIn(report), report.incomplete], [planned, null]);
  const [report] = await withSlow(lab, slow, () => [start("api", "web*", "--canary", "0")]);
  assert.deepEqual(
    [outcomesIn(report), report.incomplete],
    [{ web1: "upgraded", web2: "upgraded", web3: "offline" }, null],
  );
  await all([quick, slow].map((host) => assertTrue(lab, report, host, "upgraded")));
  assert.deepEqual([stopped, other].map(logOf), ["", ""]);
  return "2 `upgraded` and 1 `offline`";
}

const uncached = (version: Release): Play => ({
  title: `A ${version} master has no grains cached, and of the minions in and outside a grain target, one each is stopped`,
  minions: [],
  lab: { master: { version, masterConfig: { nodegroups: { webs: "web* and G@role:*", named: "L@web1,web2" } } } },
  async run(lab) {
    const add = (name: string) =>
      lab.addHost(name, { version: OLD, config: { grains: { role: `the ${name.slice(0, -1)}` } } });
    const [, web2, , db2] = await all(["web1", "web2", "db1", "db2"].map(add));
    await all([web2, db2].map((host) => host.run("systemctl stop salt-minion")));
    const expect = async (via: Via, target: string[], outcomes: object, mayMatch?: string[]) => {
      const report = await new Belay(lab, via, [...target, "--to", OLD, "--dry-run"]).report();
      assert.deepEqual([outcomesIn(report), report.incomplete?.mayMatch], [outcomes, mayMatch], target.join(" "));
    };
    await expect("api", ["-G", "role:the web"], { web1: "current", web2: "offline" });
    await lab.operator.run("rm -rf /var/cache/salt/master/minions/* /var/cache/salt/master/grains/*");
    await all([
      expect("api", ["-G", "role:the web"], { web1: "current" }, ["db2", "web2"]),
      expect("local", ["-C", "not G@role:*db"], { web1: "current" }, ["db2", "web2"]),
      expect("api", ["-N", "webs"], { web1: "current" }, ["web2"]),
      expect("api", ["-N", "named"], { web1: "current", web2: "offline" }),
    ]);
    return "The stopped ones are named as `mayMatch`, and not as `offline`. The status is 1";
  },
});

export const MASTER_FAULTS = faultsOf({
  postgres: {
    title: "The job cache is in PostgreSQL, one minion is slow, and one is stopped",
    minions: [],
    lab: WITH_POSTGRES,
    async run(lab) {
      await keepJobsInPostgres(lab);
      const result = await accountForAll(lab, OLD, NEW);
      const query = "SELECT count(*) > 0 FROM salt_returns WHERE fun = 'cmd.run_all'";
      assert.equal(await lab.master.run(["runuser", "-u", "salt", "--", "psql", "-Atc", query], { cwd: "/" }), "t");
      return result;
    },
  },
  syndic: {
    title:
      "Minions go from 3006.24 to 3006.25 behind a syndic, one is slow, and one is stopped. Then the syndic is stopped",
    minions: [],
    lab: { master: { masterConfig: { order_masters: true } } },
    async run(lab) {
      const syndic = await addSyndic(lab, "syndic");
      const result = await accountForAll(lab, "3006.24", OLD, { master: "syndic" });
      await lab.addHost("web9");
      const alone = await plan(lab, "api", "web9*");
      assert.deepEqual([outcomesIn(alone), alone.incomplete], [{ web9: "current" }, null]);
      await syndic.run("systemctl stop salt-syndic");
      const cutOff = await plan(lab, "api", "web*");
      assert.deepEqual(outcomesIn(cutOff), { web9: "current" });
      assert.match(cutOff.incomplete?.reason ?? "", /behind the syndic syndic/);
      return `${result}. Then the report is \`incomplete\`, and names the syndic`;
    },
  },
  "two-masters": {
    title: "Minions have two masters: both at once, this one first, or this one because their first was down",
    minions: [],
    lab: {},
    async run(lab) {
      const second = await addMaster(lab, "second");
      await second.run("systemctl stop salt-master");
      for (const key of ["/etc/salt/pki/master/master.pem", "/etc/salt/pki/master/master.pub"])
        await second.run(["tee", key], { input: await lab.master.read(key) });
      const failover = {
        master_type: "failover",
        master_alive_interval: 30,
        retry_dns: 0,
        auth_timeout: 5,
        auth_tries: 1,
      };
      const add = (name: string, config: Record<string, unknown>) => lab.addHost(name, { version: OLD, config });
      const strayed = await add("strayed", { master: ["second", "salt"], ...failover });
      await second.run("systemctl start salt-master");
      const others = await all([
        add("both", { master: ["salt", "second"] }),
        add("home", { master: ["salt", "second"], ...failover }),
      ]);
      const report = await upgrade(lab, "api", [...others, strayed], "--canary", "0").report();
      await all(others.map((host) => assertTrue(lab, report, host, "upgraded")));
      const { reason } = await assertTrue(lab, report, strayed, "blocked");
      assert.match(reason ?? "", /failed over to salt, and a restart takes it back to second/);
      // The reason for the block: this is what an upgrade would have done to it.
      await strayed.run("systemctl restart salt-minion");
      await until("it is with its first master", () => second.succeeds("salt strayed test.ping | grep True"));
      assert.equal(await lab.answers("strayed", 0), false);
      return "The first two are `upgraded`. The third is `blocked`, since a restart takes it to the other master";
    },
  },
  "uncached-3006": uncached(OLD),
  "uncached-3008": uncached(NEW),
  "busy-master": {
    title:
      "The master takes no call for 70 s just as Belay starts, over `local` and `api`. Then it is stopped for good",
    minions: [OLD, OLD],
    lab: {},
    async run(lab, hosts) {
      await lab.master.run("systemctl kill --signal=STOP salt-master");
      const runs = (["local", "api"] as const).map((via, index) => upgrade(lab, via, [hosts[index]]));
      await all([sleep(70_000), ...runs.map((belay) => belay.says("The master is slow to answer"))]);
      await lab.master.run("systemctl kill --signal=CONT salt-master");
      await all(runs.map((belay, index) => assertAllUpgraded(lab, belay, [hosts[index]])));
      await lab.master.run("systemctl stop salt-master");
      const refusals = (["local", "api", "ssh"] as const).map((via) => upgrade(lab, via, hosts).refusal());
      for (const sentence of await all(refusals)) assert.match(sentence, /check that salt-master is running\.$/);
      return "2 `upgraded`. Then status 2, and the master is named as the cause";
    },
  },
});
