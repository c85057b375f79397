import { expect, test } from "vitest";
import { StepCache } from "../../../server/salt/effects/step.ts";
import { outageOf } from "../../../server/salt/rules/outage.ts";
import { runsOf } from "../../../server/salt/tree/runs.ts";
import { ROOT, workspaceOf } from "../../support/check.ts";

const command = (text, ...more) =>
  `a:\n  cmd.run:\n${[`name: ${text}`, ...more].map((it) => `    - ${it}\n`).join("")}`;
const RESTART = "systemctl restart salt-minion";
const pinned = "salt-minion:\n  pkg.installed:\n    - version: '3008.4'\n";

test.each([
  ["a restart in the foreground", { "main.sls": command(RESTART) }, "now"],
  ["one that races later states", { "main.sls": `${command(RESTART, "bg: True")}b: test.nop` }, "soon"],
  ["one that nothing follows", { "main.sls": command(RESTART, "bg: True", "order: last") }, "after-job"],
  ["a stop that retires the minion", { "main.sls": command("systemctl disable --now salt-minion") }, "now"],
  ["an upgrade", { "main.sls": pinned }, "now"],
  ["a pin that is met", { "main.sls": pinned, "belay.yaml": 'saltVersion: "3008.4"' }, undefined],
  [
    "a run that starts outside the minion",
    { "main.sls": "include: [b]", "b.sls": command(RESTART), "belay.yaml": "runsOutsideAgent: [main.sls]" },
    undefined,
  ],
])("the picture agrees with the rules on %s", (_, files, when) => {
  const workspace = workspaceOf(files);
  const [step] = new StepCache(workspace).stepsOf(runsOf(workspace, `${ROOT}/main.sls`)[0]);
  expect(outageOf(step, false)?.when).toBe(when);
});
