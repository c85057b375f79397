import { isDeepStrictEqual } from "node:util";
import type { Span } from "../../base/text/span.ts";
import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { type Block, canonical, type Definition, type Expression, walk } from "../syntax/ast.ts";
import { type Manifest, parseManifest } from "../syntax/parse.ts";

/** A class, defined type, function or node; or the statements at the top of a file, which count as a node. */
export interface Unit {
  readonly keyword: Exclude<Definition["keyword"], "type" | "plan">;
  readonly name: string;
  readonly path: string;
  /** Its place among the file's definitions, or -1 for the top. */
  readonly index: number;
  /** The classes and defined types that it may declare, as far as the text shows. */
  readonly mentions: readonly string[];
  /** It declares something by a name that is put together, which may be that of any class below it. */
  readonly computesNames: boolean;
}

type UnitDefinition = Definition & Pick<Unit, "keyword">;

export const manifestAt = query((workspace, path): Manifest => parseManifest(workspace.file(path)?.text ?? ""));

/** A file's definitions, with the full name of those that lie inside a class. */
export const definitionsAt = query((workspace, path): readonly UnitDefinition[] => {
  const within = (body: Block, prefix: string): UnitDefinition[] =>
    body.flatMap((node) => {
      if (node.kind !== "definition" || node.keyword === "type" || node.keyword === "plan") return [];
      return [
        { ...node, keyword: node.keyword, name: prefix + node.name },
        ...within(node.body, `${prefix + node.name}::`),
      ];
    });
  return within(manifestAt(workspace, path).body, "");
});

/** Holds no offsets, so that most edits leave it, and the index that is made of it, as it was. */
export const unitsAt = query((workspace, path): readonly Unit[] => {
  const unitAt = (index: number, keyword: Unit["keyword"], name: string, parent?: string): Unit => {
    const { mentions, computesNames } = mentionsIn(codeOf(workspace, { path, index }));
    return { keyword, name, path, index, mentions: parent ? [parent, ...mentions] : mentions, computesNames };
  };
  const units = definitionsAt(workspace, path).map((it, index) => unitAt(index, it.keyword, it.name, it.parent));
  const hasTop = manifestAt(workspace, path).body.some(({ kind }) => kind !== "definition");
  return hasTop ? [...units, unitAt(-1, "node", "")] : units;
}, isDeepStrictEqual);

/** A unit's defaults and statements, without the definitions among them. */
export function codeOf(workspace: Workspace, { path, index }: Pick<Unit, "path" | "index">): Block {
  const { parameters = [], body = manifestAt(workspace, path).body } = definitionsAt(workspace, path)[index] ?? {};
  return [...parameters.flatMap((it) => it.default ?? []), ...body].filter(({ kind }) => kind !== "definition");
}

/** A plain word counts only where it is declared, unless the code declares what a variable names. */
function mentionsIn(code: Block): Pick<Unit, "mentions" | "computesNames"> {
  const words = new Set<string>();
  const declared: (string | undefined)[] = [];
  walk(code, (node, parent) => {
    for (const name of namesDeclaredBy(node)) declared.push(writtenText(name));
    const isCallee = parent?.kind === "call" && parent.callee === node;
    const text = isCallee || parent?.kind === "access" ? undefined : writtenText(node);
    if (text !== undefined && /^[\w:]+$/.test(text)) words.add(text);
  });
  const computesNames = declared.some((name) => name === undefined || hasUnknown(name));
  const names = [...words].filter((word) => computesNames || word.includes("::") || declared.includes(word));
  return { mentions: [...new Set(names.map(canonical))], computesNames };
}

function namesDeclaredBy(node: Expression): readonly Expression[] {
  const itemsOf = (names: Expression): readonly Expression[] => (names.kind === "array" ? names.items : [names]);
  if (node.kind === "resource")
    return writtenText(node.type) === "class" ? node.bodies.flatMap(({ title }) => itemsOf(title)) : [node.type];
  if (node.kind !== "call") return [];
  const callee = writtenText(node.callee) ?? "";
  if (/^(include|contain|require)$/.test(callee)) return node.args.flatMap(itemsOf);
  if (!/(create_resources|ensure_resources?|hiera_include)$/.test(callee)) return [];
  return node.args.slice(0, callee === "hiera_include" || node.args.some((it) => writtenText(it) === "class") ? 2 : 1);
}

/** The text of a bare word or a string, in which each interpolation is unknown. */
export function writtenText(node: Expression): string | undefined {
  if (node.kind !== "string") return node.kind === "name" ? node.name : undefined;
  let text = "";
  for (const part of node.parts) text += part.kind === "chunk" ? part.text : UNKNOWN;
  return text;
}

/** `a::b` for `a::b::c`. */
export function classAbove(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf("::")));
}

export const namesWindows = query((workspace, path) => /windows/i.test(workspace.file(path)?.text ?? ""));

/** Its name, or the start of its file. */
export function spanOf(workspace: Workspace, { path, index }: Unit): Span {
  const { start = 0, end = 0 } = definitionsAt(workspace, path)[index]?.nameAt ?? {};
  return { path, start, end };
}

export function moduleOf({ name, keyword }: Unit): string {
  return keyword === "node" ? "" : (name.split("::", 1)[0] ?? "");
}

export function keyOf({ index, path }: Unit): string {
  return `${index} ${path}`;
}
