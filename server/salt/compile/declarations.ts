import { hasUnknown } from "../../base/text/unknown.ts";
import { textOf, valueAt, type YamlDocument, type YamlEntry, type YamlNode } from "../../syntax/yaml/node.ts";
import type { Argument, Declaration, Include, SlsDocument } from "./model.ts";

type Mutable<T> = { -readonly [K in keyof T]: T[K] };

/** Top-level keys that are no ids. */
export const DIRECTIVES: ReadonlySet<string> = new Set(["include", "extend", "exclude"]);

export function entriesOf(node: YamlNode | undefined): readonly YamlEntry[] {
  return node?.kind === "map" ? node.entries : [];
}

/** The items of a real list; unlike `itemsOf`, a lone value gives none. */
export function listItemsOf(node: YamlNode | undefined): readonly YamlNode[] {
  return node?.kind === "list" ? node.items : [];
}

export function stringOf(node: YamlNode | undefined): string | undefined {
  return node?.kind === "scalar" && typeof node.value === "string" ? node.value : undefined;
}

/** The top-level entries that Salt takes for states. */
export function idEntriesOf(data: YamlNode | undefined): YamlEntry[] {
  return entriesOf(data).filter(({ key }) => {
    const id = textOf(key) ?? "";
    return !DIRECTIVES.has(id) && !id.startsWith("__");
  });
}

/** Reads what it can: a block of the wrong shape gives a declaration with no arguments, or none. */
export function readDocument(
  place: Pick<SlsDocument, "path" | "sls" | "root" | "role" | "rendering">,
  yaml: YamlDocument & { readonly hasGaps?: boolean },
): SlsDocument {
  const data = yaml.root;
  const document: Mutable<SlsDocument> = {
    path: place.path,
    sls: place.sls,
    root: place.root,
    role: place.role,
    rendering: place.rendering,
    data,
    declarations: [],
    extensions: [],
    includes: [],
    exclusions: listItemsOf(valueAt(data, "exclude")),
    yamlErrors: yaml.errors,
    open: place.rendering.errors.length > 0 || yaml.errors.some(({ firstKey }) => !firstKey) || yaml.hasGaps === true,
    layout: undefined,
  };
  if (place.role !== "state" && place.role !== "orchestration" && place.role !== "reactor") return document;
  const ids = idEntriesOf(data);
  const include = valueAt(data, "include");
  document.declarations = declarationsIn(document, ids);
  document.extensions = declarationsIn(document, entriesOf(valueAt(data, "extend")));
  document.includes = listItemsOf(include).flatMap((item) => includeOf(item, document) ?? []);
  document.open ||= isUnknown(data) || isUnknown(include) || ids.some(({ value }) => isUnknown(value));
  return document;
}

export function isUnknown(node: YamlNode | undefined): boolean {
  return hasUnknown(stringOf(node) ?? "");
}

export function includeOf(item: YamlNode, from: Pick<SlsDocument, "path" | "sls">): Include | undefined {
  const qualified = entriesOf(item).at(-1);
  const node = qualified?.value ?? item;
  const name = textOf(node);
  return name === undefined ? undefined : { node, sls: absoluteSls(name, from), saltenv: textOf(qualified?.key) };
}

/** Resolves the leading dots of a name, or gives `undefined` if they lead above the root. */
export function absoluteSls(name: string, from: Pick<SlsDocument, "path" | "sls">): string | undefined {
  const levels = name.search(/[^.]|$/);
  if (levels === 0) return name;
  const parts = from.sls.split(".");
  // An init.sls at the top of a repository is meant to be served as a folder, under a name that isn't known here.
  if (from.path.endsWith("/init.sls") && from.sls !== "init") parts.push("init");
  return levels > parts.length ? undefined : [...parts.slice(0, -levels), name.slice(levels)].join(".");
}

function declarationsIn(document: SlsDocument, idEntries: readonly YamlEntry[]): Declaration[] {
  const found: Declaration[] = [];
  for (const idEntry of idEntries) {
    const id = textOf(idEntry.key);
    if (id === undefined) continue;
    const [module = "", fun] = stringOf(idEntry.value)?.split(".") ?? [];
    if (fun !== undefined)
      found.push({ document, id, module, fun, idEntry, moduleEntry: undefined, funNode: idEntry.value, arguments: [] });
    for (const moduleEntry of entriesOf(idEntry.value)) {
      const declaration = declarationOf(document, id, idEntry, moduleEntry);
      if (declaration) found.push(declaration);
    }
  }
  return found;
}

function declarationOf(
  document: SlsDocument,
  id: string,
  idEntry: YamlEntry,
  moduleEntry: YamlEntry,
): Declaration | undefined {
  const key = stringOf(moduleEntry.key);
  if (key === undefined || key.startsWith("__")) return undefined;
  const [module = "", dotted] = key.split(".");
  const items = listItemsOf(moduleEntry.value);
  const funNode = dotted === undefined ? functionAmong(items) : moduleEntry.key;
  const fun = dotted ?? stringOf(funNode) ?? "";
  const declaration: Mutable<Declaration> = { document, id, module, fun, idEntry, moduleEntry, funNode, arguments: [] };
  declaration.arguments = argumentsIn(items, declaration);
  return declaration;
}

function functionAmong(items: readonly YamlNode[]): YamlNode | undefined {
  const strings = items.filter((item) => stringOf(item) !== undefined);
  return strings.find((item) => !isUnknown(item)) ?? strings[0];
}

/** The argument of one of these names that counts: the last. */
export function writtenArgument({ arguments: all }: Declaration, ...names: string[]): Argument | undefined {
  return all.findLast(({ name }) => names.includes(name));
}

/** The arguments in a declaration's list, or in that of an item of its `names`. */
export function argumentsIn(items: readonly YamlNode[], declaration: Declaration): Argument[] {
  const found: Argument[] = [];
  for (const item of items) {
    for (const { key, value } of entriesOf(item)) {
      const name = textOf(key);
      if (name !== undefined) found.push({ key, value, name, item, declaration });
    }
  }
  return found;
}
