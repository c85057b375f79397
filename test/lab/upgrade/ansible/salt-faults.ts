import assert from "node:assert/strict";
import type { RescuedHost } from "../../../../upgrade/model/rescue.ts";
import type { Host } from "../../host.ts";
import { badRelease } from "../../images/debs.ts";
import type { Lab } from "../../lab.ts";
import { logOf, NEW, OLD, upgrade } from "../belay.ts";
import { assertAptWants } from "../pins.ts";
import type { RunFault } from "../play.ts";
import { all, assertNothingLeft, assertTrue, type Row } from "../truth.ts";
import { addNode, lineOf } from "./inventory.ts";

async function overAnsible(lab: Lab): Promise<Row[]> {
  const [good, deaf] = await all(["good", "deaf"].map((name) => addNode(lab, name, { version: OLD })));
  const misdirect = "mkdir -p etc/salt/minion.d; echo 'master: 127.0.0.1' >etc/salt/minion.d/zz.conf";
  deaf.apt.publish(badRelease(NEW, { "salt-minion": misdirect }));
  const oneWave = ["--canary", "0", "--max-failures", "100%", "--deadline", "180"];
  const report = await upgrade(lab, "nodes", [good, deaf], ...oneWave).report();
  await assertTrue(lab, report, good, "upgraded");
  const { reason } = await assertTrue(lab, report, deaf, "rolled-back");
  await all([assertAptWants(good, NEW), assertAptWants(deaf, OLD)]);
  return [
    { fault: "A minion is upgraded over `ansible`", result: "`upgraded`" },
    { fault: "Over `ansible`, the new release never reaches the master", result: "`rolled-back`", reason },
  ];
}

async function rescue(lab: Lab, ...words: string[]): Promise<RescuedHost[]> {
  const command = ["belay", "rescue", ...words, "--yes", "--format", "json"];
  const { status, stdout, stderr } = await lab.outside.attempt(command, { timeout: 1800 });
  assert.ok(status === 0 || status === 1, stderr);
  const { hosts } = JSON.parse(stdout);
  assert.equal(
    status === 0,
    hosts.every(({ outcome }: RescuedHost) => outcome === "rescued"),
  );
  return hosts;
}

async function assertRescued(lab: Lab, ends: RescuedHost[], host: Host, version: string) {
  const end = ends.find(({ id }) => id === host.name);
  const context = `${JSON.stringify(end)}\n${logOf(host).slice(-3000)}`;
  assert.deepEqual([end?.outcome, end?.running], ["rescued", version], context);
  assert.deepEqual(await all(["salt-minion", "salt-common"].map((name) => host.installed(name))), [version, version]);
  assert.ok(await host.dpkgIsWhole(), context);
  assert.ok(await lab.answers(host.name, 120), context);
  await assertNothingLeft(host, context);
  return { result: "`rescued`", reason: end?.reason };
}

/** What a state that upgrades its own minion leaves behind: dpkg killed halfway, and the service stopped. */
async function cutInstallShort(host: Host) {
  await host.run([
    "systemd-run",
    "--unit=by-hand",
    "--setenv=DEBIAN_FRONTEND=noninteractive",
    "apt-get",
    "install",
    "-y",
    `salt-common=${NEW}`,
    `salt-minion=${NEW}`,
  ]);
  await host.run(`until tail -n 3 /var/log/dpkg.log | grep -q 'half-installed salt-common'; do sleep 0.05; done
    systemctl kill --signal=KILL by-hand`);
  await host.run("systemctl stop salt-minion");
  assert.ok(!(await host.dpkgIsWhole()));
}

async function rescueHalfInstalled(lab: Lab): Promise<Row[]> {
  const host = await addNode(lab, "torn", { version: OLD });
  await cutInstallShort(host);
  const report = await upgrade(lab, "api", [host]).report();
  assert.equal(lineOf(report, host).outcome, "offline");
  await lab.outside.run("cat >report.json", { input: JSON.stringify(report) });
  const row = await assertRescued(lab, await rescue(lab, "--report", "report.json"), host, OLD);
  return [{ fault: "Rescue of an `offline` minion whose dpkg was killed while it unpacked", ...row }];
}

async function rescueOthers(lab: Lab): Promise<Row[]> {
  const [gutted, masked, off] = await all(
    ["gutted", "masked", "off"].map((name) => addNode(lab, name, { version: OLD })),
  );
  await gutted.run(
    "systemctl stop salt-minion && apt-mark hold salt-minion && rm -r /opt/saltstack/salt/lib/*/site-packages/salt/cli",
  );
  await masked.run("systemctl mask --now salt-minion");
  await off.stop();
  const ends = await rescue(lab, "--hosts", "gutted,masked,off,all");
  const row = await assertRescued(lab, ends, gutted, OLD);
  assert.equal(await gutted.run("apt-mark showhold"), "salt-minion");
  const others = ends.filter(({ id }) => id !== "gutted");
  assert.deepEqual(
    others.map(({ id, outcome }) => `${id} ${outcome}`),
    ["all unreachable", "masked failed", "off unreachable"],
  );
  assert.match(others[1].reason, /is masked/);
  return [
    { fault: "Rescue of a held minion whose program files are gone", ...row },
    { fault: "Rescue of a minion whose unit is masked", result: "`failed`, and left masked", reason: others[1].reason },
  ];
}

async function rescueLost(lab: Lab): Promise<Row[]> {
  const host = await addNode(lab, "lost", { version: OLD });
  const belay = upgrade(lab, "api", [host], "--deadline", "100");
  await belay.logs(host, "Unpacking salt-common");
  await host.run(
    "systemctl stop 'belay-guard-*'; systemctl kill --signal=KILL 'belay-upgrade-*'; systemctl stop salt-minion",
  );
  assert.equal(lineOf(await belay.report(), host).outcome, "lost");
  const row = await assertRescued(lab, await rescue(lab), host, OLD);
  const { stdout } = await lab.outside.attempt("belay upgrade --resume --format json");
  await assertTrue(lab, JSON.parse(stdout), host, "rolled-back");
  return [{ fault: "Rescue of a `lost` minion whose worker and guard were both stopped", ...row }];
}

export const SALT_FAULTS: Record<string, RunFault> = {
  "ansible-salt": { run: overAnsible },
  rescue: { run: async (lab) => [...(await rescueHalfInstalled(lab)), ...(await rescueOthers(lab))] },
  "rescue-lost": { run: rescueLost },
};
