import { textOf } from "../../syntax/yaml/node.ts";
import { firewallChanges } from "../effects/firewall.ts";
import { inventoryFiles, inventoryPorts } from "../project/inventory.ts";
import { loopOf } from "../tasks/loops.ts";
import { shareHosts } from "../tasks/play.ts";
import { textOfData } from "../tasks/templating.ts";
import type { Run } from "./run.ts";
import { runsOf } from "./runs.ts";
import type { Step } from "./step.ts";

const RULE_FILES = /^\/etc\/(ufw\/.*\.rules|iptables\/|sysconfig\/iptables)/;

/** Whether something that the run's tasks don't show may have allowed SSH before a step. */
export function mayAllowSshUnseen(run: Run, step: Step): boolean {
  const { earlier } = step;
  if (!step.play || earlier.some((each) => each.unread || deliversRules(each))) return true;
  const rules = earlier.filter(({ module }) => module === "ufw" || module === "iptables");
  return rules.some((rule) => allowsSshForSomeInventory(run, rule)) || isAllowedByAnotherPlaybook(run, step);
}

function deliversRules(step: Step): boolean {
  return (
    /^(copy|template)$/.test(step.module) && step.calls.some(({ dest }) => RULE_FILES.test(textOfData(dest) ?? ""))
  );
}

/** An inventory may move SSH to the rule's port, or give the rule SSH's. */
function allowsSshForSomeInventory({ workspace, project }: Run, { task, calls }: Step): boolean {
  const ports = inventoryPorts(workspace, project);
  const numbersIn = (text: string): string[] => text.match(/(?<![\w.])\d+(?![\w.])/g) ?? [];
  if (numbersIn(JSON.stringify(calls)).some((port) => port !== "22" && ports.includes(port))) return true;
  const written = [...Object.values(task.args), loopOf(task.node)?.value].map((it) =>
    typeof it === "string" ? it : textOf(it),
  );
  const texts = inventoryFiles(workspace, project).map((path) => workspace.file(path)?.text ?? "");
  return [...written.join().matchAll(/\{\{\W*(\w+)/g)].some(([, name]) => {
    const definition = new RegExp(`^( *)${name} *[:=].*(?:\\n\\1[ -].*)*`, "gm");
    const values = texts.flatMap((text) => text.match(definition) ?? []).join("\n");
    return numbersIn(values).some((port) => port === "22" || ports.includes(port));
  });
}

function isAllowedByAnotherPlaybook({ workspace, project, steps }: Run, { play }: Step): boolean {
  const own = new Set(steps.map(({ origin }) => origin));
  const allows = (step: Step): boolean =>
    firewallChanges(step)
      .flat()
      .some(({ change }) => change === "allow");
  return runsOf(workspace, project).some((other) =>
    other.steps.some((step) => !own.has(step.origin) && shareHosts(step.play, play) && allows(step)),
  );
}
