import { isDeepStrictEqual } from "node:util";
import { reachable, sameItems } from "../../../../base/collections.ts";
import { hasUnknown, UNKNOWN } from "../../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { stringOf } from "../../../compile/declarations.ts";
import { Lookup, type Named } from "../../../compile/lookup.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { globMatcher, isGlob } from "../../../render/glob.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { filesReaching, includedBy } from "../../../tree/include-graph.ts";
import { placeOf, slsFilesIn } from "../../../tree/layout.ts";
import { filesOfInclude } from "../../../tree/load.ts";
import { type OutlinedState, outlineOf } from "../../../tree/outline.ts";
import { highstatesOf } from "../../../tree/top.ts";

/** What a requisite or an `extend` looks for. */
export interface Wanted {
  readonly module: string;
  readonly target: string;
  /** `glob` for most requisites; `exact` for `listen`; `value` for `use` and the `_in` forms, which take any argument. */
  readonly by: "glob" | "exact" | "value" | "extend";
}

/** A look at a few included files usually saves reading the whole tree. */
const MOST_NEAR = 8;

function holds(lookup: Lookup<OutlinedState>, { module, target, by }: Wanted): boolean {
  if (by === "extend") return lookup.exactly("id", target).some(({ isExtension }) => !isExtension);
  return (by === "glob" ? lookup.matching(module, target) : lookup.exactly(module, target)).length > 0;
}

/** Typing a requisite changes a file's outline, but not this part of it. */
const namedIn = query((workspace, path) => outlineOf(workspace, path).named, isDeepStrictEqual);

const lookupOfFile = query((workspace, path) => new Lookup(namedIn(workspace, path)));

const lookupOfTree = query(
  (workspace, tree) => new Lookup(slsFilesIn(workspace, tree).flatMap((path) => namedIn(workspace, path))),
);

/** Whether a file has the text where no outline shows it: as another argument, or where Belay can't render. */
function mayHold(workspace: Workspace, path: string, { module, target, by }: Wanted): boolean {
  const text = workspace.file(path)?.text;
  if (!text?.includes(target)) return false;
  const documents = documentsOf(workspace, path);
  if (documents.every(({ open }) => open) || isInUntakenBranch(text, target, documents)) return true;
  const declarations = by === "value" || by === "extend" ? documents.flatMap((document) => document.declarations) : [];
  return declarations.some(
    (each) => each.module === module && each.arguments.some(({ value }) => stringOf(value) === target),
  );
}

/** Whether the target stands as an id, a `name` or an item of `names`, in text that no rendering reached. */
function isInUntakenBranch(text: string, target: string, documents: readonly SlsDocument[]): boolean {
  const word = target.replace(/\W/g, "\\$&");
  // With the word first, the search doesn't look behind every character of the tree.
  const declaration = new RegExp(`${word}(?=["']? *(:|$))(?<=^ *(- +(name: +)?)?["']?${word})`, "gm");
  const isEmitted = (offset: number): boolean =>
    documents.some(({ path, rendering }) =>
      rendering.map.segments.some(
        ({ source }) => source.path === path && source.start <= offset && offset < source.end,
      ),
    );
  return [...text.matchAll(declaration)].some(({ index }) => !isEmitted(index));
}

const isInTree = query((workspace, key): boolean => {
  const [tree, wanted] = JSON.parse(key) as [string, Wanted];
  return holds(lookupOfTree(workspace, tree), wanted);
});

const isHiddenInTree = query((workspace, key): boolean => {
  const [tree, wanted] = JSON.parse(key) as [string, Wanted];
  return slsFilesIn(workspace, tree).some((path) => mayHold(workspace, path, wanted));
});

/** Whether a file may bring states that Belay can't see. */
const isOpen = query((workspace, path): boolean => {
  const { tree } = placeOf(workspace, path);
  const documents = documentsOf(workspace, path);
  return (
    documents.length === 0 ||
    documents.some(
      ({ open, includes }) => open || includes.some((include) => filesOfInclude(workspace, tree, include).length === 0),
    )
  );
});

/** The included names of which only a part is known. Any file that fits one may be in that run. */
const looseIncludesIn = query((workspace, tree): readonly string[] => {
  const includes = slsFilesIn(workspace, tree).flatMap((path) =>
    documentsOf(workspace, path).flatMap((each) => each.includes),
  );
  return [...new Set(includes.flatMap(({ sls = "" }) => (hasUnknown(sls) && /\w/.test(sls) ? sls : [])))];
}, sameItems);

function matcherOfPartlyUnknown(text: string): (whole: string) => boolean {
  return globMatcher(text.replace(/[*?[]/g, "[$&]").replaceAll(UNKNOWN, "*"));
}

/** The states that can be in a run with a file, or `undefined` if such a run may hold others, too. */
export const companyOf = query((workspace, path): readonly Named[] | undefined => {
  const { tree } = placeOf(workspace, path);
  if (isOpen(workspace, path)) return undefined;
  const reaching = filesReaching(workspace, path);
  const patterns = looseIncludesIn(workspace, tree).map(matcherOfPartlyUnknown);
  if ([...reaching].some((file) => patterns.some((matches) => matches(placeOf(workspace, file).sls)))) return undefined;
  const starts = new Set([...reaching].filter((file) => !file.endsWith("/top.sls")));
  for (const { includes } of starts.size < reaching.size ? highstatesOf(workspace, tree) : []) {
    const found = includes.map((include) => filesOfInclude(workspace, tree, include));
    if (!found.flat().some((file) => reaching.has(file.path))) continue;
    if (found.some((files) => files.length === 0)) return undefined;
    for (const file of found.flat()) starts.add(file.path);
  }
  const files = [...reachable(starts, (file) => includedBy(workspace, file).map((included) => included.path))];
  return files.some((file) => isOpen(workspace, file)) ? undefined : files.flatMap((file) => namedIn(workspace, file));
});

function mayMatch(text: string, { target, by }: Wanted): boolean {
  if (!hasUnknown(text)) return false;
  if (by === "glob" && isGlob(target)) return true;
  return matcherOfPartlyUnknown(text)(target);
}

/** The states whose id is built from unknown data and words of its own, such as `{{ name }}_sql_user`. */
const partlyNamedIn = query((workspace, tree): readonly Named[] => {
  const named = slsFilesIn(workspace, tree).flatMap((path) => namedIn(workspace, path));
  return named.filter(({ id }) => hasUnknown(id) && /[a-z]{3}/i.test(id));
}, isDeepStrictEqual);

/** Whether no state in the roots is the target, and nothing unknown in a run with the file could be. */
export function isNowhere(workspace: Workspace, path: string, wanted: Wanted): boolean {
  const isIn = (file: string): boolean => holds(lookupOfFile(workspace, file), wanted);
  const near = includedBy(workspace, path);
  if (isIn(path) || (near.length <= MOST_NEAR && near.some((file) => isIn(file.path)))) return false;
  const { tree } = placeOf(workspace, path);
  const key = JSON.stringify([tree, wanted]);
  if (isOpen(workspace, path) || isInTree(workspace, key)) return false;
  const mayBe = ({ module, id, name }: Named): boolean =>
    (wanted.by === "extend" || wanted.module === "id" || wanted.module === module || hasUnknown(module)) &&
    (mayMatch(id, wanted) || mayMatch(name, wanted) || (hasUnknown(module) && [id, name].includes(wanted.target)));
  if (partlyNamedIn(workspace, tree).some((state) => mayBe({ ...state, name: "" }))) return false;
  return companyOf(workspace, path)?.some(mayBe) === false && !isHiddenInTree(workspace, key);
}
