import { lazy } from "../../base/collections.ts";
import type { Range, Span } from "../../base/text/span.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Node } from "../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../syntax/jinja/syntax/walk.ts";
import { placeOf, resolveSaltUrl, resolveSls, rootsOf } from "../tree/layout.ts";
import { bindingsOf, meaningOf } from "./jinja/bindings.ts";
import { exportsNamed, importedFiles, originsOf, templateNamedBy } from "./jinja/imports.ts";
import { dataKeys, type Key, lookupOf, splitKey } from "./jinja/lookups.ts";
import { placesOfMapKey } from "./jinja/map-keys.ts";
import type { Source } from "./source/document.ts";
import { expansionsOf } from "./source/expansions.ts";
import { pillarKeysIn, placesOfPillarKey } from "./source/pillar.ts";
import { statesIn, statesNamed } from "./states.ts";

export type MentionKind = "state" | "file" | "pillar" | "variable" | "map-key";

/** A place where something is named, or defined. */
export interface Mention extends Span {
  readonly kind: MentionKind;
  /** For pillar: the key's whole path. For variables and keys of maps: the name. */
  readonly name?: string;
  readonly isDefinition?: boolean;
  /** Where the thing is defined. A file is defined at its start. */
  definitions(): readonly Span[];
}

type Finder = (workspace: Workspace, source: Source) => Mention[];

/** The arguments whose values are pillar keys. */
export const PILLAR_ARGUMENT = /_pillar$/;
const SALT_URL = /salt:\/\/[^\s"',\]}?]+/g;

export const MENTIONS: Readonly<Record<MentionKind, Finder>> = {
  state(workspace, source) {
    const { path } = source;
    const defined = statesIn(workspace, path).map(({ at, id }): Mention => {
      // One id may stand in several branches.
      const twins = (): Span[] => statesIn(workspace, path).flatMap((state) => (state.id === id ? state.at : []));
      return { ...mention("state", source, at, twins), isDefinition: true };
    });
    const named = source.slots.flatMap(({ part, slot }) => {
      if (slot.kind !== "target") return [];
      const places = (): Span[] =>
        statesNamed(workspace, path, { ...slot, texts: expansionsOf(workspace, source, part) }).map(({ at }) => at);
      return mention("state", source, part, places);
    });
    return [...defined, ...named];
  },

  file(workspace, source) {
    const { path } = source;
    const leadingTo = (range: Range, files: () => readonly string[]): Mention =>
      mention("file", source, range, () => files().map((file) => ({ path: file, start: 0, end: 0 })));
    const expanded = (range: Range, resolve: (text: string) => readonly string[]): Mention =>
      leadingTo(range, () => expansionsOf(workspace, source, range).flatMap(resolve));
    return [
      ...source.slots.flatMap(({ part, slot }) =>
        slot.kind === "sls" ? expanded(part, (name) => resolveSls(workspace, path, name)) : [],
      ),
      ...[...source.masked.matchAll(SALT_URL)].map(({ 0: url, index }) =>
        expanded({ start: index, end: index + url.length }, (text) => filesAtUrl(workspace, path, text)),
      ),
      ...nodesOf(source).flatMap((node) => {
        if (node.kind === "literal" && String(node.value).startsWith("salt://"))
          return leadingTo(node, () => filesAtUrl(workspace, path, String(node.value)));
        const name = templateNamedBy(node);
        return name ? leadingTo(name, () => importedFiles(workspace, path, name)) : [];
      }),
    ];
  },

  pillar(workspace, source) {
    const { path } = source;
    const ofKey = (range: Range, name: string): Mention => ({
      ...mention("pillar", source, range, () => placesOfPillarKey(workspace, path, name)),
      name,
    });
    const along = (keys: readonly Key[]): Mention[] =>
      keys.map((key, index) =>
        ofKey(
          key,
          keys
            .slice(0, index + 1)
            .map(({ name }) => name)
            .join(":"),
        ),
      );
    return [
      ...[...pillarKeysIn(workspace, path)].flatMap(([name, places]) =>
        places.map((at) => ({ ...ofKey(at, name), isDefinition: true })),
      ),
      ...source.slots.flatMap(({ part, slot }) =>
        slot.kind === "value" && PILLAR_ARGUMENT.test(slot.argument)
          ? along(splitKey({ ...part, name: part.text }))
          : [],
      ),
      ...nodesOf(source).flatMap((node) => {
        const lookup = lookupOf(node);
        return lookup?.root === "pillar" ? along(dataKeys(lookup)) : [];
      }),
    ];
  },

  variable(workspace, source) {
    const { path } = source;
    const bindings = bindingsOf(workspace, path);

    const variable = (name: string, start: number, definitions: () => Span[]): Mention => ({
      ...mention("variable", source, { start, end: start + name.length }, definitions),
      name,
      isDefinition: bindings.some((binding) => binding.start === start && binding.by.kind !== "from"),
    });
    return nodesOf(source).flatMap((node) => {
      const { start } = node;
      if (node.kind === "name" || node.kind === "parameter")
        return variable(node.name, start, () => originsOf(workspace, path, meaningOf(bindings, node.name, start)));
      if (node.kind === "from")
        return node.names.map(({ name, start }) =>
          variable(name, start, () => exportsNamed(workspace, path, node.template, name)),
        );
      if (node.kind !== "attribute" || node.object.kind !== "name") return [];
      const by = meaningOf(bindings, node.object.name, start).at(-1)?.by;
      if (by?.kind !== "import" || by.filter) return [];
      const exported = (): Span[] => exportsNamed(workspace, path, by.template, node.name);
      return variable(node.name, node.end - node.name.length, exported);
    });
  },

  "map-key"(workspace, source) {
    return nodesOf(source).flatMap((node) => {
      const lookup = lookupOf(node);
      const key = lookup?.keys.at(-1);
      if (!lookup || !key) return [];
      const places = (): Span[] => placesOfMapKey(workspace, source.path, node.start, lookup);
      return { ...mention("map-key", source, key, places), name: key.name };
    });
  },
};

function mention(kind: MentionKind, { path }: Source, { start, end }: Range, places: () => Span[]): Mention {
  return { kind, path, start, end, definitions: lazy(places) };
}

function nodesOf({ template }: Source): Node[] {
  const nodes: Node[] = [];
  walk(template.body, (node) => nodes.push(node));
  return nodes;
}

/** The file at an address, or the files of the folder there, as `file.recurse` names one. */
function filesAtUrl(workspace: Workspace, path: string, url: string): readonly string[] {
  const file = resolveSaltUrl(workspace, path, url);
  if (file !== undefined) return [file];
  const below = url.slice("salt://".length).replace(/\/$/, "");
  if (!below || placeOf(workspace, path).isPillar) return [];
  return rootsOf(workspace, path).flatMap((root) =>
    filesUnder(workspace, root).filter((each) => pathBelow(`${root}/${below}`, each)),
  );
}
