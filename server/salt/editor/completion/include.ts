import { contains, type Edit, insertion, type Range } from "../../../base/text/span.ts";
import type { If, Node } from "../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import type { Source } from "../source/document.ts";
import { keysIn, type Part } from "../source/sketch.ts";
import { lineBefore } from "./typing.ts";

/** Gives the edits that include an SLS name. */
type Includer = (sls: string) => Edit[];

/** Has a file include a name wherever the text at `cursor` is rendered; `undefined` where that can't be done. */
export function includer(source: Source, cursor: number): Includer | undefined {
  return inBody(source, { start: 0, end: source.masked.length }, cursor);
}

/** For the whole file, or a body in it. A rendering can have only one `include`, so each branch gets its own. */
function inBody(source: Source, body: Range, cursor: number): Includer | undefined {
  const list = keysIn(source.root).find((key) => key.text === "include" && contains(body, key.start));
  if (!list) return newList(source, body);
  const block = blockAt(source, body, list.start);
  if (!block) return addingTo(source, body, list);
  if (block.kind === "if") return inBranches(source, block, cursor);
  return contains(block, cursor) ? inBody(source, { start: block.start + 1, end: block.end }, cursor) : undefined;
}

function inBranches(source: Source, { branches, close }: If, cursor: number): Includer | undefined {
  if (!close) return undefined;
  const bodies = branches.map(({ open }, index) => ({
    start: open.end,
    end: (branches[index + 1]?.open ?? close).start,
  }));
  const own = bodies.find((body) => contains(body, cursor));
  if (own) return inBody(source, own, cursor);
  const all = bodies.map((body) => inBody(source, body, cursor));
  if (branches.at(-1)?.test) all.push(linesAt(source, close.start, (sls) => `{% else %}\ninclude:\n  - ${sls}\n`));
  return all.every((each) => each !== undefined) ? (sls) => all.flatMap((each) => each(sls)) : undefined;
}

function newList(source: Source, body: Range): Includer | undefined {
  const first = source.root.children.find(({ start }) => contains(body, start))?.start;
  if (first === undefined) return linesAt(source, body.end, (sls) => `include:\n  - ${sls}\n`);
  const line = first - lineBefore(source.masked, first).length;
  const at = blockAt(source, body, first)?.start ?? line;
  const above = aboveComments(source.masked, at);
  // `{%- … -%}` would eat the line breaks on both its sides.
  if (above < body.start || /^\{[%#]-.*-[%#]\}/.test(source.template.text.slice(at))) return undefined;
  return (sls) => [insertion(source.path, above, `include:\n  - ${sls}\n\n`)];
}

function addingTo(source: Source, body: Range, list: Part): Includer | undefined {
  const { path, masked } = source;
  const adding = (at: number, text: (sls: string) => string): Includer | undefined =>
    at < 0 || at > body.end || blockAt(source, body, at) ? undefined : (sls) => [insertion(path, at, text(sls))];
  const [first] = list.children;
  const last = list.children.findLast((item) => !blockAt(source, body, item.start));
  const opening = /^["']? ?:\s*\[/.exec(masked.slice(list.end))?.[0];
  if (opening) {
    // An entry such as `{base: web}` ends only after its last word.
    if (last?.children[0]?.kind === "scalar") return adding(last.blockEnd, (sls) => `, ${sls}`);
    return adding(list.end + opening.length, (sls) => (first ? `${sls}, ` : sls));
  }
  if (first && first.kind !== "item") return undefined;
  return adding(
    masked.indexOf("\n", last?.blockEnd ?? list.end),
    (sls) => `\n${" ".repeat(first?.column ?? 2)}- ${sls}`,
  );
}

/** Puts lines above a tag that begins its own. */
function linesAt({ path, template }: Source, tag: number, text: (sls: string) => string): Includer | undefined {
  const before = lineBefore(template.text, tag);
  return before.trim() ? undefined : (sls) => [insertion(path, tag - before.length, text(sls))];
}

/** The outermost condition, loop or other block of Jinja that lies in a body and holds an offset. */
function blockAt({ template }: Source, body: Range, offset: number): Node | undefined {
  const isBlock = (node: Node): boolean => "open" in node && node.kind !== "branch";
  return nodesAt(template.body, offset).find((node) => isBlock(node) && node.start >= body.start && offset < node.end);
}

/** The start of a line, or of the comments right above it, which belong to it. A renderer line must stay first. */
function aboveComments(text: string, offset: number): number {
  const start = offset - lineBefore(text, offset).length;
  return start > 0 && /^#(?!!|jinja2:)/.test(lineBefore(text, start - 1)) ? aboveComments(text, start - 1) : start;
}
