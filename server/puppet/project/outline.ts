import { isDeepStrictEqual } from "node:util";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { query } from "../../base/workspace/workspace.ts";
import { type Block, canonical, type Definition, walk } from "../syntax/ast.ts";
import { type Manifest, parseManifest } from "../syntax/parse.ts";
import { holdsClue } from "./clues.ts";

/** A class, defined type, function or node; or the statements at the top of a file, which count as a node. */
export interface Unit {
  readonly keyword: Definition["keyword"];
  readonly name: string;
  readonly path: string;
  /** Its place among the file's definitions, or -1 for the top. */
  readonly index: number;
  /** The classes, types and Hiera keys that it may use, as far as the text shows. `$name` only reads a class. */
  readonly mentions: readonly string[];
  /** The files and templates that it may use, as `MODULE/PATH`. The module may be unknown. */
  readonly files: readonly string[];
  readonly hasClue: boolean;
}

const MODULE_FILE = /^(?:puppet:\/\/[^/]*\/modules\/)?([\w\uFDD0]+\/[\w./-]+)$/;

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
  const units = definitionsAt(workspace, path).map(({ keyword, name, parent, parameters, body }, index): Unit => {
    const skimmed = skim([...parameters.flatMap((parameter) => parameter.default ?? []), ...body]);
    return { keyword, name, path, index, ...skimmed, mentions: [...(parent ? [parent] : []), ...skimmed.mentions] };
  });
  const { body } = manifestAt(workspace, path);
  if (body.every(({ kind }) => kind === "definition")) return units;
  return [...units, { keyword: "node", name: "", path, index: -1, ...skim(body) }];
}, isDeepStrictEqual);

function skim(code: Block): Pick<Unit, "mentions" | "files" | "hasClue"> {
  const mentions = new Set<string>();
  const files = new Set<string>();
  let hasClue = false;
  walk(
    code.filter(({ kind }) => kind !== "definition"),
    (node, parent) => {
      if (node.kind === "variable" && /\w::/.test(node.name))
        mentions.add(`$${canonical(node.name.replace(/::\w+$/, ""))}`);
      if (node.kind !== "name" && node.kind !== "string") return;
      const text =
        node.kind === "name" ? node.name : node.parts.map((it) => (it.kind === "chunk" ? it.text : UNKNOWN)).join("");
      const isCallee = parent?.kind === "call" && parent.callee === node;
      if (/^[\w:]+$/.test(text) && parent?.kind !== "access" && !isCallee) mentions.add(canonical(text));
      const file = MODULE_FILE.exec(text)?.[1];
      if (file) files.add(file);
      hasClue ||= !isCallee && holdsClue(text);
    },
  );
  return { mentions: [...mentions], files: [...files], hasClue };
}

export function moduleOf({ name, keyword }: Unit): string {
  return keyword === "node" ? "" : name.replace(/::.*/, "");
}

export function keyOf({ index, path }: Unit): string {
  return `${index} ${path}`;
}
