// What an editor asks about Salt's files: navigation, hover, the outline and folding here, and more in the folders below.
// All of it works in half-typed text. This file knows which states a tree has, in every branch of its Jinja.

import { getOrAdd, reachable } from "../../base/collections.ts";
import { overlaps, type Span } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { Lookup, type Named } from "../compile/lookup.ts";
import { documentsOf } from "../tree/documents.ts";
import { filesReaching } from "../tree/include-graph.ts";
import { placeOf, resolveSls, slsFilesIn } from "../tree/layout.ts";
import { namesOf } from "../tree/outline.ts";
import { type Source, sourceOf } from "./source/document.ts";
import { expansionsOf } from "./source/expansions.ts";
import { SILENT } from "./source/mask.ts";
import { listedIn, type Part, scalarIn } from "./source/sketch.ts";
import { callOf } from "./source/slots.ts";

/** A state under one of its ids and names, in whichever branch of the Jinja it stands. */
export interface KnownState extends Named {
  readonly fun: string;
  /** Its id, or the call of the macro that writes it. */
  readonly at: Span;
}

/** What a requisite, an `extend` or an `exclude` names. */
export interface Target {
  readonly module: string;
  readonly texts: readonly string[];
  readonly byId?: boolean | undefined;
}

export const statesIn = query((workspace, path): readonly KnownState[] => {
  const source = sourceOf(workspace, path);
  const states = new Map<string, KnownState>();
  for (const state of source ? [...renderedStates(workspace, path), ...typedStates(workspace, source)] : [])
    getOrAdd(states, [state.at.start, state.module, state.id, state.name].join("\0"), () => state);
  return [...states.values()].sort((a, b) => a.at.start - b.at.start);
});

export function idPartsOf(source: Source): Part[] {
  return source.slots.flatMap(({ part, slot }) => (slot.kind === "id" && part.kind === "key" ? part : []));
}

/** The scalars that give a call its name or names. */
export function namePartsOf(call: Part): Part[] {
  return listedIn(call).flatMap((argument) =>
    argument.text === "names" ? listedIn(argument) : argument.text === "name" ? (scalarIn(argument) ?? []) : [],
  );
}

function typedStates(workspace: Workspace, source: Source): KnownState[] {
  return idPartsOf(source).flatMap((idPart) => {
    const at = { path: source.path, start: idPart.start, end: idPart.end };
    const ids = expansionsOf(workspace, source, idPart);
    return idPart.children.flatMap((part) => {
      const { module, fun: typed } = callOf(part);
      if (part.kind === "item" || hasUnknown(module)) return [];
      const fun = hasUnknown(typed) ? "…" : typed.replaceAll(SILENT, "");
      const names = namePartsOf(part).flatMap((name) => expansionsOf(workspace, source, name));
      // Which name goes with which turn of a loop, only the renderings tell.
      const namesFor = (id: string): string[] => (ids.length === 1 && names.length > 0 ? names : [id]);
      return ids.flatMap((id) => namesFor(id).map((name) => ({ module, fun, id, name, at })));
    });
  });
}

function renderedStates(workspace: Workspace, path: string): KnownState[] {
  const source = sourceOf(workspace, path);
  const typed = source ? idPartsOf(source) : [];
  return documentsOf(workspace, path).flatMap(({ declarations, rendering }) =>
    declarations.flatMap((declaration) => {
      const { module, fun, id, idEntry } = declaration;
      if (hasUnknown(id)) return [];
      const located = rendering.map.locate(idEntry.key);
      const { start, end } = typed.find((part) => overlaps(part, located)) ?? located;
      const at = { path, start, end };
      return namesOf(declaration).flatMap((name) => (hasUnknown(name) ? [] : { module, fun, id, name, at }));
    }),
  );
}

const lookupIn = query(
  (workspace, tree) => new Lookup(slsFilesIn(workspace, tree).flatMap((path) => statesIn(workspace, path))),
);

const lookupLoadedWith = query(
  (workspace, path) => new Lookup([...filesLoadedWith(workspace, path)].flatMap((file) => statesIn(workspace, file))),
);

/** The files that a file includes in any branch, even while it doesn't render. */
const includesIn = query((workspace, path): readonly string[] => {
  const source = sourceOf(workspace, path);
  const entries = source?.root.children.filter(({ text }) => text === "include").flatMap(listedIn) ?? [];
  const names = entries.flatMap((entry) => (source ? expansionsOf(workspace, source, scalarIn(entry) ?? entry) : []));
  return names.flatMap((name) => resolveSls(workspace, path, name));
});

/** The file, and all that it includes. */
export function filesLoadedWith(workspace: Workspace, path: string): Set<string> {
  return reachable([path], (file) => includesIn(workspace, file));
}

/**
 * The states that a target means in a file. Unrelated parts of a tree may use one id, so the nearest count:
 * those that the file loads, or else those of the runs that reach it, or else any in the tree.
 */
export function statesNamed(workspace: Workspace, path: string, { module, texts, byId }: Target): KnownState[] {
  return texts.flatMap((text) => {
    const isSpelling = /\{[{%]/.test(text);
    const among = (lookup: Lookup<KnownState>): KnownState[] => {
      const found = byId || isSpelling ? lookup.exactly(module, text) : lookup.matching(module, text);
      return found.filter(({ id }) => !byId || id === text);
    };
    // Most are found here, with no need to render the rest of the tree.
    const loaded = among(lookupLoadedWith(workspace, path));
    if (loaded.length > 0) return loaded;
    const all = among(lookupIn(workspace, placeOf(workspace, path).tree));
    if (all.length < 2) return all;
    const reached = reachable(filesReaching(workspace, path), (file) => includesIn(workspace, file));
    const beside = all.filter(({ at }) => reached.has(at.path));
    return beside.length > 0 ? beside : all;
  });
}
