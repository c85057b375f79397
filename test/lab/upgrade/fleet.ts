import assert from "node:assert/strict";
import { groupBy } from "../../../upgrade/base/collections.ts";
import type { Lab } from "../lab.ts";
import { Belay, NEW, OLD, ONE_WAVE } from "./belay.ts";
import { DEADLINE, DEB_FAULTS, type HostFault, VERIFY } from "./host-faults.ts";
import { assertAptWants, pinsOf } from "./pins.ts";
import { RPM_FAULTS } from "./rpm-faults.ts";
import { all, assertTrue, type Row } from "./truth.ts";

export const HOST_FAULTS = { ...DEB_FAULTS, ...RPM_FAULTS };

const flagsOf = ({ deadline = DEADLINE, keepsPin }: HostFault) =>
  `--deadline ${deadline}${keepsPin ? "" : " --move-pin"}`;

/** Gives each named fault a host of its own, and upgrades those with the same flags in one wave. Each result settles by itself. */
export async function startHostFaults(lab: Lab, names: string[]): Promise<Map<string, Promise<Row[]>>> {
  const scenes = await all(
    names.map(async (name) => {
      const fault = HOST_FAULTS[name] ?? assert.fail(`There is no fault "${name}".`);
      const host = await (fault.boot?.(lab, name) ?? lab.addHost(name, { version: OLD, ...fault.options }));
      const scene = { lab, fault, host };
      await fault.before?.(scene);
      return { ...scene, pins: await pinsOf(host) };
    }),
  );
  const runs = new Map(
    [...groupBy(scenes, ({ fault }) => flagsOf(fault))].map(([flags, group]) => {
      const target = [group.map(({ host }) => host.name).join(","), "--target-type", "list"];
      const words = [...target, "--to", NEW, "--yes", ...ONE_WAVE, "--verify", VERIFY, ...flags.split(" ")];
      return [flags, new Belay(lab, "api", words)];
    }),
  );
  const judge = async (scene: (typeof scenes)[number]) => {
    const { fault, host } = scene;
    const belay = runs.get(flagsOf(fault)) as Belay;
    await fault.during?.({ ...scene, belay });
    const { outcome, reason } = await assertTrue(lab, await belay.report(), host, ...fault.outcomes);
    if (fault.reason) assert.match(reason ?? "", fault.reason);
    if (outcome !== "upgraded") assert.equal(await pinsOf(host), scene.pins);
    else if (!fault.boot) await assertAptWants(host, NEW);
    await fault.after?.(scene);
    return [{ fault: fault.title, result: `\`${outcome}\``, reason }];
  };
  return new Map(scenes.map((scene) => [scene.host.name, judge(scene)]));
}
