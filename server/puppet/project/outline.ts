import { isDeepStrictEqual } from "node:util";
import { query } from "../../workspace/workspace.ts";
import { type Block, canonical, type Definition, type Expression, plainText, walk } from "../syntax/ast.ts";
import { type Manifest, parseManifest } from "../syntax/parse.ts";

/** A class, defined type, function or node; or the statements at the top of a file, which count as a node. */
export interface Unit {
  readonly keyword: Definition["keyword"];
  readonly name: string;
  readonly path: string;
  /** Its place among the file's definitions, or -1 for the top. */
  readonly index: number;
  /** The classes and types that it may declare, as far as the text shows. */
  readonly mentions: readonly string[];
}

export const manifestAt = query((workspace, path): Manifest => parseManifest(workspace.file(path)?.text ?? ""));

/** A file's definitions, with the full name of those that lie inside a class. */
export const definitionsAt = query((workspace, path): readonly Definition[] => {
  const within = (body: Block, prefix: string): Definition[] =>
    body.flatMap((node) => {
      if (node.kind !== "definition" || node.keyword === "type" || node.keyword === "plan") return [];
      return [{ ...node, name: prefix + node.name }, ...within(node.body, `${prefix + node.name}::`)];
    });
  return within(manifestAt(workspace, path).body, "");
});

/** Holds no offsets, so that most edits leave it, and the index that is made of it, as it was. */
export const unitsAt = query((workspace, path): readonly Unit[] => {
  const units = definitionsAt(workspace, path).map(({ keyword, name, parent, body }, index): Unit => {
    return { keyword, name, path, index, mentions: [...(parent ? [parent] : []), ...mentionsIn(body)] };
  });
  const { body } = manifestAt(workspace, path);
  if (body.every(({ kind }) => kind === "definition")) return units;
  return [...units, { keyword: "node", name: "", path, index: -1, mentions: mentionsIn(body) }];
}, isDeepStrictEqual);

function mentionsIn(body: Block): string[] {
  const names = new Set<string>();
  const note = (node: Expression, parent: Expression | undefined): void => {
    const isCallee = parent?.kind === "call" && parent.callee === node;
    const text = parent?.kind === "access" || isCallee ? undefined : plainText(node);
    if (text && /^[\w:]+$/.test(text)) names.add(canonical(text));
  };
  walk(
    body.filter(({ kind }) => kind !== "definition"),
    note,
  );
  return [...names];
}
