import assert from "node:assert/strict";
import type { Lab } from "../lab.ts";
import { OLD, upgrade } from "./belay.ts";
import { DEADLINE, HOST_FAULTS, VERIFY } from "./host-faults.ts";
import { all, assertTrue, type Row } from "./truth.ts";

/** Gives each named fault a host of its own, and upgrades them all in one wave. */
export async function runHostFaults(lab: Lab, names: string[]): Promise<Row[]> {
  const scenes = await all(
    names.map(async (name) => {
      const fault = HOST_FAULTS[name] ?? assert.fail(`There is no fault "${name}".`);
      const scene = { lab, fault, host: await lab.addHost(name, { version: OLD, ...fault.options }) };
      await fault.before?.(scene);
      return scene;
    }),
  );
  const oneWave = ["--canary", "0", "--batch", "100%", "--max-failures", "100%"];
  const hosts = scenes.map(({ host }) => host);
  const belay = upgrade(lab, "api", hosts, ...oneWave, "--deadline", String(DEADLINE), "--verify", VERIFY);
  const rows = await all(
    scenes.map(async (scene) => {
      const { fault, host } = scene;
      await fault.during?.({ ...scene, belay });
      const report = await belay.report();
      const { outcome, reason } = await assertTrue(lab, report, host, ...fault.outcomes);
      if (fault.reason) assert.match(reason ?? "", fault.reason);
      await fault.after?.(scene);
      const time = new RegExp(`  ${host.name}: ${outcome}( after \\d+ s)`).exec(belay.said)?.[1] ?? "";
      return { fault: fault.title, result: `\`${outcome}\`${time}`, reason };
    }),
  );
  for (const host of hosts) await lab.removeHost(host);
  return rows;
}
