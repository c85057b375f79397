import type { Rule } from "../../model/rule.ts";
import { textOf, valueAt } from "../../syntax/yaml/node.ts";
import { drainOf, removesNode, reopensNode } from "../effects/drains.ts";
import { MapEditor, refusalFor } from "../fixes/map-editor.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { loopOf } from "../tasks/loops.ts";
import { entryAt } from "../tasks/task.ts";
import { mayBeTrue, textFrom } from "../tasks/templating.ts";

const REPEATS = { reason: 'The play has a task with "run_once", which "serial" would repeat for each host.' };

export const drainWithoutSerial: Rule<Run> = {
  id: "ansible/drain-without-serial",
  severity: "error",
  summary: "A play drains all of its hosts at once.",
  explanation: `
    Ansible runs each task on every host before it starts the next. With no \`serial\`, every node is drained before any
    takes work again, and the workloads have nowhere to go. \`throttle: 1\` only drains them one after another.

    It is quiet when the play has \`serial\`, when it names one address, one member of a group or hosts that can't be
    known, and when the task runs once, drains one fixed node or is included for one host after another. So is a play
    that never uncordons, if it deletes the node, or picks its hosts by their facts or by a variable for the operator.

    The fix adds \`serial: 1\` to the play, which then takes one host through all its tasks at a time. It is not offered
    where a task has \`run_once\`, which would then run for every host.`,
  fixable: true,
  bad: {
    "site.yml": `
      - hosts: workers
        tasks:
          - name: Move the pods away
            ansible.builtin.command: kubectl drain {{ inventory_hostname }} --ignore-daemonsets

          - name: Take pods again
            ansible.builtin.command: kubectl uncordon {{ inventory_hostname }}`,
  },
  good: {
    "site.yml": `
      - hosts: workers
        serial: 1
        tasks:
          - name: Move the pods away
            ansible.builtin.command: kubectl drain {{ inventory_hostname }} --ignore-daemonsets

          - name: Take pods again
            ansible.builtin.command: kubectl uncordon {{ inventory_hostname }}`,
  },

  *check(run) {
    for (const step of run.steps) {
      const { play } = step;
      if (!play?.hasManyHosts || drainOf(step)?.isFixed !== false || picksOneHost(step)) continue;
      if (isInLoopOverHosts(step) || takesSomeOut(step)) continue;
      const serial = entryAt(play.node, "serial");
      if (serial && !/^(0|100%)$/.test(textOf(serial.value) ?? "")) continue;
      const hosts = entryAt(play.node, "hosts");
      // Under `serial`, what runs once does so for each host.
      const repeats = run.steps.some((other) => other.play === play && other.runsOn !== "nothing" && runsOnce(other));
      const editor = repeats ? undefined : MapEditor.ofPlay(run.workspace, play.path, play.node);
      const edit = serial ? editor?.set("serial", "1") : editor?.add(["serial: 1"], hosts);
      const { start, end } = hosts?.key ?? play.node;
      yield {
        at: step.at,
        message: `${step.subject} drains every host of the play "${play.title}" before any takes work again. Add "serial: 1" to the play.`,
        related: [{ at: { path: play.path, start, end }, message: "This play takes all its hosts at once." }],
        fixes: edit
          ? [{ title: "Run the play on one host at a time", edits: [edit] }]
          : [repeats ? REPEATS : refusalFor(run.workspace, [play], "Belay can't edit the play safely.")],
      };
    }
  },
};

/** It drains hosts that their facts or the operator single out, and is no round of maintenance that reopens them. */
function takesSomeOut(drain: Step): boolean {
  const reopens = (step: Step): boolean => step.play === drain.play && reopensNode(step);
  const byOperator = /\|\s*(default|d)\((?!\s*['"]all['"])/.test(textOf(valueAt(drain.play?.node, "hosts")) ?? "");
  const byFacts = drain.conditions.some((condition) => /\bansible_\w+/.test(condition));
  const removes = drain.later.some((step) => step.play === drain.play && removesNode(step));
  return (byOperator || byFacts || removes) && !drain.later.some(reopens);
}

function picksOneHost(step: Step): boolean {
  const byName = /\b(inventory_hostname\w*|ansible_(hostname|fqdn|nodename))\s*==|==\s*inventory_hostname/;
  return runsOnce(step) || step.conditions.some((condition) => byName.test(condition));
}

function runsOnce(step: Step): boolean {
  const { includes, variables } = step.context;
  const given = includes.map((node) => textFrom(valueAt(node, "run_once"), variables));
  return [step.keyword("run_once"), ...given].some(mayBeTrue);
}

/** An include takes one node through all its tasks before the next. */
function isInLoopOverHosts({ task, context: { includes } }: Step): boolean {
  const written = Object.values(task.args).map((it) => (typeof it === "string" ? it : textOf(it)));
  if (/inventory_hostname|(?<![.'"])\bansible_/.test(written.join())) return false;
  return includes.some((node) => /\bgroups\b|hosts\b/.test(textOf(loopOf(node)?.value) ?? ""));
}
