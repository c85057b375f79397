import type { Range } from "../../../base/text/span.ts";
import type { Declaration } from "../../compile/model.ts";

/** How far a function is indented under its id, and the column of its arguments' dashes. */
export function layoutOf({ document, idEntry, moduleEntry }: Declaration): { step: number; dash: number } {
  const { text } = document.rendering;
  const columnOf = ({ start }: Range): number => start - text.lastIndexOf("\n", start - 1) - 1;
  const id = columnOf(idEntry.key);
  const step = idEntry.value.kind === "map" && !idEntry.value.flow ? columnOf(idEntry.value) - id : 2;
  const list = moduleEntry?.value;
  return { step, dash: list?.kind === "list" && !list.flow ? columnOf(list) : id + 2 * step };
}

export function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => (line === "" || line.startsWith("{%") ? line : " ".repeat(width) + line));
}
