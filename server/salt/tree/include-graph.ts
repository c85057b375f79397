import { isDeepStrictEqual } from "node:util";
import { append, reachable, sameItems } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Include, SlsDocument } from "../compile/model.ts";
import { documentsOf } from "./documents.ts";
import { placeOf, type SlsFile, slsFilesIn, type Tree } from "./layout.ts";
import { filesOfInclude } from "./load.ts";
import { entriesForTree, topFileOf } from "./top.ts";

/** A file whose text has none of these renders to no `include`. */
const MAY_INCLUDE = /include|(\{%[-+]?|^[ \t]*[^\w\s]+)\s*(from|import|extends)/m;

/** What a document applies: its `include` list or, for a top file, the names under all its targets. */
export function includesOf(document: SlsDocument, tree: Tree): readonly Include[] {
  return document.role === "top"
    ? entriesForTree(document, tree).flatMap(({ includes }) => includes)
    : document.includes;
}

function filesNamedIn(workspace: Workspace, tree: Tree, path: string): SlsFile[] {
  const includes = documentsOf(workspace, path).flatMap((document) => includesOf(document, tree));
  const files = includes.flatMap((include) => filesOfInclude(workspace, tree, include));
  return [...new Map(files.map((file) => [file.sls, file])).values()];
}

/** The files that a file includes, or as a top file applies, in any of its renderings: once for each name that it uses. */
export const includedBy = query((workspace, path): readonly SlsFile[] => {
  const mayInclude =
    workspace.options.exhaustive || path.endsWith("/top.sls") || MAY_INCLUDE.test(workspace.file(path)?.text ?? "");
  return mayInclude ? filesNamedIn(workspace, placeOf(workspace, path).tree, path) : [];
}, isDeepStrictEqual);

/** The files that a tree's top file names. */
export const appliedByTop = query((workspace, tree): readonly SlsFile[] => {
  const top = topFileOf(workspace, tree);
  return top === undefined ? [] : filesNamedIn(workspace, tree, top);
}, isDeepStrictEqual);

const includersIn = query((workspace, tree): ReadonlyMap<string, readonly string[]> => {
  const includers = new Map<string, string[]>();
  for (const path of slsFilesIn(workspace, tree)) {
    for (const included of includedBy(workspace, path)) append(includers, included.path, path);
  }
  const top = topFileOf(workspace, tree);
  if (top !== undefined) for (const applied of appliedByTop(workspace, tree)) append(includers, applied.path, top);
  return includers;
}, isDeepStrictEqual);

/** The files that name a file directly, a top file among them; twice, if by two of its names. */
export const includersOf = query(
  (workspace, path): readonly string[] => includersIn(workspace, placeOf(workspace, path).tree).get(path) ?? [],
  sameItems,
);

/** The file, and all that lead to it through `include` or a top file. */
export function filesReaching(workspace: Workspace, path: string): Set<string> {
  return reachable([path], (file) => includersOf(workspace, file));
}

/** Sorts a tree into families: files that includes or the top file join, and that no run leaves. */
const familiesIn = query((workspace, tree): ReadonlyMap<string, readonly string[]> => {
  const neighbours = new Map<string, string[]>();
  for (const [included, paths] of includersIn(workspace, tree)) {
    for (const path of paths) {
      append(neighbours, included, path);
      append(neighbours, path, included);
    }
  }
  const families = new Map<string, readonly string[]>();
  for (const path of neighbours.keys()) {
    if (families.has(path)) continue;
    const family = [...reachable([path], (member) => neighbours.get(member) ?? [])].sort();
    for (const member of family) families.set(member, family);
  }
  return families;
});

/** The first file of a file's family. A query keyed by it is computed once for them all. */
export const familyHeadOf = query(
  (workspace, path): string => familiesIn(workspace, placeOf(workspace, path).tree).get(path)?.[0] ?? path,
);

export const familyOf = query(
  (workspace, head): readonly string[] => familiesIn(workspace, placeOf(workspace, head).tree).get(head) ?? [head],
  sameItems,
);
