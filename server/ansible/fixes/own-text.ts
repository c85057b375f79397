import type { Refusal } from "../../model/fix.ts";
import { valueAt } from "../../syntax/yaml/node.ts";
import { readingsOf } from "../effects/commands.ts";
import { effectsOf } from "../effects/effects.ts";
import { PlayTask } from "../tasks/play-task.ts";
import { fieldsOf } from "../tasks/task.ts";
import { variableOf } from "../tasks/templating.ts";
import { Variables } from "../tasks/variables.ts";

export const NOT_ALWAYS: Refusal = { reason: "A variable picks the task's command, so elsewhere it may not reboot." };

/**
 * Whether a task reboots wherever it is used. Another play or host can give `command: "{{ cmd }}"` any command, so
 * only the variables that are set right around the task count, and those that are named for a reboot.
 */
export function alwaysReboots({ task, context, play }: PlayTask): boolean {
  const variables = new Variables()
    .written("play", fieldsOf(play?.path === task.path ? valueAt(play.node, "vars") : undefined))
    .written("task", fieldsOf(valueAt(task.node, "vars")))
    .with("given", (name) => {
      const value = /reboot|shutdown/i.test(name) ? variableOf(name, context.variables) : undefined;
      return value === undefined ? undefined : { value };
    });
  const own = new PlayTask(task, { ...context, variables });
  const branches = own.loops ? [] : readingsOf(own);
  return (
    effectsOf(own).some(({ action }) => action === "reboot") &&
    branches.every(({ effects }) => effects.some(({ action }) => action === "reboot"))
  );
}
