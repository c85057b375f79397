import type { Range } from "../../base/text/span.ts";

/** Ranges are offsets into the text that was parsed. An alias is the very node that its anchor marks. */
export type YamlNode = YamlScalar | YamlMap | YamlList;

export interface YamlScalar extends Range {
  readonly kind: "scalar";
  readonly value: string | number | boolean | null;
  /** The scalar before it was given a type: `3007.10` where the value is 3007.1. Empty for a missing value. */
  readonly text: string;
  readonly style: "plain" | "single" | "double" | "block";
  /** Tells `1.0` from `1`. */
  readonly isFloat: boolean;
}

export interface YamlEntry {
  readonly key: YamlNode;
  readonly value: YamlNode;
}

export interface YamlMap extends Range {
  readonly kind: "map";
  /** In written order, with `<<` merged in and repeated keys kept. */
  readonly entries: readonly YamlEntry[];
  readonly flow: boolean;
}

export interface YamlList extends Range {
  readonly kind: "list";
  readonly items: readonly YamlNode[];
  readonly flow: boolean;
}

export interface YamlError extends Range {
  readonly message: string;
  /** For a repeated key: its first use. */
  readonly firstKey?: YamlNode;
  /** The text may be sound, but Belay reads no more of it. */
  readonly isLimit?: boolean;
}

export interface YamlDocument {
  /** As much as could be read; `undefined` for a file with no content. */
  readonly root: YamlNode | undefined;
  readonly errors: readonly YamlError[];
  /** Each anchor with the node that it marks, and each alias: the text that stands in more than one place. */
  readonly shared: readonly Range[];
}

/** The value of a key in a mapping; the last one wins. */
export function valueAt(node: YamlNode | undefined, key: string): YamlNode | undefined {
  if (node?.kind !== "map") return undefined;
  return node.entries.findLast((entry) => entry.key.kind === "scalar" && entry.key.text === key)?.value;
}

/** A scalar as it was written, unquoted; `undefined` for null and for collections. */
export function textOf(node: YamlNode | undefined): string | undefined {
  return node?.kind === "scalar" && node.value !== null ? node.text : undefined;
}

/** A list's items, or a lone value as a list of one. */
export function itemsOf(node: YamlNode | undefined): readonly YamlNode[] {
  if (node === undefined || (node.kind === "scalar" && node.value === null)) return [];
  return node.kind === "list" ? node.items : [node];
}

/** A node as JSON-like data. */
export function plainData(node: YamlNode): unknown {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(plainData);
  return Object.fromEntries(node.entries.map(({ key, value }) => [String(plainData(key)), plainData(value)]));
}
