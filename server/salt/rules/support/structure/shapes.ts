import { textOf, type YamlEntry, type YamlNode } from "../../../../syntax/yaml/node.ts";
import type { Series } from "../../../catalog/series.ts";
import { isUnknown } from "../../../compile/declarations.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { asListItem, type Change, fixOf, insertAt } from "../../../fixes/edit/rendered-text.ts";
import { templateOf } from "../../../render/template.ts";
import type { Subject } from "../file-rule.ts";
import type { RenderedProblem } from "./certain-problems.ts";

/** A rendering whose shape is being checked, with the text of its template. */
export interface Shape {
  readonly document: SlsDocument;
  readonly subject: Subject;
  readonly source: string;
}

export const REFUSED = "so Salt refuses the run";

export function isBlank(node: YamlNode): boolean {
  return node.kind === "scalar" && node.value === null;
}

/** Blank lines, comments and the Jinja statements that write nothing. */
const SILENT = /(?:\s|#.*|\{#[\s\S]*?#\}|\{%(?![-+]?\s*(?:include|call)\b)[\s\S]*?%\})*/y;

/** Whether a key's value is unknown, or is missing only in this rendering: the template has more for it. */
export function mayBeFilled({ document, subject, source }: Shape, { key, value }: YamlEntry): boolean {
  if (isUnknown(value)) return true;
  const { grains, pillar } = subject.workspace.options;
  if (!isBlank(value) || (grains && pillar && !document.rendering.guessed)) return false;
  const { map, text } = document.rendering;
  const colon = map.exact({ start: key.end, end: key.end + 1 });
  if (colon?.path !== document.path || templateOf(subject.workspace, colon.path).hasLineTags) return true;
  SILENT.lastIndex = colon.end;
  const next = colon.end + (SILENT.exec(source)?.[0].length ?? 0);
  if (!source.slice(colon.end, next + 2).includes("{")) return false;
  const nextLine = source.slice(source.lastIndexOf("\n", next) + 1).split("\n", 1)[0] ?? "";
  const depth = nextLine.search(/\S|$/) - (key.start - text.lastIndexOf("\n", key.start) - 1);
  return depth > 0 || (depth === 0 && source[next] === "-") || (source[next] === "{" && !/:\s*$/.test(nextLine));
}

/** The fault of a key that must hold a list and doesn't. */
export function* notAList(
  shape: Shape,
  entry: YamlEntry,
  series?: readonly Series[],
  outcome = REFUSED,
): Iterable<RenderedProblem> {
  const { key, value } = entry;
  if (value.kind === "list" || mayBeFilled(shape, entry)) return;
  const name = textOf(key);
  const advice = isBlank(value) ? "Remove it, or give it items." : 'Start each of its items with "- ".';
  yield {
    at: key,
    evidence: [key, ...(isBlank(value) ? [] : [{ start: value.start, end: value.start + 1 }])],
    message: `"${name}" must hold a list, ${outcome.replace(/^so/, "or else")}. ${advice}`,
    series,
    fix: fixOf(shape.document, `Make "${name}" a list`, listChanges(shape, entry)),
  };
}

function listChanges({ document, subject, source }: Shape, { key, value }: YamlEntry): Change[] | undefined {
  if (value.start < key.end) return undefined;
  if (value.kind === "scalar") {
    const isOneName = !textOf(key)?.includes(".") && typeof value.value === "string" && /^[\w./*-]+$/.test(value.value);
    return isOneName && !value.text.startsWith("-") && value.style !== "block"
      ? [insertAt(value.start, "["), insertAt(value.end, "]")]
      : undefined;
  }
  if (value.kind !== "map" || value.flow) return undefined;
  const items = value.entries.map((entry) => {
    const block = { start: entry.key.start, end: Math.max(entry.key.end, entry.value.end) };
    if (block.start < value.start) return undefined;
    if (document.rendering.text[block.start] !== "-") return asListItem(document, block, source);
    // The dash is there, and lacks its space. Lines below it would change their meaning if it moved alone.
    return document.rendering.text.slice(block.start, block.end).includes("\n")
      ? undefined
      : [insertAt(block.start + 1, " ")];
  });
  const { end } = document.rendering.map.locate(value);
  const whole = source.slice(document.rendering.map.locate(key).end, end);
  // A branch that this rendering left out would keep the old shape.
  const goesOn = /^.*\n\s*\{%[-+]?\s*(if|for|else|elif)\b/.test(source.slice(end));
  const { hasLineTags } = templateOf(subject.workspace, document.path);
  return items.includes(undefined) || whole.includes("{%") || goesOn || hasLineTags
    ? undefined
    : items.flatMap((changes) => changes ?? []);
}
