import assert from "node:assert/strict";
import { badRelease, simpleDeb } from "../../images/debs.ts";
import { releaseDebs } from "../../images/parts.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { settle } from "./activity.ts";
import { applyByHand, bootMinion } from "./minion.ts";
import { changed, describe, expectLostJob, expectOf, expectSafe, failures, type Outcome } from "./outcome.ts";
import { CONFIG, FINISH, LATER_WORK, NEWER, OLDER, SERIES, type Series, sls } from "./states.ts";

const RULE = "salt/upgrade-in-run";

const pinned = (version: string, more = "") => `
  salt-packages:
    pkg.installed:
      - pkgs:
        - salt-common: "${version}"
        - salt-minion: "${version}"
        ${more}`;

const boot = (trial: Trial, { previous, version }: Series) =>
  bootMinion(trial, previous, { offers: [previous, version], deadlocks: true });

/** A tree that loses its job as written, and upgrades the minion once fixed. */
function upgrade(series: Series, name: string, main: string): Scenario {
  const { previous, version } = series;
  return {
    rule: RULE,
    name,
    version: `${previous} to ${version}`,
    files: { "main.sls": main },
    bad: async (trial) => expectLostJob(await (await boot(trial, series)).apply()),
    async fixed(trial) {
      const minion = await boot(trial, series);
      const seen = expectSafe(await minion.apply(), { version });
      await minion.expectNothingMore();
      return `${seen} A second run changed nothing.`;
    },
  };
}

function withAnotherPackage(series: Series): Scenario {
  const useTool = `
    use-tool:
      cmd.run:
        - name: lab-tool
        - creates: /srv/tool-used`;
  const main = sls(pinned(series.version, "- lab-tool"), useTool, LATER_WORK);
  const plain = upgrade(series, "`pkg.installed` with a version, beside another package", main);
  const offerTool = ({ lab }: Trial) =>
    lab.publish([simpleDeb("lab-tool", "1.0", { "usr/bin/lab-tool": "#!/bin/sh\ntouch /srv/tool-used\n" })]);
  return {
    ...plain,
    quick: series === NEWER,
    bad(trial) {
      offerTool(trial);
      return plain.bad(trial);
    },
    async fixed(trial) {
      offerTool(trial);
      return `${await plain.fixed(trial)} The other package was there for the next state.`;
    },
  };
}

function withWatchingService(series: Series): Scenario {
  const service = `
    minion-service:
      service.running:
        - name: salt-minion
        - watch:
          - pkg: salt-packages
          - file: minion-config`;
  const main = sls(pinned(series.version), CONFIG, service, LATER_WORK);
  return {
    ...upgrade(series, "the service watches both the package and the config", main),
    async fixed(trial) {
      const minion = await boot(trial, series);
      const seen = expectSafe(await minion.apply(), { version: series.version });
      await minion.host.run("rm /etc/salt/minion.d/keepalive.conf");
      expectSafe(await minion.apply());
      return `${seen} A later change of config alone restarted the minion.`;
    },
  };
}

function failingUpgrade(series: Series): Scenario {
  const { previous, version } = series;
  const refuse = "printf '#!/bin/sh\\nexit 1\\n' >DEBIAN/preinst";
  const bootWithBadRelease = async (trial: Trial) => {
    const minion = await boot(trial, series);
    minion.host.apt.publish(badRelease(version, { "salt-common": refuse, "salt-minion": refuse }));
    await minion.host.run("apt-get update -qq");
    return minion;
  };
  return {
    ...upgrade(series, "the new packages fail to install", sls(pinned(version), FINISH)),
    async bad(trial) {
      const outcome = await (await bootWithBadRelease(trial)).apply();
      expectOf(outcome, !outcome.states || failures(outcome.states).length > 0, "the run does not succeed");
      return describe(outcome);
    },
    async fixed(trial) {
      const minion = await bootWithBadRelease(trial);
      const first = await minion.apply();
      expectOf(first, first.states && first.finished && first.version === previous, "the first run returns");
      const next = await minion.apply();
      expectOf(
        next,
        /Attempt 1 .* has ended/.test(failures(next.states)[0]?.comment ?? ""),
        "the next run reports the failure",
      );
      expectOf(next, next.version === previous && next.dpkgIsWhole, "the minion is whole on its old version");
      return `The job returned, and the minion stayed whole on ${previous}. The next run reported the failed upgrade.`;
    },
  };
}

/** The fix's first run succeeds, since the release shows its fault only once it is installed. */
function crashingRelease(series: Series): Scenario {
  const { previous, version } = series;
  const crash =
    "rm -f usr/bin/salt-minion; printf '#!/bin/sh\\nexit 1\\n' >usr/bin/salt-minion; chmod 755 usr/bin/salt-minion";
  const bootWithBadRelease = async (trial: Trial) => {
    const minion = await boot(trial, series);
    minion.host.apt.publish(badRelease(version, { "salt-minion": crash }));
    await minion.host.run("apt-get update -qq");
    return minion;
  };
  return {
    ...upgrade(series, "the new release crashes at start", sls(LATEST, FINISH)),
    async bad(trial) {
      const outcome = await (await bootWithBadRelease(trial)).apply({ patience: 20 });
      expectOf(outcome, outcome.version === undefined, "the minion stays down");
      return describe(outcome);
    },
    async fixed(trial) {
      const minion = await bootWithBadRelease(trial);
      const first = await minion.apply();
      expectOf(
        first,
        first.states && first.finished && first.version === previous,
        "the minion is back on its old version",
      );
      assert.equal(await minion.host.installed("salt-minion"), previous);
      expectFailureInRun(await minion.apply(), /has ended as rolled-back/);
      return `The job returned, and the guard put ${previous} back. The next run failed with the reason, and did not try again.`;
    },
  };
}

/** One state fails and says why, the others run, and the minion is left alone. */
function expectFailureInRun(outcome: Outcome, reason: RegExp) {
  const [failure, ...others] = failures(outcome.states);
  expectOf(outcome, reason.test(failure?.comment ?? "") && others.length === 0, `one state fails with ${reason}`);
  expectOf(outcome, outcome.finished && outcome.restarts === 0, "the run ends, and nothing restarts");
  expectOf(outcome, outcome.version === outcome.versionBefore && outcome.dpkgIsWhole, "the minion stays as it was");
}

const fromPillar = (fallback: string) =>
  sls(`{% set version = pillar.get("salt_version", "${fallback}") %}`, pinned("{{ version }}"), FINISH);

function missingVersion(series: Series): Scenario {
  const { previous, version } = series;
  const bootWithout = (trial: Trial) => bootMinion(trial, previous, { offers: [previous] });
  return {
    ...upgrade(series, "pillar names a version that the mirror lacks", fromPillar(version)),
    async bad(trial) {
      expectFailureInRun(await (await bootWithout(trial)).apply(), /./);
      return "No harm until the version is there: the state failed, and nothing restarted.";
    },
    async fixed(trial) {
      const minion = await bootWithout(trial);
      expectFailureInRun(await minion.apply(), /does not offer salt-minion/);
      minion.host.apt.publish(Object.values(releaseDebs(version)));
      expectSafe(await minion.apply(), { version });
      return `The state failed in the run, and nothing restarted. Once the mirror had ${version}, the next run upgraded to it.`;
    },
  };
}

function olderVersion({ previous, version }: Series): Scenario {
  const bootNewer = (trial: Trial) => bootMinion(trial, version, { offers: [previous, version], deadlocks: true });
  return {
    rule: RULE,
    name: "the state names an older version",
    version: `${version} to ${previous}`,
    files: { "main.sls": fromPillar(previous) },
    bad: async (trial) => expectLostJob(await (await bootNewer(trial)).apply()),
    async fixed(trial) {
      expectFailureInRun(await (await bootNewer(trial)).apply(), /allow_downgrade/);
      return "The state failed and named the setting that allows a downgrade. Nothing restarted.";
    },
  };
}

function heldPackages(series: Series): Scenario {
  const bootHeld = async (trial: Trial) => {
    const minion = await boot(trial, series);
    await minion.host.run("apt-mark hold salt-common salt-minion");
    return minion;
  };
  return {
    ...upgrade(series, "Salt's packages are held", sls(pinned(series.version), FINISH)),
    bad: async (trial) => expectLostJob(await (await bootHeld(trial)).apply()),
    async fixed(trial) {
      const minion = await bootHeld(trial);
      const seen = expectSafe(await minion.apply(), series);
      assert.match(await minion.host.run("apt-mark showhold"), /^salt-common\nsalt-minion\b/);
      return `${seen} Both packages are held again.`;
    },
  };
}

function missingMinion({ version }: Series): Scenario {
  const install = async (trial: Trial) => {
    const host = await trial.addHost({ role: "bare", offers: [version] });
    await host.write("/etc/salt/minion.d/lab.conf", `id: ${trial.name}\nenable_fqdns_grains: false\n`);
    await host.run("apt-get install -y salt-common");
    const states = await applyByHand(host, trial);
    assert.deepEqual([failures(states), await settle(host)], [[], []]);
    assert.ok(changed(states).length > 0);
    assert.equal(await host.installed("salt-minion"), version);
    return "`salt-call` installed the minion.";
  };
  return {
    rule: RULE,
    name: "the host has no minion yet",
    version,
    files: { "main.sls": sls(pinned(version)) },
    bad: install,
    fixed: install,
  };
}

const aptGet = (version: string, wrap = (command: string) => command) => `
  upgrade-minion:
    cmd.run:
      - name: ${wrap(`apt-get install -y salt-common=${version} salt-minion=${version}`)}
      - order: last
      - unless: salt-call --version | grep -qF ${version}`;

function behindNohup(series: Series): Scenario {
  const main = sls(
    aptGet(series.version, (command) => `nohup sh -c 'sleep 5; ${command}' >/dev/null 2>&1 &`),
    FINISH,
  );
  return {
    ...upgrade(series, "`nohup apt-get … &` as the last state", main),
    rule: "salt/detach-inside-unit",
    async bad(trial) {
      const outcome = await (await boot(trial, series)).apply();
      if (series.killMode === "process") {
        expectSafe(outcome, series);
        return "No harm: `KillMode=process` spares the upgrade.";
      }
      expectOf(outcome, !outcome.dpkgIsWhole, "dpkg is left half done");
      return describe(outcome);
    },
  };
}

function systemUpgrade(series: Series): Scenario {
  const patch = async (trial: Trial) => {
    const minion = await boot(trial, series);
    minion.host.apt.publish(["1.0", "1.1"].map((version) => simpleDeb("lab-patched", version)));
    await minion.host.run("apt-get update -qq && apt-get install -y lab-patched=1.0");
    return { outcome: await minion.apply(), patched: await minion.host.installed("lab-patched") };
  };
  const main = sls("patch-everything:\n  pkg.uptodate:\n    - refresh: True", LATER_WORK);
  return {
    ...upgrade(series, "`pkg.uptodate` with nothing held", main),
    rule: "salt/system-upgrade",
    bad: async (trial) => expectLostJob((await patch(trial)).outcome),
    async fixed(trial) {
      const { outcome, patched } = await patch(trial);
      const seen = expectSafe(outcome, { restarts: 0 });
      assert.equal(patched, "1.1");
      return `${seen} Other packages were upgraded.`;
    },
  };
}

const LATEST = `
  salt-minion:
    pkg.latest:
      - refresh: True`;

export const scenarios: Scenario[] = [
  ...[withAnotherPackage, behindNohup, systemUpgrade].flatMap((make) => SERIES.map(make)),
  upgrade(OLDER, "`pkg.latest`", sls(LATEST, LATER_WORK)),
  upgrade(NEWER, "`apt-get` in the foreground, as the last state", sls(aptGet(NEWER.version), FINISH)),
  withWatchingService(NEWER),
  failingUpgrade(OLDER),
  crashingRelease(NEWER),
  missingVersion(NEWER),
  olderVersion(OLDER),
  heldPackages(OLDER),
  upgrade(NEWER, "`version: latest` from pillar", fromPillar("latest")),
  missingMinion(NEWER),
];
