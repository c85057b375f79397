import type { Edit } from "../../base/text/span.ts";
import type { Step } from "../run/step.ts";
import { fileToEdit, MapEditor } from "./map-editor.ts";

/** Replaces an argument that is written as a plain number. */
export function replaceNumber(step: Step, key: string, text: string): Edit | undefined {
  const { path, args, entry } = step.task;
  const file = fileToEdit(step);
  if (!file) return undefined;
  const written = args[key];
  if (typeof written !== "string") {
    const isOwn = written && entry.value.start <= written.start && written.end <= entry.value.end;
    if (!isOwn || written.kind !== "scalar" || !/^\d+$/.test(String(written.value))) return undefined;
    return { at: { path, start: written.start, end: written.end }, text };
  }
  const line = file.text.slice(entry.value.start, entry.value.end);
  const number = new RegExp(`(?<=\\b${key}=)\\d+\\b`).exec(line);
  const start = entry.value.start + (number?.index ?? 0);
  return number ? { at: { path, start, end: start + number[0].length }, text } : undefined;
}

/** Adds arguments to a task's module, in the form that it already uses. */
export function addArguments(step: Step, args: Readonly<Record<string, string>>): Edit | undefined {
  const { value } = step.task.entry;
  const file = fileToEdit(step);
  if (!file) return undefined;
  const pairs = Object.entries(args);
  const lines = pairs.map(([key, text]) => `${key}: ${text}`);
  if (value.kind === "map" && value.flow && file.text[value.start] === "{" && value.start > step.task.entry.key.start) {
    const end = value.entries.at(-1)?.value.end ?? value.start + 1;
    const text = (value.entries.length > 0 ? ["", ...lines] : lines).join(", ");
    return { at: { path: step.task.path, start: end, end }, text };
  }
  if (value.kind !== "scalar") return MapEditor.of(file, value)?.add(lines);
  if (value.value === null)
    return MapEditor.ofTask(step)?.add(
      lines.map((line) => `  ${line}`),
      step.task.entry,
    );
  if (value.style !== "plain") return undefined;
  const text = pairs.map(([key, each]) => ` ${key}=${each}`).join("");
  return { at: { path: step.task.path, start: value.end, end: value.end }, text };
}
