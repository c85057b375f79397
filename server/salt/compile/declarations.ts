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
  document.declarations = ids.flatMap((entry) => declarationsOf(document, entry));
  document.extensions = entriesOf(valueAt(data, "extend")).flatMap((entry) => declarationsOf(document, entry));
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

function declarationsOf(document: SlsDocument, idEntry: YamlEntry): Declaration[] {
  const id = textOf(idEntry.key);
  if (id === undefined) return [];
  const short = stringOf(idEntry.value);
  if (short !== undefined) {
    const [module = "", fun] = short.split(".");
    if (fun === undefined) return [];
    return [{ document, id, module, fun, idEntry, moduleEntry: undefined, funNode: idEntry.value, arguments: [] }];
  }
  return entriesOf(idEntry.value).flatMap((moduleEntry) => {
    const key = stringOf(moduleEntry.key);
    if (key === undefined || key.startsWith("__")) return [];
    const [module = "", dotted] = key.split(".");
    const items = listItemsOf(moduleEntry.value);
    const strings = items.filter((item) => stringOf(item) !== undefined);
    const funNode = dotted === undefined ? (strings.find((item) => !isUnknown(item)) ?? strings[0]) : moduleEntry.key;
    const fun = dotted ?? stringOf(funNode) ?? "";
    const declaration: Mutable<Declaration> = {
      document,
      id,
      module,
      fun,
      idEntry,
      moduleEntry,
      funNode,
      arguments: [],
    };
    declaration.arguments = argumentsIn(items, declaration);
    return [declaration];
  });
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
