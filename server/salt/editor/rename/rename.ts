// Renames a state's id in every file that names it, or refuses with the reason.
import { contains, type Edit, type Span } from "../../../base/text/span.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { overlaid } from "../../../base/workspace/overlay.ts";
import { basename, pathBelow } from "../../../base/workspace/paths.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { Lookup } from "../../compile/lookup.ts";
import { globMatcher } from "../../render/glob.ts";
import { documentsOf } from "../../tree/documents.ts";
import { placeOf } from "../../tree/layout.ts";
import { type Outline, outlineOf } from "../../tree/outline.ts";
import { type Source, sourceOf } from "../source/document.ts";
import { expansionsOf, hasJinja } from "../source/expansions.ts";
import { lineageOf, type Part } from "../source/sketch.ts";
import { callOf } from "../source/slots.ts";
import { idPartsOf, type KnownState, namePartsOf, statesIn, statesNamed } from "../states.ts";
import { keepingName, respelt } from "./edits.ts";
import { Reach } from "./reach.ts";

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
  return new Renaming(workspace, home, id, newId).edits();
}

class Renaming {
  private readonly reach: Reach;

  constructor(
    private readonly workspace: Workspace,
    private readonly home: Source,
    private readonly id: string,
    private readonly newId: string,
  ) {
    this.reach = new Reach(workspace, home.path, id);
  }

  edits(): Edit[] {
    const { workspace, home, id, newId, reach } = this;
    const taken = reach.joined.flatMap((file) => statesIn(workspace, file)).find((state) => state.id === newId);
    if (taken) throw new RenameRefused(`${this.where(taken.at)} has the id "${newId}" already.`);
    const unread = reach.mentionInOtherRenderer();
    if (unread)
      throw new RenameRefused(
        `${this.where(unread)} may name this state, and is written for a renderer that Belay doesn't read. Change it first.`,
      );

    const own = idPartsOf(home)
      .filter(({ text }) => text === id)
      .flatMap((part) => [respelt(home, part, newId), ...part.children.flatMap((call) => keepingName(home, call, id))]);
    const sources = reach.files.flatMap((file) => sourceOf(workspace, file) ?? []);
    const edits = [...own, ...sources.flatMap((source) => this.followers(source))];

    const texts = new Map<string, string>();
    for (const file of new Set(edits.map(({ at }) => at.path)))
      texts.set(file, workspace.file(file)?.edited(edits.filter(({ at }) => at.path === file)) ?? "");
    const renamed = overlaid(workspace, texts);
    for (const file of reach.files) this.verify(file, outlineOf(texts.has(file) ? renamed : workspace, file));
    return edits;
  }

  private readonly isOurs = (state: KnownState): boolean => state.id === this.id && state.at.path === this.home.path;

  /** The edits to a file's requisites, `extend` and `exclude`. */
  private followers(source: Source): Edit[] {
    const { workspace, id, newId, isOurs } = this;
    return source.slots.flatMap(({ part, slot }) => {
      if (slot.kind !== "target") return [];
      const texts = expansionsOf(workspace, source, part).filter((text) => globMatcher(text)(id));
      const { states, isSure } = this.reach.meaning(source.path, { ...slot, texts });
      if (!states.some(isOurs)) return [];
      if (isSure && part.text === id && states.every(isOurs))
        return [respelt(source, part, newId), ...this.extensionNames(source, part)];
      const stillMatches = (state: KnownState): boolean =>
        texts.every((text) => [newId, state.name].some(globMatcher(text)));
      if (!slot.byId && states.filter(isOurs).every(stillMatches)) return [];
      const place = this.where({ path: source.path, start: part.start, end: part.end });
      const reason = isSure
        ? "names this state in a way that can't follow the rename"
        : "may name this state from another environment";
      throw new RenameRefused(`${place} ${reason}. Change it first.`);
    });
  }

  /** An `extend` that brings a module of its own makes a state, which takes its name from the id too. */
  private extensionNames(source: Source, part: Part): Edit[] {
    const calls = lineageOf(part).length === 2 && part.parent?.text === "extend" ? part.children : [];
    return calls.flatMap((call) => {
      const { module } = callOf(call);
      if (this.alwaysHas(module) || namePartsOf(call).length > 0) return [];
      const named = this.reach.files.flatMap((file) => outlineOf(this.workspace, file).named);
      if (named.every((each) => each.id !== this.id || each.module !== module || each.name === this.id))
        return keepingName(source, call, this.id);
      const place = this.where({ path: source.path, start: call.start, end: call.end });
      throw new RenameRefused(`The state at ${place} may take its name from this id. Give it a "name" first.`);
    });
  }

  /** Whether every rendering that has the id has this module under it. */
  private alwaysHas(module: string): boolean {
    return documentsOf(this.workspace, this.home.path).every(({ declarations }) => {
      const own = declarations.filter(({ id }) => id === this.id);
      return own.length === 0 || own.some((each) => each.module === module);
    });
  }

  /** Catches what only a new rendering of a file shows: a name given in one branch only, a requisite from a macro. */
  private verify(path: string, after: Outline): void {
    const { workspace, home, id, newId, reach, isOurs } = this;
    const work = ({ named }: Outline): string => {
      const acting = named.filter(({ module, isExtension }) => !isExtension || !this.alwaysHas(module));
      return [...new Set(acting.map(({ module, name }) => `${module} ${name}`))].sort().join();
    };
    const file = this.nameOf(path);
    if (work(outlineOf(workspace, path)) !== work(after))
      throw new RenameRefused(`This would change what a state in ${file} acts on. Give it a "name" first.`);
    const renamed = new Lookup(
      statesIn(workspace, home.path).flatMap((state) => (state.id === id ? { ...state, id: newId } : [])),
    );
    const meansOurs = (module: string, text: string): boolean =>
      reach.meaning(path, { module, texts: [text] }).states.some(isOurs);
    const isLeftBehind = ({ module, target }: (typeof after.mentions)[number]): boolean =>
      !hasUnknown(target) &&
      globMatcher(target)(id) &&
      renamed.matching(module, target).length === 0 &&
      meansOurs(module, target);
    if (after.mentions.some(isLeftBehind))
      throw new RenameRefused(`Jinja writes a requisite on this state in ${file}, which can't follow the rename.`);
    if (after.named.some((each) => each.isExtension && each.id === id) && meansOurs("id", id))
      throw new RenameRefused(`Jinja writes an extend of this state in ${file}, which can't follow the rename.`);
  }

  private where({ path, start }: Span): string {
    return `${this.nameOf(path)}:${(this.workspace.file(path)?.position(start).line ?? 0) + 1}`;
  }

  /** Below its root, and with the root's name if that is another tree's. */
  private nameOf(path: string): string {
    const { root, tree } = placeOf(this.workspace, path);
    const isNear = tree === placeOf(this.workspace, this.home.path).tree;
    return `${isNear ? "" : `${basename(root)}/`}${pathBelow(root, path)}`;
  }
}
