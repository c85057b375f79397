import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Lab } from "../lab.ts";
import { addRpmHost, type RpmFront } from "../platforms/rpm-host.ts";
import { releaseRpms } from "../platforms/rpms.ts";
import { NEW, OLD } from "./belay.ts";
import type { HostFault } from "./host-faults.ts";

const CRASH = "printf '#!/bin/sh\\nexit 1\\n' >salt-minion";

const offering =
  (front: RpmFront, edit = "") =>
  (lab: Lab, name: string) =>
    addRpmHost(lab, name, front, OLD, releaseRpms(NEW, edit));

export const RPM_FAULTS: Record<string, HostFault> = {
  dnf: {
    title: "dnf: the packages are under a versionlock",
    boot: offering("dnf"),
    before: ({ host }) => host.run("dnf versionlock add salt salt-minion"),
    async after({ host }) {
      const locks = (await host.run("dnf -q versionlock list")).match(/salt\S*:[\d.]+/g);
      assert.deepEqual(locks?.toSorted(), [`salt-0:${NEW}`, `salt-minion-0:${NEW}`]);
    },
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
    async during({ host, belay }) {
      await belay.logs(host, "Running transaction\n");
      await sleep(1500);
      await host.cutPower();
      await host.boot();
    },
    outcomes: ["rolled-back"],
    reason: /interrupted/,
  },
  "dnf-excluded": {
    title: "dnf: an exclude keeps the target out",
    boot: offering("dnf"),
    before: ({ host }) => host.run("echo 'exclude=salt*3008*' >>/etc/yum.repos.d/lab.repo"),
    outcomes: ["blocked"],
    reason: /an exclude keeps out/,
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
