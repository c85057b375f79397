import { valueAt } from "../../syntax/yaml/node.ts";
import { readingsOf } from "../effects/commands.ts";
import { effectOn } from "../effects/effects.ts";
import { Step } from "../run/step.ts";
import { fieldsOf } from "../run/task.ts";
import { variableOf } from "../run/templating.ts";
import { Variables } from "../run/variables.ts";

/**
 * Whether a task reboots wherever it is used. Another play or host can give `command: "{{ cmd }}"` any command, so
 * only the variables that are set right around the task count, and those that are named for a reboot.
 */
export function alwaysReboots({ task, context, play }: Step): boolean {
  const variables = new Variables()
    .written("play", fieldsOf(play?.path === task.path ? valueAt(play.node, "vars") : undefined))
    .written("task", fieldsOf(valueAt(task.node, "vars")))
    .with("given", (name) => {
      const value = /reboot|shutdown/i.test(name) ? variableOf(name, context.variables) : undefined;
      return value === undefined ? undefined : { value };
    });
  const own = new Step(task, { ...context, variables });
  const branches = own.loops ? [] : readingsOf(own);
  return (
    effectOn(own, "host", "reboot") !== undefined &&
    branches.every(({ effects }) => effects.some(({ action }) => action === "reboot"))
  );
}
