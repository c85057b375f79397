import type { Range } from "../../../base/text/span.ts";
import type { Expression, Node } from "../../../syntax/jinja/syntax/ast.ts";

/** A chain such as `a.b['c'].get('d')`: the variable that it starts from, and the keys that follow. */
export interface Lookup {
  readonly root: string;
  readonly keys: readonly Key[];
}

export interface Key extends Range {
  readonly name: string;
}

const NOT_KEYS = new Set(["get", "items", "iteritems", "keys", "values", "update", "copy", "pop", "setdefault"]);

/** Salt's functions that look a key up, and where they look first among what a workspace can tell. */
export const GETTERS: ReadonlyMap<string, string> = new Map([
  ["pillar.get", "pillar"],
  ["config.get", "pillar"],
  ["grains.get", "grains"],
]);

/** `salt['pillar.get']('a:b')` is the same lookup as `pillar.a.b`. */
export function lookupOf(node: Node): Lookup | undefined {
  const extended = (object: Expression, key: Key | undefined): Lookup | undefined => {
    const base = key && lookupOf(object);
    return base && { root: base.root, keys: [...base.keys, key] };
  };
  if (node.kind === "name") return { root: node.name, keys: [] };
  if (node.kind === "item") return extended(node.object, keyOf(node.key));
  if (node.kind === "attribute")
    return extended(node.object, { name: node.name, start: node.end - node.name.length, end: node.end });
  if (node.kind !== "call") return undefined;
  const key = keyOf(node.args[0]);
  const root = GETTERS.get(saltFunctionOf(node.callee)?.name ?? "");
  if (root) return key && { root, keys: splitKey(key) };
  const { callee } = node;
  return callee.kind === "attribute" && callee.name === "get" ? extended(callee.object, key) : undefined;
}

/** The keys of a lookup that are data, up to the first method. */
export function dataKeys({ keys }: Lookup): readonly Key[] {
  const method = keys.findIndex(({ name }) => NOT_KEYS.has(name));
  return method < 0 ? keys : keys.slice(0, method);
}

/** The name in `salt['cmd.run']` or `salt.cmd.run`. */
export function saltFunctionOf(node: Node): Key | undefined {
  const { root, keys = [] } = (node.kind === "call" ? undefined : lookupOf(node)) ?? {};
  const name = keys.map((key) => key.name).join(".");
  const [first, last = first] = keys;
  return root === "salt" && first && last && /^\w+\.\w+$/.test(name)
    ? { name, start: first.start, end: last.end }
    : undefined;
}

/** The parts of `a:b:c`. */
export function splitKey({ name, start }: Key): Key[] {
  return [...name.matchAll(/[^:]+/g)].map(({ 0: part, index }) => ({
    name: part,
    start: start + index,
    end: start + index + part.length,
  }));
}

export function keyOf(node: Expression | undefined): Key | undefined {
  if (node?.kind !== "literal" || typeof node.value !== "string") return undefined;
  return { name: node.value, start: node.start + 1, end: node.end - 1 };
}
