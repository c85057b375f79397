import { isDeepStrictEqual } from "node:util";
import { reachable, sameItems } from "../../../../base/collections.ts";
import { hasUnknown, UNKNOWN } from "../../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Named } from "../../../compile/lookup.ts";
import { globMatcher } from "../../../render/glob.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { filesReaching, includedBy } from "../../../tree/include-graph.ts";
import { placeOf, slsFilesIn, type Tree } from "../../../tree/layout.ts";
import { filesOfInclude } from "../../../tree/load.ts";
import { outlineOf } from "../../../tree/outline.ts";
import { highstatesOf } from "../../../tree/top.ts";

/** The states that can be in a run with a file, or `undefined` if such a run may hold some that Belay can't see. */
export const companyOf = query((workspace, path): readonly Named[] | undefined => {
  if (isOpen(workspace, path)) return undefined;
  const reaching = filesReaching(workspace, path);
  const { tree } = placeOf(workspace, path);
  const entries = isLooselyIncluded(workspace, tree, reaching) ? undefined : entriesOf(workspace, tree, reaching);
  if (!entries) return undefined;
  const files = [...reachable(entries, (file) => includedBy(workspace, file).map((included) => included.path))];
  return files.some((file) => isOpen(workspace, file)) ? undefined : files.flatMap((file) => namedIn(workspace, file));
});

/** The files that a run may start from to reach one of these, or `undefined` if a top file adds one that is unknown. */
function entriesOf(workspace: Workspace, tree: Tree, reaching: ReadonlySet<string>): Set<string> | undefined {
  const entries = new Set([...reaching].filter((file) => !file.endsWith("/top.sls")));
  const isInTopFile = entries.size < reaching.size;
  for (const { includes } of isInTopFile ? highstatesOf(workspace, tree) : []) {
    const found = includes.map((include) => filesOfInclude(workspace, tree, include));
    if (!found.flat().some((file) => reaching.has(file.path))) continue;
    if (found.some((files) => files.length === 0)) return undefined;
    for (const file of found.flat()) entries.add(file.path);
  }
  return entries;
}

/** Whether an include of which only a part is known may name one of these files. */
function isLooselyIncluded(workspace: Workspace, tree: Tree, files: ReadonlySet<string>): boolean {
  const patterns = looseIncludesIn(workspace, tree).map(matcherOfPartlyUnknown);
  return [...files].some((file) => patterns.some((matches) => matches(placeOf(workspace, file).sls)));
}

const looseIncludesIn = query(
  (workspace, tree): readonly string[] => [
    ...new Set(slsFilesIn(workspace, tree).flatMap((path) => looseIncludesOf(workspace, path))),
  ],
  sameItems,
);

const looseIncludesOf = query((workspace, path): readonly string[] => {
  const includes = documentsOf(workspace, path).flatMap((each) => each.includes);
  return includes.flatMap(({ sls = "" }) => (hasUnknown(sls) && /\w/.test(sls) ? sls : []));
}, sameItems);

/** Whether a file may bring states that Belay can't see. */
export const isOpen = query((workspace, path): boolean => {
  const { tree } = placeOf(workspace, path);
  const documents = documentsOf(workspace, path);
  return (
    documents.length === 0 ||
    documents.some(
      ({ open, includes }) => open || includes.some((include) => filesOfInclude(workspace, tree, include).length === 0),
    )
  );
});

/** Typing a requisite changes a file's outline, but not this part of it. */
export const namedIn = query((workspace, path) => outlineOf(workspace, path).named, isDeepStrictEqual);

export function matcherOfPartlyUnknown(text: string): (whole: string) => boolean {
  return globMatcher(text.replace(/[*?[]/g, "[$&]").replaceAll(UNKNOWN, "*"));
}
