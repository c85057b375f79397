import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { simpleDeb } from "../../images/debs.ts";
import type { Release } from "../../images/parts.ts";
import { SANDBOX_ADDRESS } from "../../sandbox/sandbox.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { applyByHand, bootMinion } from "./minion.ts";
import { expectOf, expectSafe, failures } from "./outcome.ts";
import { FINISH, FINISHED, SERIES, type Series, sls, upgradeAfterJob } from "./states.ts";

function versionAsText({ version }: Series): Scenario {
  // As text, "3006.25" is below "3006.9", and "3008.4" is above "3008.10".
  const comparison = version.startsWith("3006") ? "> '3006.9'" : "< '3008.10'";
  const reached = async (trial: Trial) => (await (await bootMinion(trial, version)).apply()).finished;
  return {
    rule: "salt/version-as-text",
    name: `\`saltversion ${comparison}\``,
    version,
    files: {
      "main.sls": sls("always:\n  test.nop", `{% if grains['saltversion'] ${comparison} %}`, FINISH, "{% endif %}"),
    },
    async bad(trial) {
      assert.equal(await reached(trial), false);
      return "The condition was false, and its states were skipped.";
    },
    async fixed(trial) {
      assert.equal(await reached(trial), true);
      return "The condition was true, and its states ran.";
    },
  };
}

function versionAsNumber({ version }: Series): Scenario {
  const installs = (expected: string) => async (trial: Trial) => {
    const minion = await bootMinion(trial, version);
    minion.host.apt.publish(["1.2", "1.20"].map((each) => simpleDeb("lab-numbered", each)));
    expectSafe(await minion.apply(), { restarts: 0 });
    assert.equal(await minion.host.installed("lab-numbered"), expected);
    return `Salt installed ${expected}, and reported success.`;
  };
  return {
    rule: "salt/version-as-number",
    name: "`version: 1.20`",
    version,
    files: { "main.sls": sls("lab-numbered:\n  pkg.installed:\n    - version: 1.20\n    - refresh: True", FINISH) },
    bad: installs("1.2"),
    fixed: installs("1.20"),
  };
}

function unpinnedCommon(from: Release, to: Release): Scenario {
  const install = async (trial: Trial) => {
    // An apt pin would hide the newest release, on which the harm depends.
    const host = await trial.addHost({ version: from, pin: false });
    return { host, failed: failures(await applyByHand(host, trial)) };
  };
  return {
    rule: "salt/unpinned-common",
    name: "`salt-call` pins only `salt-minion`, with 3008.4 on offer",
    version: `${from} to ${to}`,
    files: {
      "belay.yaml": 'runsOutsideAgent: ["main.sls"]',
      "main.sls": `salt-minion:\n  pkg.installed:\n    - version: "${to}"`,
    },
    async bad(trial) {
      const { host, failed } = await install(trial);
      assert.match(failed[0]?.comment ?? "", /unmet dependencies|broken packages/);
      assert.equal(await host.installed("salt-minion"), from);
      return "apt refused the install over unmet dependencies.";
    },
    async fixed(trial) {
      const { host, failed } = await install(trial);
      assert.deepEqual(failed, []);
      assert.deepEqual([await host.installed("salt-minion"), await host.installed("salt-common")], [to, to]);
      assert.ok(await host.dpkgIsWhole());
      return `Both packages are at ${to}, and dpkg is whole.`;
    },
  };
}

function eskyUpdate({ previous, version }: Series): Scenario {
  const apply = async (trial: Trial) => (await bootMinion(trial, previous, { offers: [previous, version] })).apply();
  return {
    rule: "salt/retired-source",
    name: "`saltutil.update`",
    version: `${previous} to ${version}`,
    files: { "main.sls": sls("update-minion:\n  module.run:\n    - saltutil.update: []", FINISH) },
    remedy: { "main.sls": sls(upgradeAfterJob(version), FINISH) },
    async bad(trial) {
      const outcome = await apply(trial);
      expectOf(outcome, outcome.states && outcome.version === previous, "nothing is upgraded");
      return `The state ${failures(outcome.states).length > 0 ? "failed" : "reported success"}, and nothing was upgraded.`;
    },
    fixed: async (trial) => expectSafe(await apply(trial), { version }),
  };
}

function unverifiedInstaller({ version }: Series): Scenario {
  const genuine = "#!/bin/sh\necho The real installer.\n";
  const target = "/root/bootstrap-salt.sh";
  const download = (check: string) => `
    fetch-installer:
      file.managed:
        - name: ${target}
        - source: http://${SANDBOX_ADDRESS}/bootstrap-salt.sh
        - ${check}`;
  const fetchSwapped = async (trial: Trial) => {
    writeFileSync(join(trial.lab.folder, "www/bootstrap-salt.sh"), "#!/bin/sh\necho Something else.\n");
    const minion = await bootMinion(trial, version);
    return { outcome: await minion.apply(), text: await minion.host.read(target) };
  };
  const hash = createHash("sha256").update(genuine).digest("hex");
  return {
    rule: "salt/unverified-installer",
    name: "the server hands out another file",
    version,
    files: { "main.sls": sls(download("skip_verify: True"), FINISH) },
    remedy: { "main.sls": sls(download(`source_hash: sha256=${hash}`), FINISH) },
    async bad(trial) {
      const { outcome, text } = await fetchSwapped(trial);
      expectSafe(outcome, { restarts: 0 });
      assert.match(text ?? "", /Something else/);
      return "Salt saved the wrong file, and reported success.";
    },
    async fixed(trial) {
      const { outcome, text } = await fetchSwapped(trial);
      expectOf(outcome, /checksum|hash/i.test(failures(outcome.states)[0]?.comment ?? ""), "the download is refused");
      assert.equal(text, undefined);
      return "With `source_hash`, Salt refused the file and saved nothing.";
    },
  };
}

function guardLeft({ previous, version }: Series): Scenario {
  const main = (removal: string) =>
    sls(
      `
      block-restarts:
        file.managed:
          - name: /usr/sbin/policy-rc.d
          - mode: "0755"
          - contents: |
              #!/bin/sh
              exit 101

      salt-packages:
        pkg.installed:
          - pkgs:
            - salt-common: "${version}"
            - salt-minion: "${version}"
          - require:
            - file: block-restarts

      allow-restarts:
        file.absent:
          - name: /usr/sbin/policy-rc.d
          ${removal}`,
      FINISH,
    );
  /** Whether a package could restart its service, after an upgrade to a release that is not on offer. */
  const restartsAllowed = async (trial: Trial) => {
    const minion = await bootMinion(trial, previous, { offers: [previous] });
    const outcome = await minion.apply();
    expectOf(outcome, failures(outcome.states).length > 0 && outcome.finished, `the upgrade fails before ${FINISHED}`);
    const before = await minion.host.mainPid("atd");
    await minion.host.run("deb-systemd-invoke restart atd.service");
    return (await minion.host.mainPid("atd")) !== before;
  };
  return {
    rule: "salt/restart-guard-left",
    name: "the upgrade fails under `policy-rc.d`",
    version: `${previous} to ${version}`,
    files: { "main.sls": main("- onchanges:\n            - pkg: salt-packages") },
    remedy: { "main.sls": main("") },
    async bad(trial) {
      assert.equal(await restartsAllowed(trial), false);
      return "The guard stayed, and went on blocking the restart of other packages' services.";
    },
    async fixed(trial) {
      assert.equal(await restartsAllowed(trial), true);
      return "With no condition on its removal, the guard went, and services restart again.";
    },
  };
}

export const scenarios: Scenario[] = [
  ...[versionAsText, versionAsNumber, eskyUpdate, unverifiedInstaller, guardLeft].flatMap((make) => SERIES.map(make)),
  unpinnedCommon("3006.24", "3006.25"),
  // The target must be below the newest release on offer.
  unpinnedCommon("3006.25", "3008.3"),
];
