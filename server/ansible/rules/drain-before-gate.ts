import type { Gate } from "../../config/gates/gate.ts";
import { gatesFor } from "../../config/gates/load.ts";
import type { Rule } from "../../model/rule.ts";
import { itemsOf, textOf } from "../../syntax/yaml/node.ts";
import { readingsOf } from "../effects/commands.ts";
import { drainOf } from "../effects/drains.ts";
import { transactions } from "../effects/effects.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { shareHosts } from "../tasks/play.ts";

const GATES = `
  products:
    openshift: {names: [atomic-openshift]}
  gates:
    - id: drain-3.2
      product: openshift
      from: ">=3.2.0 <3.2.1.31"
      action: in-place
      fixedIn: ["3.2.1.31"]
      reason: Draining a node on this build can delete the data in its volumes.`;

export const drainBeforeGate: Rule<Run> = {
  id: "ansible/drain-before-gate",
  severity: "error",
  summary: "A node is drained while it may still run a build that a gate says to replace in place first.",
  explanation: `
    Drain, then upgrade, is the normal order. But some builds do harm when they are drained: OpenShift nodes before
    3.2.1.31 deleted the data in their volumes. A gate with \`action: in-place\` records such builds. Evacuating the old
    half of a blue-green pair is a drain too.

    Before the drain, upgrade the product's package in place and restart it, or check the version with \`assert\`,
    \`fail\` or the drain's own \`when\`. A check against a minor version alone can't tell the builds apart, and does not
    count. Under \`belay upgrade --playbook\`, a \`when\` on \`belay_mode\` is enough.

    It is quiet unless \`gates\` in belay.yaml holds an in-place gate, and the playbook names that product.`,
  fixable: false,
  bad: {
    "belay.yaml": "gates: [gates.yaml]",
    "gates.yaml": GATES,
    "site.yml": `
      - hosts: nodes
        serial: 1
        tasks:
          - name: Move the pods away
            ansible.builtin.command: oc adm drain {{ inventory_hostname }}

          - name: Upgrade the node
            ansible.builtin.package: {name: atomic-openshift-node, state: latest}`,
  },
  good: {
    "belay.yaml": "gates: [gates.yaml]",
    "gates.yaml": GATES,
    "site.yml": `
      - hosts: nodes
        serial: 1
        tasks:
          - name: Refuse to drain a build that deletes data
            ansible.builtin.assert:
              that: node_version is version('3.2.1.31', '>=')

          - name: Move the pods away
            ansible.builtin.command: oc adm drain {{ inventory_hostname }}

          - name: Upgrade the node
            ansible.builtin.package: {name: atomic-openshift-node, state: latest}`,
  },

  *check(run) {
    for (const step of run.steps) {
      const drain = step.play && drainOf(step);
      if (!drain || step.conditions.some((condition) => checksBuild(condition) || /\bbelay_mode\b/.test(condition)))
        continue;
      const { gates, products } = gatesFor(run.workspace, step.task.path);
      const inPlace = gates.filter((gate) => gate.action === "in-place");
      for (const product of new Set(inPlace.map((gate) => gate.product))) {
        const names = [product, ...(products[product]?.names ?? [])];
        if (!names.some((name) => drain.product && name.includes(drain.product)) && !mentions(run, names)) continue;
        if (step.earlier.some((earlier) => clears(earlier, step, names))) continue;
        const own = inPlace.filter((gate) => gate.product === product);
        yield {
          at: step.at,
          message: `${step.subject} drains a node that may still run a build of ${product} that must be upgraded in place first (${describe(own)}). Upgrade it in place, or check its version, before the drain.`,
        };
      }
    }
  },
};

function describe(gates: readonly Gate[]): string {
  const fixed = gates.flatMap((gate) => gate.fixedIn ?? []);
  const ids = `${gates.length > 1 ? "gates" : "gate"} ${gates.map(({ id }) => id).join(", ")}`;
  return fixed.length > 0 ? `${ids}; fixed in ${fixed.join(", ")}` : ids;
}

function mentions({ workspace, steps }: Run, names: readonly string[]): boolean {
  const paths = new Set(steps.flatMap(({ task, play }) => [task.path, play?.path ?? task.path]));
  return [...paths].some((path) =>
    names.some((name) => workspace.file(path)?.text.toLowerCase().includes(name.toLowerCase())),
  );
}

/** A comparison with a variable counts, since it may hold a whole build number. */
function checksBuild(condition: string): boolean {
  const operand = /\bversion(?:_compare)?\s*\(\s*([^,)]*)/.exec(condition)?.[1];
  return operand !== undefined && !/^['"]?\d+(\.\d+)?['"]?$/.test(operand.trim());
}

function clears(step: Step, drain: Step, names: readonly string[]): boolean {
  // A hook that runs only if someone sets it is no protection.
  if (step.unread) return step.conditions.length === 0;
  if (step.module === "assert" || step.module === "fail" || step.module === "meta") {
    const { that } = step.task.args;
    const asserted = typeof that === "string" ? [that] : itemsOf(that).map((item) => textOf(item) ?? "");
    const checks = [...asserted, ...step.conditions].filter(checksBuild);
    return checks.some((check) => shareHosts(step.play, drain.play) || /\d+\.\d+\.\d/.test(check));
  }
  const isOwn = (name: string): boolean => names.some((own) => name.includes(own));
  const byModule = transactions(step).some(
    ({ action, packages }) => action === "upgrade" && packages.some(({ name }) => isOwn(name)),
  );
  const byCommand = readingsOf(step).some(({ commands }) =>
    commands.some(
      ({ words }) =>
        words.some(isOwn) &&
        words.some((word) => /^(install|update|upgrade|-U\w*|-i)$/.test(word)) &&
        !words.some((word) => /^--download-?only$/.test(word)),
    ),
  );
  return byModule || byCommand;
}
