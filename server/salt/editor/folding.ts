import type { Range } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { walk } from "../../syntax/jinja/syntax/walk.ts";
import { sourceOf } from "./source/document.ts";
import { partsBelow } from "./source/sketch.ts";

export interface Fold {
  /** Lines, from 0. The first stays in sight. */
  readonly startLine: number;
  readonly endLine: number;
  readonly isComment: boolean;
}

const COMMENT_LINES = /^(?: *#.*\n)+ *#.*/gm;
/** An editor folds by indentation only where no server answers, so files of other languages are left to it. */
const TEMPLATE = /\.(jinja2?|j2|tmpl)$/;

/** Indented blocks, Jinja blocks, long tags and comments. They nest properly, as editors require; where two cross, Jinja wins. */
export function foldsOf(workspace: Workspace, path: string): Fold[] | undefined {
  const source = sourceOf(workspace, path);
  const file = workspace.file(path);
  if (!source || !file || !(source.role || TEMPLATE.test(path))) return undefined;
  const lineOf = (offset: number): number => file.position(offset).line;
  const fold = ({ start, end }: Range, isComment = false): Fold => ({
    startLine: lineOf(start),
    endLine: lineOf(end),
    isComment,
  });
  const jinja = source.template.tags.map((tag) => fold(tag, tag.kind === "comment"));
  const upTo = (open: Range, next: Range | undefined): void => {
    if (next) jinja.push({ startLine: lineOf(open.start), endLine: lineOf(next.start) - 1, isComment: false });
  };
  walk(source.template.body, (node) => {
    if (node.kind === "if")
      for (const [index, { open }] of node.branches.entries()) upTo(open, node.branches[index + 1]?.open ?? node.close);
    else if ("close" in node) upTo(node.open, node.close);
  });
  const comments = [...source.masked.matchAll(COMMENT_LINES)].map(({ 0: { length }, index }) =>
    fold({ start: index, end: index + length }, true),
  );
  const blocks = source.role
    ? partsBelow(source.root).map(({ start, blockEnd }) => fold({ start, end: blockEnd }))
    : indentedBlocks(file.text);
  const isLong = ({ startLine, endLine }: Fold): boolean => startLine < endLine;
  const long = jinja.filter(isLong);
  const yaml = [...comments, ...blocks].filter(isLong).map((block) => clearOf(long, block));
  const byStart = new Map<number, Fold>();
  for (const each of [...long, ...yaml]
    .filter(isLong)
    .sort((a, b) => a.startLine - b.startLine || b.endLine - a.endLine))
    if (!byStart.has(each.startLine)) byStart.set(each.startLine, each);
  return [...byStart.values()];
}

/** Each line with the deeper ones that follow it, for a text of any language. */
function indentedBlocks(text: string): Fold[] {
  const folds: Fold[] = [];
  const open: { readonly line: number; readonly indent: number }[] = [];
  let endLine = 0;
  for (const [line, content] of [...text.split("\n"), "end"].entries()) {
    const indent = content.search(/\S/);
    if (indent < 0) continue;
    const ended = open.splice(open.findLastIndex((each) => each.indent < indent) + 1);
    folds.push(...ended.map((each) => ({ startLine: each.line, endLine, isComment: false })));
    open.push({ line, indent });
    endLine = line;
  }
  return folds;
}

/** A block that ends inside a Jinja block takes in all of it; one that begins inside ends with it. */
function clearOf(jinja: readonly Fold[], block: Fold): Fold {
  let { endLine } = block;
  for (const other of jinja)
    if (block.startLine < other.startLine && other.startLine <= endLine) endLine = Math.max(endLine, other.endLine);
  for (const other of jinja)
    if (other.startLine <= block.startLine && block.startLine <= other.endLine)
      endLine = Math.min(endLine, other.endLine);
  return { ...block, endLine };
}
