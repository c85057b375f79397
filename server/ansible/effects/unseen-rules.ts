import { textOf } from "../../yaml/node.ts";
import { inventoryFiles, inventoryPorts } from "../project/inventory.ts";
import { projectFiles } from "../project/runs.ts";
import { loopOf } from "../run/loops.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { textOfData } from "../run/templating.ts";

const RULE_FILES = /^\/etc\/(ufw\/.*\.rules|iptables\/|sysconfig\/iptables)/;
const ALLOWS_SSH = [/\b(ufw|iptables)\b/, /\b(allow|limit|ACCEPT)\b/, /\b22\b|ssh/i];

/** Whether something that the run's tasks don't show may have allowed SSH before a step. */
export function mayAllowSshUnseen(run: Run, step: Step): boolean {
  const { workspace, project, steps } = run;
  const earlier = steps.slice(0, steps.indexOf(step));
  if (!step.play || earlier.some((each) => each.unread || deliversRules(each))) return true;
  const rules = earlier.filter(({ module }) => module === "ufw" || module === "iptables");
  if (rules.length > 0 && inventoryPorts(workspace, project).some((port) => port !== "22")) return true;
  const textAt = (path: string): string => workspace.file(path)?.text ?? "";
  const inventories = inventoryFiles(workspace, project)
    .filter((path) => !path.startsWith(`${step.context.playbookFolder}/group_vars/`))
    .map(textAt);
  const isInInventory = (name: string): boolean =>
    inventories.some((text) => new RegExp(`\\b${name} *[:=]`).test(text));
  if (rules.flatMap(variablesOf).some(isInInventory)) return true;
  const own = new Set(steps.map(({ task }) => task.path));
  return projectFiles(workspace, project).some(
    (path) => /\.ya?ml$/.test(path) && !own.has(path) && ALLOWS_SSH.every((sign) => sign.test(textAt(path))),
  );
}

function deliversRules(step: Step): boolean {
  return (
    /^(copy|template)$/.test(step.module) && step.calls.some(({ dest }) => RULE_FILES.test(textOfData(dest) ?? ""))
  );
}

/** Those that its arguments and its loop begin with. */
function variablesOf({ task: { args, node } }: Step): string[] {
  const texts = [...Object.values(args), loopOf(node)?.value].map((it) => (typeof it === "string" ? it : textOf(it)));
  return [...texts.join().matchAll(/\{\{\W*(\w+)/g)].map(([, name = ""]) => name);
}
