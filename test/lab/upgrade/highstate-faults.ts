// Upgrades of hosts that have a highstate and a schedule.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host.ts";
import { badRelease, SALT_MODULES } from "../images/debs.ts";
import type { LabOptions } from "../lab.ts";
import { until } from "../shell.ts";
import { type Belay, logOf, NEW, OLD, timeOf, upgrade } from "./belay.ts";
import { GUIDE } from "./guide.ts";
import { faultsOf, type Play } from "./play.ts";
import { assertTrue } from "./truth.ts";

const TICKS = "/var/log/ticks";
const TICK = `tick: {cmd.run: [name: date +%s >>${TICKS}]}\n`;
const EVERY_FEW_SECONDS = { apply: { function: "state.apply", seconds: 8 } };

/** A master of its own, since a top file would reach the hosts of other faults. */
const serving = (site: string): LabOptions => ({
  master: { files: { "/srv/salt/top.sls": "base: {'*': [site]}\n", "/srv/salt/site.sls": site } },
});

const ticksOf = async (host: Host) => ((await host.read(TICKS)) ?? "").split("\n").filter(Boolean).map(Number);

/** No scheduled run between the install and the verdict, runs after it, and no trace of the hold in its settings. */
async function assertHeldAndBack(host: Host, verdict: string) {
  const [from, to] = [timeOf(host, "installing"), timeOf(host, verdict)];
  await until("its schedule runs again", async () => (await ticksOf(host)).some((time) => time > to), { timeout: 180 });
  const released = Date.parse(/\[belay (\S+)\] Its schedule is let go/.exec(logOf(host))?.[1] ?? "") / 1000;
  assert.ok(released > from, logOf(host));
  assert.deepEqual(
    (await ticksOf(host)).filter((time) => time > from && time < released),
    [],
  );
  // This has the daemon save what it holds in memory.
  await host.run("salt-call --local schedule.save");
  assert.equal(
    (await host.attempt("grep -r -e '^  enabled' -e '{enabled' /etc/salt/minion.d; ls /etc/salt/minion.d | grep belay"))
      .stdout,
    "",
  );
}

/** An upgrade under a highstate that is scheduled every few seconds. */
function scheduled(
  title: string,
  outcome: "upgraded" | "rolled-back",
  during?: (host: Host, belay: Belay) => Promise<unknown>,
  ...flags: string[]
): Play {
  return {
    title,
    minions: [{ version: OLD, config: { schedule: EVERY_FEW_SECONDS, startup_states: "highstate" } }],
    lab: serving(TICK),
    async run(lab, [host]) {
      await until("its schedule runs", async () => (await ticksOf(host)).length > 0);
      const belay = upgrade(lab, "api", [host], ...flags);
      await during?.(host, belay);
      await assertTrue(lab, await belay.report(), host, outcome);
      await assertHeldAndBack(host, outcome);
      return `\`${outcome}\`. No scheduled run came between the install and the verdict, and they went on after it`;
    },
  };
}

const UNTIL_TOLD = "touch /run/verifying; until [ -e /var/lib/go-on ]; do sleep 1; done";
const isVerifying = (host: Host, belay: Belay) =>
  belay.sees("it verifies", () => host.succeeds("test -e /run/verifying"));

const PLAYS: Record<string, Play> = {
  schedule: scheduled("Its highstate is scheduled every 8 s, and runs at each start", "upgraded"),
  "schedule-killed": scheduled(
    "The same, and the worker and the guard are killed before the verdict",
    "upgraded",
    async (host, belay) => {
      await isVerifying(host, belay);
      await host.run("systemctl kill --signal=KILL 'belay-*'; touch /var/lib/go-on");
    },
    ...["--verify", UNTIL_TOLD],
  ),
  "schedule-power": scheduled(
    "The same, and the host loses power during the install",
    "rolled-back",
    async (host, belay) => {
      await belay.logs(host, "Unpacking salt-common");
      await sleep(1500);
      await host.cutPower();
      await host.boot();
    },
  ),
  meddler: {
    title: "A job from the master installs the old version again before the verdict",
    minions: [OLD],
    async run(lab, [host]) {
      const belay = upgrade(lab, "api", [host], "--verify", UNTIL_TOLD);
      await isVerifying(host, belay);
      const packages = `pkgs=[{salt-minion: '${OLD}'}, {salt-common: '${OLD}'}]`;
      await lab.operator.run(["salt", "--async", host.name, "state.single", "pkg.installed", "salt", packages]);
      await belay.sees("the host has its verdict", () => host.succeeds("test -L /var/lib/belay-upgrade/verdict"));
      await host.run("touch /var/lib/go-on");
      const { reason } = await assertTrue(lab, await belay.report(), host, "rolled-back");
      assert.match(
        reason ?? "",
        /^Something else changed salt-\w+ to 3006.25 during the upgrade: the Salt job \d+ \(state.single, sent by \w+\)\.$/,
      );
      return `\`rolled-back\`: ${reason?.replace(/\d{20}/, "JID")}`;
    },
  },
  unloadable: {
    title: "The new release lacks a state module that the highstate uses, which no catalog says",
    minions: [OLD],
    lab: serving("gateway: {host.present: [ip: 192.0.2.1]}\n"),
    async run(lab, [host]) {
      host.apt.publish(
        badRelease(NEW, {
          "salt-common": `rm ${SALT_MODULES}/states/host.py ${SALT_MODULES}/states/__pycache__/host.*`,
        }),
      );
      const { reason } = await assertTrue(lab, await upgrade(lab, "api", [host]).report(), host, "rolled-back");
      assert.match(reason ?? "", /no longer loads on 3008.4: host.present \(the state "gateway" in site\)\.$/);
      await assertTrue(lab, await upgrade(lab, "api", [host], "--allow-broken-highstate").report(), host, "upgraded");
      return `\`rolled-back\`: ${reason} With \`--allow-broken-highstate\`, \`upgraded\``;
    },
  },
};

export const HIGHSTATE_FAULTS = { ...faultsOf(PLAYS), guide: GUIDE };
