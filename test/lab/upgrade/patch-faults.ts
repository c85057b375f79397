import assert from "node:assert/strict";
import { badRelease, SALT_MODULES } from "../images/debs.ts";
import type { Lab } from "../lab.ts";
import { Belay, NEW } from "./belay.ts";
import { assertAptWants } from "./pins.ts";
import type { RunFault } from "./run-faults.ts";
import { assertTrue, type Row } from "./truth.ts";

const PATCH = `${NEW}-1`;

async function takePatchRelease(lab: Lab): Promise<Row[]> {
  const host = await lab.addHost("patch", { pin: NEW });
  const renumber = `sed -i 's/${NEW}/${PATCH}/' DEBIAN/control`;
  const common = `${renumber}; printf ${PATCH} >${SALT_MODULES}/_version.txt`;
  host.apt.publish(badRelease(NEW, { "salt-common": common, "salt-minion": renumber }));
  const upgradeTo = (to: string) => new Belay(lab, "api", [host.name, "--to", to, "--move-pin", "--yes"]);
  try {
    await assertTrue(lab, await upgradeTo(PATCH).report(), host, "upgraded");
    await host.run("apt-get update -qq");
    await assertAptWants(host, PATCH);
    for (const to of [PATCH, NEW]) assert.equal((await upgradeTo(to).report()).hosts[0].outcome, "current");
    return [{ fault: `A host on ${NEW} is taken to the patch release ${PATCH}`, result: "`upgraded`, then `current`" }];
  } finally {
    await lab.removeHost(host);
  }
}

export const PATCH_FAULTS: Record<string, RunFault> = { patch: { hosts: 1, run: takePatchRelease } };
