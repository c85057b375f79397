import assert from "node:assert/strict";
import { type Lab, NO_MASTER } from "../../lab.ts";
import { until } from "../../shell.ts";
import { Belay } from "../belay.ts";
import type { RunFault } from "../play.ts";
import type { Row } from "../truth.ts";
import { AFFECTED, dropGates, FIXED, hasData, historyOf, startCluster, TARGET } from "./cluster.ts";
import { lineOf } from "./inventory.ts";

const SAFE_WAY = [`start ${AFFECTED}`, `start ${FIXED}`, `drain ${FIXED}`, `start ${TARGET}`];

const upgradeNodes = (lab: Lab, target: string, to: string) =>
  new Belay(lab, "nodes", [target, "--playbook", "upgrade.yml", "--to", to, "--yes"]);

async function withAndWithoutGate(lab: Lab): Promise<Row[]> {
  const [master, gated, ungated] = await startCluster(lab, { node1: AFFECTED, node2: AFFECTED });
  const upgraded = { from: AFFECTED, running: TARGET, outcome: "upgraded", reason: null };
  assert.deepEqual((await upgradeNodes(lab, "node1", TARGET).report()).hosts, [{ id: "node1", ...upgraded }]);
  assert.deepEqual(await historyOf(gated), SAFE_WAY);
  assert.ok(await hasData(gated));
  assert.equal(await master.read("/run/schedulable-node1"), "true\n");
  assert.deepEqual(await historyOf(ungated), [`start ${AFFECTED}`]);

  dropGates(lab);
  assert.deepEqual((await upgradeNodes(lab, "node2", TARGET).report()).hosts, [{ id: "node2", ...upgraded }]);
  assert.deepEqual(await historyOf(ungated), [`start ${AFFECTED}`, `drain ${AFFECTED}`, `start ${TARGET}`]);
  assert.ok(!(await hasData(ungated)));
  return [
    {
      fault: `A stand-in node goes from ${AFFECTED} to ${TARGET} by \`--playbook\``,
      result: "`upgraded`, with its data whole",
    },
    { fault: "The same playbook without the gates", result: "`upgraded`, and its data is gone" },
  ];
}

async function blueGreen(lab: Lab): Promise<Row[]> {
  const [master, blue] = await startCluster(lab, { node1: AFFECTED, node2: TARGET });
  const evacuate = () => lab.outside.attempt("ansible-playbook -i hosts.ini evacuate.yml");
  const refused = await evacuate();
  assert.match(refused.stdout, new RegExp(`node1 runs ${AFFECTED}: upgrade it in place to ${FIXED} first`));
  assert.equal(await master.read("/run/schedulable-node1"), undefined);
  assert.equal(lineOf(await upgradeNodes(lab, "blue", FIXED).report(), blue).outcome, "upgraded");
  const { status, stdout } = await evacuate();
  assert.equal(status, 0, stdout);
  assert.deepEqual(await historyOf(blue), SAFE_WAY.slice(0, 3));
  assert.ok(await hasData(blue));
  assert.equal(await master.run("cat /run/schedulable-node1 /run/schedulable-node2"), "false\ntrue");
  return [
    {
      fault: "Blue-green evacuation of an affected node",
      result: "refused; after its in-place hop, evacuated with its data whole",
    },
  ];
}

async function killedInDrain(lab: Lab): Promise<Row[]> {
  const [master, node] = await startCluster(lab, { node1: AFFECTED });
  await master.run("touch /run/slow");
  const belay = upgradeNodes(lab, "node1", TARGET);
  await belay.sees("the drain begins", () => master.succeeds("test -e /run/evacuating"));
  belay.signal("SIGKILL");
  await until("Belay has ended", () => belay.hasEnded);
  const resumed = new Belay(lab, "nodes", ["--resume"]);
  await resumed.says("whose end is not known");
  await master.run("rm /run/slow");
  assert.equal(lineOf(await resumed.report(), node).outcome, "upgraded");
  assert.deepEqual(await historyOf(node), SAFE_WAY);
  return [
    { fault: "Belay is killed while its playbook drains a node, and resumed", result: "`upgraded`; each hop ran once" },
  ];
}

export const PLAYBOOK_FAULTS: Record<string, RunFault> = {
  "playbook-gate": { lab: NO_MASTER, run: withAndWithoutGate },
  "playbook-blue-green": { lab: NO_MASTER, run: blueGreen },
  "playbook-killed": { lab: NO_MASTER, run: killedInDrain },
};
