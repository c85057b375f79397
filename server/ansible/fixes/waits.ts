import type { Edit } from "../../base/text/span.ts";
import type { Refusal } from "../../model/fix.ts";
import { textOf, valueAt } from "../../syntax/yaml/node.ts";
import type { Step } from "../run/step.ts";
import { MapEditor, refusalFor } from "./map-editor.ts";

/** A built-in module's name, spelt in full where the task beside it is. */
export function moduleName(beside: Step, module: string, collection = "ansible.builtin"): string {
  return textOf(beside.task.entry.key)?.includes(".") ? `${collection}.${module}` : module;
}

/** Adds a wait for the host after a task, on the same condition. A new handler would never be notified. */
export function addWait(step: Step, wait: readonly string[], keywords: readonly string[] = []): Edit | undefined {
  const editor = step.context.isHandler ? undefined : MapEditor.ofTask(step);
  const lines = ["name: Wait for the host to come back", ...wait];
  return editor?.addTask(
    [...lines, ...(step.loops ? [] : conditionOf(step, editor)), ...editor.copy("tags")],
    keywords,
  );
}

export function whyNoWait({ task, context }: Step): Refusal {
  const reason = context.isHandler
    ? "The task is a handler, and nothing would notify a new one that waits."
    : "Belay finds no safe place for a wait after the task.";
  return refusalFor(context.workspace, [task], reason);
}

/** With the task's own variables, which its condition may read. Its `register` may overwrite one that it read. */
function conditionOf({ task }: Step, editor: MapEditor): string[] {
  const when = editor.copy("when");
  const registered = textOf(valueAt(task.node, "register"));
  const isOverwritten = registered !== undefined && when.some((line) => line.split(/\W+/).includes(registered));
  return [...editor.copy("vars"), ...(isOverwritten ? [`when: ${registered} is not skipped`] : when)];
}

export function waitForConnection(beside: Step, delay: number): string[] {
  return [`${moduleName(beside, "wait_for_connection")}:`, `  delay: ${delay}`];
}

/** Under `delegate_to`, a bare `ansible_host` would be the delegate's. */
export const OWN_ADDRESS = '"{{ hostvars[inventory_hostname].ansible_host | default(inventory_hostname) }}"';
