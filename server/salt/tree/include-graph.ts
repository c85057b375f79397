import { isDeepStrictEqual } from "node:util";
import { query, type Workspace } from "../../workspace/workspace.ts";
import { append, reachable, sameItems } from "../compile/collections.ts";
import { documentsOf } from "./documents.ts";
import { placeOf, slsFilesIn } from "./layout.ts";
import { filesOfInclude } from "./load.ts";
import { entriesForTree, topFileOf } from "./top.ts";

/** A file whose text has none of these renders to no `include`. */
const MAY_INCLUDE = /include|\{%[-+]?\s*(from|import|extends)/;

/** The files that a file includes in any of its renderings. */
export const includedBy = query((workspace, path): readonly string[] => {
  if (!MAY_INCLUDE.test(workspace.file(path)?.text ?? "")) return [];
  const { tree } = placeOf(workspace, path);
  const includes = documentsOf(workspace, path).flatMap((document) => document.includes);
  return [...new Set(includes.flatMap((include) => filesOfInclude(workspace, tree, include).map((file) => file.path)))];
}, sameItems);

/** The files that a tree's top file names. */
export const appliedByTop = query((workspace, tree): readonly string[] => {
  const top = topFileOf(workspace, tree);
  const entries = (top === undefined ? [] : documentsOf(workspace, top)).flatMap((document) =>
    entriesForTree(document, tree),
  );
  const files = entries.flatMap(({ includes }) =>
    includes.flatMap((include) => filesOfInclude(workspace, tree, include)),
  );
  return [...new Set(files.map(({ path }) => path))];
}, sameItems);

const includersIn = query((workspace, tree): ReadonlyMap<string, readonly string[]> => {
  const includers = new Map<string, string[]>();
  for (const path of slsFilesIn(workspace, tree))
    for (const included of includedBy(workspace, path)) append(includers, included, path);
  const top = topFileOf(workspace, tree);
  if (top !== undefined) for (const applied of appliedByTop(workspace, tree)) append(includers, applied, top);
  return includers;
}, isDeepStrictEqual);

/** The files that name a file directly, a top file among them. */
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
