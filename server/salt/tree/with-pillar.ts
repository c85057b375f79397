// How a state file comes out with the tree's own pillar. A file's usual renderings leave pillar unknown, and so can't
// show what goes wrong only with real values: a list where a mapping is read, or a text that breaks the YAML.

import { append, getOrAdd } from "../../base/collections.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { fromYaml } from "../../syntax/jinja/values/from-yaml.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { ABSENT, Dict, type Value } from "../../syntax/jinja/values/value.ts";
import { textOf, valueAt, type YamlNode } from "../../syntax/yaml/node.ts";
import { entriesOf, includeOf, listItemsOf } from "../compile/declarations.ts";
import type { SlsDocument } from "../compile/model.ts";
import { HOSTS, type Host } from "../render/rendering.ts";
import { documentsGiven, documentsOf } from "./documents.ts";
import { placeOf } from "./layout.ts";
import { pillarFilesOf } from "./pillar.ts";
import { codeIn, templatesUsedBy } from "./templates.ts";

/** A tree may have a pillar file for each of a thousand hosts, and they are mostly alike. */
export const MOST_PILLARS = 30;
const ENCRYPTED = /-----BEGIN PGP MESSAGE|^NACL\[|^ENC\[/;

/** What one rendering of a pillar file gives to a top-level key. */
interface Definition {
  readonly key: string;
  readonly value: YamlNode;
  readonly text: string;
  readonly document: SlsDocument;
  /** For the first file that sets the key, which holds its defaults: what later files set. */
  readonly overrides: YamlNode[];
}

const definitionsIn = query((workspace, root): ReadonlyMap<string, readonly Definition[]> => {
  const byKey = new Map<string, Definition[]>();
  const documents = pillarFilesOf(workspace, root).flatMap((file) => documentsOf(workspace, file));
  const nested = new Set(documents.flatMap(includedUnderKey));
  for (const document of documents.filter(({ open, sls }) => !open && !nested.has(sls))) {
    const { text, map } = document.rendering;
    for (const { key: keyNode, value } of entriesOf(document.data)) {
      const key = textOf(keyNode) ?? "";
      const earlier = byKey.get(key) ?? [];
      const firstPath = earlier[0]?.document.path;
      for (const other of firstPath === document.path ? [] : earlier) {
        if (other.document.path !== firstPath) break;
        other.overrides.push(value);
      }
      if (!map.guessedValues.some(({ start, end }) => keyNode.start < end && start <= value.end))
        append(byKey, key, { key, value, text: text.slice(value.start, value.end), document, overrides: [] });
    }
  }
  return byKey;
});

/** The names of the files whose data an `include` puts below a key. */
function includedUnderKey(document: SlsDocument): string[] {
  const entries = listItemsOf(valueAt(document.data, "include")).flatMap(entriesOf);
  return entries.flatMap(({ key, value }) => (valueAt(value, "key") && includeOf(key, document)?.sls) ?? []);
}

/** One for each pillar file that sets a key which the state file names, on each group of hosts that gets the same. */
export const documentsWithPillar = query((workspace, path): readonly SlsDocument[] =>
  pillarsReadBy(workspace, path)
    .slice(0, MOST_PILLARS)
    .flatMap(({ definitions, hosts }) =>
      documentsGiven(
        workspace,
        path,
        HOSTS.filter((host) => hosts.has(host)),
        () => pillarOf(definitions),
      ),
    ),
);

/** The first pillar file that a state file was not tried with. */
export function untriedPillarOf(workspace: Workspace, path: string): string | undefined {
  return pillarsReadBy(workspace, path)[MOST_PILLARS]?.path;
}

/** What one pillar file gives to a state file. */
interface Pillar {
  readonly path: string;
  readonly definitions: readonly Definition[];
  readonly hosts: Set<Host>;
}

const pillarsReadBy = query((workspace, path): readonly Pillar[] => {
  const documents = documentsOf(workspace, path);
  const readsData = documents.some(({ rendering }) => rendering.guessed || hasUnknown(rendering.text));
  if (documents[0]?.role !== "state" || !readsData || workspace.options.pillar) return [];
  return pillarsFor(definitionsNamedBy(workspace, path));
});

function definitionsNamedBy(workspace: Workspace, path: string): (readonly Definition[])[] {
  const { root, sls } = placeOf(workspace, path);
  const byKey = definitionsIn(workspace, root);
  if (byKey.size === 0) return [];
  const code = templatesUsedBy(workspace, path)
    .map((template) => codeIn(workspace, template))
    .filter((text) => /\b(pillar|config)\b/.test(text));
  // By the formulas' convention, a key in a variable is the name of the formula's folder.
  const words = code.length === 0 ? [] : [sls.split(".")[0] ?? "", ...(code.join("\n").match(/[\w-]+/g) ?? [])];
  return [...new Set(words)].map((word) => byKey.get(word) ?? []).filter(({ length }) => length > 0);
}

/** Belay doesn't know which files one minion gets. So each comes with only those other keys on which all files agree. */
function pillarsFor(byKey: readonly (readonly Definition[])[]): Pillar[] {
  const agreed = byKey.flatMap((all) => (all.every(({ text }) => text === all[0]?.text) ? all.slice(0, 1) : []));
  const byDocument = new Map<SlsDocument, Definition[]>();
  for (const definition of byKey.flat()) append(byDocument, definition.document, definition);
  const pillars = new Map<string, Pillar>();
  for (const [{ path, rendering }, all] of byDocument) {
    const own = all.filter(({ key }) => !agreed.some((other) => other.key === key));
    const signature = own.map(({ key, text }) => `${key}\0${text}`).join("\0");
    const { hosts } = getOrAdd(pillars, signature, () => ({
      path,
      definitions: [...agreed, ...own],
      hosts: new Set<Host>(),
    }));
    for (const host of rendering.hosts) hosts.add(host);
  }
  return [...pillars.values()];
}

function pillarOf(definitions: readonly Definition[]): Value {
  const pillar = new Dict();
  const rest = new Unknown("pillar");
  for (const { key, value, overrides } of definitions)
    pillar.set(key, opened(fromYaml(value, `pillar:${key}`), rest.child(key, ABSENT), overrides));
  pillar.rest = rest;
  return pillar;
}

/** Other pillar can add to any mapping, fill in a blank and replace a default, and only the master can read a secret. */
function opened(value: Value, rest: Unknown, overrides: readonly YamlNode[] = []): Value {
  if (overrides.some(({ kind }) => kind !== "map" || !(value instanceof Dict))) return new Unknown(rest.id);
  const isBlank = value === null || value === "" || (Array.isArray(value) && value.length === 0);
  if (isBlank || (typeof value === "string" && ENCRYPTED.test(value))) return new Unknown(rest.id);
  if (Array.isArray(value)) return value.map((item, index) => opened(item, rest.child(String(index), ABSENT)));
  if (!(value instanceof Dict)) return value;
  const below = (key: Value): YamlNode[] => overrides.flatMap((other) => valueAt(other, String(key)) ?? []);
  const open = new Dict(
    value.entries().map(([key, item]) => [key, opened(item, rest.child(String(key), ABSENT), below(key))]),
  );
  open.rest = rest;
  return open;
}
