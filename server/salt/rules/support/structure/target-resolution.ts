import { isDeepStrictEqual } from "node:util";
import escapeRegExp from "escape-string-regexp";
import { append } from "../../../../base/collections.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { stringOf } from "../../../compile/declarations.ts";
import { Lookup, type Named } from "../../../compile/lookup.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { isGlob } from "../../../render/glob.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { includedBy } from "../../../tree/include-graph.ts";
import { placeOf, slsFilesIn } from "../../../tree/layout.ts";
import type { OutlinedState } from "../../../tree/outline.ts";

import { companyOf, isOpen, matcherOfPartlyUnknown, namedIn } from "./company.ts";
import { plainlyIntended } from "./typos.ts";

/** What a requisite or an `extend` looks for. */
export interface Wanted {
  readonly module: string;
  readonly target: string;
  /** `glob` for most requisites; `exact` for `listen`; `value` for `use` and the `_in` forms, which take any argument. */
  readonly by: "glob" | "exact" | "value" | "extend";
}

/** Whether a file names a target that is surely missing. Each test rules out one place that it could come from. */
export function isNowhere(workspace: Workspace, path: string, wanted: Wanted): boolean {
  if (!workspace.options.exhaustive && isNearby(workspace, path, wanted)) return false;
  if (isOpen(workspace, path)) return false;
  const { tree } = placeOf(workspace, path);
  const { module, target, by } = wanted;
  if (isDeclaredIn(workspace, tree, module, target, by)) return false;
  // Anywhere in the tree, pillar may complete an id to it. In a run with the file, it may do so for a name too.
  if (partlyKnownIdsIn(workspace, tree).some((state) => mayTurnOutAs({ ...state, name: "" }, wanted))) return false;
  const company = companyOf(workspace, path);
  if (!company || company.some((state) => mayTurnOutAs(state, wanted))) return false;
  return !isHiddenIn(workspace, tree, module, target, by);
}

/**
 * The state that a target is plainly a slip for, if no file of the tree has the target. A formula or unknown data could
 * still supply it, but hardly under that name.
 */
export function slipFor(workspace: Workspace, path: string, wanted: Wanted): string | undefined {
  const { module, target, by } = wanted;
  if (isGlob(target) || (!workspace.options.exhaustive && isNearby(workspace, path, wanted))) return undefined;
  const { tree } = placeOf(workspace, path);
  if (isDeclaredIn(workspace, tree, module, target, by)) return undefined;
  const fitting = by === "extend" ? "id" : module;
  // Unknown parts of two names are the same only within one file.
  const names = hasUnknown(target)
    ? namesByLength(namedIn(workspace, path), fitting)
    : namesOfTree(workspace, tree, fitting);
  const meant = plainlyIntended(
    target,
    [-1, 0, 1].flatMap((more) => names.get(target.length + more) ?? []),
  );
  return meant === undefined || isHiddenIn(workspace, tree, module, target, by) ? undefined : meant;
}

/** The ids and names of a module's states, by their length, which a slip changes by one at most. */
function namesByLength(states: readonly OutlinedState[], module: string): ReadonlyMap<number, readonly string[]> {
  const fitting = states.filter((state) => module === "id" || state.module === module);
  const byLength = new Map<number, string[]>();
  for (const name of new Set(fitting.flatMap(({ id, name }) => [id, name]))) append(byLength, name.length, name);
  return byLength;
}

const namesOfTree = query((workspace, tree, module: string) =>
  namesByLength(
    slsFilesIn(workspace, tree).flatMap((path) => namedIn(workspace, path)),
    module,
  ),
);

/** Whether these files may have a target that none of their outlines shows. */
export function mayBeAmong(workspace: Workspace, paths: readonly string[], wanted: Wanted): boolean {
  return paths.some(
    (path) => namedIn(workspace, path).some((state) => mayTurnOutAs(state, wanted)) || hides(workspace, path, wanted),
  );
}

/** A look at the file and a few that it includes usually saves reading the whole tree. */
export function isNearby(workspace: Workspace, path: string, wanted: Wanted): boolean {
  const isIn = (file: string): boolean => declares(lookupOfFile(workspace, file), wanted);
  const included = includedBy(workspace, path);
  return isIn(path) || (included.length <= MOST_NEARBY && included.some((file) => isIn(file.path)));
}

const MOST_NEARBY = 8;

const isDeclaredIn = query((workspace, tree, module: string, target: string, by: Wanted["by"]): boolean =>
  declares(lookupOfTree(workspace, tree), { module, target, by }),
);

function declares(lookup: Lookup<OutlinedState>, { module, target, by }: Wanted): boolean {
  if (by === "extend") return lookup.exactly("id", target).some(({ isExtension }) => !isExtension);
  return (by === "glob" ? lookup.matching(module, target) : lookup.exactly(module, target)).length > 0;
}

const lookupOfFile = query((workspace, path) => new Lookup(namedIn(workspace, path)));

const lookupOfTree = query(
  (workspace, tree) => new Lookup(slsFilesIn(workspace, tree).flatMap((path) => namedIn(workspace, path))),
);

/** The states whose id is built from unknown data and words of its own, such as `{{ name }}_sql_user`. */
const partlyKnownIdsIn = query((workspace, tree): readonly Named[] => {
  const named = slsFilesIn(workspace, tree).flatMap((path) => namedIn(workspace, path));
  return named.filter(({ id }) => hasUnknown(id) && /[a-z]{3}/i.test(id));
}, isDeepStrictEqual);

/** Whether unknown data in a state's module, id or name could make it the target. */
function mayTurnOutAs({ module, id, name }: Named, wanted: Wanted): boolean {
  const { target, by } = wanted;
  const mayComplete = (text: string): boolean =>
    hasUnknown(text) && ((by === "glob" && isGlob(target)) || matcherOfPartlyUnknown(text)(target));
  if (hasUnknown(module)) return [id, name].some((text) => text === target || mayComplete(text));
  const fitsModule = by === "extend" || wanted.module === "id" || wanted.module === module;
  return fitsModule && [id, name].some(mayComplete);
}

const isHiddenIn = query((workspace, tree, module: string, target: string, by: Wanted["by"]): boolean =>
  slsFilesIn(workspace, tree).some((path) => hides(workspace, path, { module, target, by })),
);

/** Whether a file has the text where no outline shows it: as another argument, or where Belay can't render. */
function hides(workspace: Workspace, path: string, { module, target, by }: Wanted): boolean {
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
  const word = escapeRegExp(target);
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
