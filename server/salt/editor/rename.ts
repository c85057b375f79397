import { contains, type Edit, insertion, type Span } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { Overlay } from "../../base/workspace/overlay.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { Lookup } from "../compile/lookup.ts";
import { globMatcher } from "../render/glob.ts";
import { placeOf, slsFilesOf } from "../tree/layout.ts";
import { type Outline, outlineOf } from "../tree/outline.ts";
import { type Source, sourceOf } from "./source/document.ts";
import { expansionsOf, hasJinja } from "./source/expansions.ts";
import { asScalar } from "./source/scalar.ts";
import type { Part } from "./source/sketch.ts";
import { idPartsOf, type KnownState, namePartsOf, statesIn, statesNamed } from "./states.ts";

/** A rename that would change what a run does is refused, with the reason. */
export class RenameRefused extends Error {}

export interface Renameable {
  /** The id or the requisite under the cursor. */
  readonly at: Span;
  readonly id: string;
  /** The file that has the state. */
  readonly home: Source;
}

export function renameableAt(workspace: Workspace, path: string, offset: number): Renameable {
  const source = sourceOf(workspace, path);
  const found = source?.slots.find(({ part, slot }) => /^(id|target)$/.test(slot.kind) && contains(part, offset));
  if (!source || !found) throw new RenameRefused("Only the id of a state can be renamed.");
  const { part, slot } = found;
  const { text: id, start, end } = part;
  const named = slot.kind === "target" ? statesNamed(workspace, path, { ...slot, texts: [id] }) : [];
  const [file, ...others] =
    slot.kind === "id" ? [path] : new Set(named.flatMap((each) => (each.id === id ? each.at.path : [])));
  const home = file === undefined ? undefined : sourceOf(workspace, file);
  const isTyped = ({ at }: KnownState): boolean => home?.masked.slice(at.start, at.end) === id;
  const states = home ? statesIn(workspace, home.path).filter((state) => state.id === id) : [];
  if (hasJinja(source, part) || !states.every(isTyped))
    throw new RenameRefused("Jinja writes this id, so it can't be renamed safely.");
  if (!home || states.length === 0) throw new RenameRefused(`No state has the id "${id}".`);
  if (others.length > 0) throw new RenameRefused(`Several files have a state "${id}". Rename it in one of them.`);
  return { at: { path, start, end }, id, home };
}

/** Renames a state and all that name it. A state that took its `name` from the id gets the old one written out. */
export function rename(workspace: Workspace, { id, home }: Renameable, newId: string): Edit[] {
  if (newId === id) return [];
  if (!/^\S(.*\S)?$/.test(newId) || /[*?[]|\{[{%#]|^__|^(include|extend|exclude)$/.test(newId))
    throw new RenameRefused(`"${newId}" can't be the id of a state.`);
  const files = [...new Set([home.path, ...slsFilesOf(workspace, home.path)])];
  const taken = files.flatMap((file) => statesIn(workspace, file)).find((state) => state.id === newId);
  if (taken) throw new RenameRefused(`${where(workspace, taken.at)} has the id "${newId}" already.`);

  const ids = idPartsOf(home).filter(({ text }) => text === id);
  const edits = [
    ...ids.flatMap((part) => [
      respelt(home, part, newId),
      ...part.children.flatMap((call) => keepingName(home, call, id)),
    ]),
    ...files.flatMap((file) => {
      const source = sourceOf(workspace, file);
      return source ? followers(workspace, source, { id, home: home.path, newId }) : [];
    }),
  ];
  const texts = new Map<string, string>();
  for (const file of new Set(edits.map(({ at }) => at.path)))
    texts.set(file, workspace.file(file)?.edited(edits.filter(({ at }) => at.path === file)) ?? "");
  const renamed = new Overlay(workspace, texts).workspace;
  for (const file of files)
    verify(workspace, file, outlineOf(texts.has(file) ? renamed : workspace, file), { id, home: home.path, newId });
  return edits;
}

interface Change {
  readonly id: string;
  readonly home: string;
  readonly newId: string;
}

/** The edits to a file's requisites, `extend` and `exclude`. */
function followers(workspace: Workspace, source: Source, { id, home, newId }: Change): Edit[] {
  const isOurs = (state: KnownState): boolean => state.id === id && state.at.path === home;
  return source.slots.flatMap(({ part, slot }) => {
    if (slot.kind !== "target") return [];
    const texts = expansionsOf(workspace, source, part).filter((text) => globMatcher(text)(id));
    const named = statesNamed(workspace, source.path, { ...slot, texts });
    if (!named.some(isOurs)) return [];
    if (part.text === id && named.every(isOurs)) return respelt(source, part, newId);
    const stillMatches = (state: KnownState): boolean =>
      texts.every((text) => [newId, state.name].some(globMatcher(text)));
    if (!slot.byId && named.filter(isOurs).every(stillMatches)) return [];
    const place = where(workspace, { path: source.path, start: part.start, end: part.end });
    throw new RenameRefused(`${place} names this state in a way that can't follow the rename. Change it first.`);
  });
}

function respelt({ path, masked }: Source, { start, end }: Part, text: string): Edit {
  const quotes = Number(/["']/.test(masked[start - 1] ?? "") && masked[end] === masked[start - 1]);
  return { at: { path, start: start - quotes, end: end + quotes }, text: asScalar(text) };
}

function keepingName({ path, masked }: Source, call: Part, id: string): Edit[] {
  if (call.kind === "item" || namePartsOf(call).length > 0) return [];
  const name = `name: ${asScalar(id)}`;
  const replacing = (start: number, end: number, text: string): Edit[] => [{ at: { path, start, end }, text }];
  const { parent, children, column } = call;
  const indent = (width: number): string => `\n${" ".repeat(width)}`;
  if (call.kind === "scalar") {
    if (call.inFlow || !parent) return replacing(call.start, call.end, `{${call.text}: [${name}]}`);
    const own = Math.max(column, parent.column + 2);
    return replacing(
      masked.indexOf(":", parent.end) + 1,
      call.blockEnd,
      `${indent(own)}${call.text}:${indent(own + 2)}- ${name}`,
    );
  }
  const afterColon = masked.indexOf(":", call.end) + 1;
  const [opening, closing] = /^ *\[( *\])?/.exec(masked.slice(afterColon)) ?? [];
  if (opening && (call.inFlow || !closing))
    return [insertion(path, afterColon + opening.indexOf("[") + 1, closing ? name : `${name}, `)];
  const item = `${indent(children[0]?.column ?? column + 2)}- ${name}`;
  if (opening) return replacing(afterColon, afterColon + opening.length, item);
  const comment = /^ +#.*/.exec(masked.slice(afterColon))?.[0] ?? "";
  return [insertion(path, afterColon + comment.length, item)];
}

/** Catches what only a new rendering of a file shows: a name given in one branch only, a requisite from a macro. */
function verify(workspace: Workspace, path: string, after: Outline, { id, home, newId }: Change): void {
  const before = outlineOf(workspace, path);
  const work = ({ named }: Outline): string =>
    [...new Set(named.flatMap(({ module, name, isExtension }) => (isExtension ? [] : `${module} ${name}`)))]
      .sort()
      .join();
  const file = pathBelow(placeOf(workspace, path).root, path);
  if (work(before) !== work(after))
    throw new RenameRefused(`This would change what a state in ${file} acts on. Give it a "name" first.`);
  const renamed = new Lookup(
    statesIn(workspace, home).flatMap((state) => (state.id === id ? { ...state, id: newId } : [])),
  );
  const isLeftBehind = ({ module, target }: (typeof after.mentions)[number]): boolean =>
    !hasUnknown(target) &&
    globMatcher(target)(id) &&
    renamed.matching(module, target).length === 0 &&
    statesNamed(workspace, path, { module, texts: [target] }).some(
      (state) => state.id === id && state.at.path === home,
    );
  if (after.mentions.some(isLeftBehind))
    throw new RenameRefused(`Jinja writes a requisite on this state in ${file}, which can't follow the rename.`);
}

function where(workspace: Workspace, { path, start }: Span): string {
  const line = (workspace.file(path)?.position(start).line ?? 0) + 1;
  return `${pathBelow(placeOf(workspace, path).root, path)}:${line}`;
}
