import { type Edit, insertion } from "../../../base/text/span.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import type { Source } from "../source/document.ts";
import { keysIn } from "../source/sketch.ts";
import { lineBefore } from "./typing.ts";

/** Gives the edit that adds a name to a file's `include`, outside every condition and loop; none where that can't be done. */
export function includer({ path, root, template, masked }: Source): (sls: string) => Edit[] {
  const blockAt = (offset: number): number | undefined =>
    nodesAt(template.body, offset).find((node) => "open" in node && offset < node.end)?.start;
  const list = keysIn(root).find(({ text }) => text === "include");
  if (!list) {
    const first = root.children[0]?.start ?? 0;
    const at = aboveComments(masked, blockAt(first) ?? first);
    // `{%- … -%}` would eat the line breaks on both its sides.
    if (/^\{[%#]-.*-[%#]\}/.test(template.text.slice(at))) return () => [];
    return (sls) => [insertion(path, at, `include:\n  - ${sls}\n\n`)];
  }
  const [first] = list.children;
  const last = list.children.findLast((item) => blockAt(item.start) === undefined);
  const at = masked.indexOf("\n", last?.blockEnd ?? list.end);
  const isBlockList = !first || (first.kind === "item" && !first.inFlow);
  if (at < 0 || !isBlockList || blockAt(list.start) !== undefined || blockAt(at) !== undefined) return () => [];
  return (sls) => [insertion(path, at, `\n${" ".repeat(first?.column ?? 2)}- ${sls}`)];
}

/** The start of a line, or of the comments right above it, which belong to it. A renderer line must stay first. */
function aboveComments(text: string, offset: number): number {
  const start = offset - lineBefore(text, offset).length;
  return start > 0 && /^#(?!!|jinja2:)/.test(lineBefore(text, start - 1)) ? aboveComments(text, start - 1) : start;
}
