import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host } from "../host.ts";
import type { Lab } from "../lab.ts";
import { addRpmHost, type RpmFront } from "../platforms/rpm-host.ts";
import { releaseRpms } from "../platforms/rpms.ts";
import { REPO_FILE } from "../platforms/salt-repo.ts";
import { NEW, OLD } from "./belay.ts";
import type { HostFault } from "./host-faults.ts";

const CRASH = "printf '#!/bin/sh\\nexit 1\\n' >salt-minion";
const TDNF_LOCKS = "/etc/tdnf/locks.d/salt.conf";

const offering =
  (front: RpmFront, edit = "") =>
  (lab: Lab, name: string) =>
    addRpmHost(lab, name, front, OLD, releaseRpms(NEW, edit));

/** The versions that a routine install by the host's own dnf could end on. */
async function admitted(host: Host) {
  const versions = await host.run("dnf -q repoquery --available --queryformat '%{version}\\n' salt-minion");
  return [...new Set(versions.match(/\S+/g))];
}

const hasMovedSection: HostFault["after"] = async ({ host }) => {
  assert.deepEqual(await admitted(host), [NEW]);
  assert.deepEqual((await host.run("dnf -q repolist")).match(/salt-repo\S+/g), ["salt-repo-3008-lts"]);
};

const cutPowerAfter =
  (text: string): HostFault["during"] =>
  async ({ host, belay }) => {
    await belay.logs(host, text);
    await sleep(1500);
    await host.cutPower();
    await host.boot();
  };

const loseSource: HostFault["before"] = ({ host }) => host.run(`sed -i '/^baseurl/s|/rpm/|/gone/|' ${REPO_FILE}`);

const FAULTS: Record<string, HostFault> = {
  dnf: {
    title: "dnf: the install guide's repo section moves, and so does a versionlock",
    boot: offering("dnf"),
    before: ({ host }) => host.run("dnf versionlock add salt salt-minion"),
    async after(scene) {
      const locks = (await scene.host.run("dnf -q versionlock list")).match(/salt\S*:[\d.]+/g);
      assert.deepEqual(locks?.toSorted(), [`salt-0:${NEW}`, `salt-minion-0:${NEW}`]);
      await hasMovedSection(scene);
    },
    outcomes: ["upgraded"],
  },
  "dnf-pinned": {
    title: "dnf: it has the install guide's repo file, and `--move-pin` is not given",
    boot: offering("dnf"),
    keepsPin: true,
    outcomes: ["blocked"],
    reason:
      /^A pin keeps out salt-minion 3008.4, in \S+salt.repo, line 6 \(\[salt-repo-3006-lts\] enabled=1\): pass --move-pin[^.]*\.$/,
  },
  "dnf-one-section": {
    title: "dnf: its repo file has no section for the target",
    boot: offering("dnf"),
    before: ({ host }) => host.run(`sed -i '/^$/,$d' ${REPO_FILE}`),
    after: async ({ host }) => assert.deepEqual(await admitted(host), [NEW]),
    outcomes: ["upgraded"],
  },
  "dnf-crash": {
    title: "dnf: the new release crashes at start",
    boot: offering("dnf", CRASH),
    outcomes: ["rolled-back"],
    reason: /does not stay up/,
  },
  "dnf-power": {
    title: "dnf: the host loses power during the install, and boots again",
    boot: offering("dnf"),
    during: cutPowerAfter("Running transaction\n"),
    outcomes: ["rolled-back"],
    reason: /interrupted/,
  },
  "dnf-excluded": {
    title: "dnf: an exclude in dnf.conf names Salt itself",
    boot: offering("dnf"),
    before: ({ host }) => host.run("echo 'exclude=salt*' >>/etc/dnf/dnf.conf"),
    outcomes: ["blocked"],
    reason: /^salt-minion 3008.4 is ruled out by \/etc\/dnf\/dnf.conf, line \d+ \(\[main\] exclude=salt\*\)/,
  },
  "dnf-dead-source": {
    title: "dnf: its source is gone",
    boot: offering("dnf"),
    before: loseSource,
    outcomes: ["blocked"],
    reason: /^No package source offers salt-minion there.*Status code: 404/,
  },
  dnf5: {
    title: "dnf5: the install guide's repo section moves, and so does a versionlock",
    boot: offering("dnf5"),
    before: ({ host }) => host.run("dnf versionlock add salt salt-minion"),
    async after(scene) {
      const locks = (await scene.host.run("dnf versionlock list")).match(/(?<=evr = )\S+/g);
      assert.deepEqual(locks, [`${NEW}-0`, `${NEW}-0`]);
      await hasMovedSection(scene);
    },
    outcomes: ["upgraded"],
  },
  "dnf5-crash": {
    title: "dnf5: the new release crashes at start",
    boot: offering("dnf5", CRASH),
    before: ({ host }) => host.run("dnf versionlock add salt salt-minion"),
    outcomes: ["rolled-back"],
    reason: /does not stay up/,
  },
  "dnf5-power": {
    title: "dnf5: the host loses power during the install, and boots again",
    boot: offering("dnf5"),
    during: cutPowerAfter("Prepare transaction"),
    outcomes: ["rolled-back"],
    reason: /interrupted/,
  },
  "dnf5-dead-source": {
    title: "dnf5: its source is gone",
    boot: offering("dnf5"),
    before: loseSource,
    outcomes: ["blocked"],
    reason: /^No package source offers salt-minion there.*Status code: 404/,
  },
  tdnf: {
    title: "tdnf (a stand-in): the packages are locked",
    boot: offering("tdnf"),
    before: ({ host }) => host.write(TDNF_LOCKS, "salt\nsalt-minion\n"),
    after: async ({ host }) => assert.equal(await host.read(TDNF_LOCKS), "salt\nsalt-minion\n"),
    outcomes: ["upgraded"],
  },
  "tdnf-crash": {
    title: "tdnf (a stand-in): the new release crashes at start",
    boot: offering("tdnf", CRASH),
    outcomes: ["rolled-back"],
    reason: /does not stay up/,
  },
  zypper: {
    title: "zypper: the packages are locked",
    boot: offering("zypper"),
    before: ({ host }) => host.run("zypper addlock 'salt*'"),
    after: async ({ host }) => assert.match(await host.run("zypper locks"), /salt\*/),
    outcomes: ["upgraded"],
  },
  "zypper-crash": {
    title: "zypper: the new release crashes at start",
    boot: offering("zypper", CRASH),
    outcomes: ["rolled-back"],
    reason: /does not stay up/,
  },
};

/** Salt's rpm scriptlet compiles all of its Python, so these hosts get the deadline that users have by default. */
export const RPM_FAULTS = Object.fromEntries(
  Object.entries(FAULTS).map(([name, fault]) => [name, { deadline: 600, ...fault }]),
);
