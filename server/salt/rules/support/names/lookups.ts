import type { Range } from "../../../../base/text/span.ts";
import { query } from "../../../../base/workspace/workspace.ts";
import type { Call, Expression } from "../../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/template.ts";

/** A key, with the node that it is typed at the end of. */
export interface Key {
  readonly name: string;
  readonly within: Range;
}

/** A variable and the keys that are looked up in it, one below the other. */
export interface Lookup {
  readonly variable: string;
  readonly keys: readonly Key[];
}

function textOf(node: Expression | undefined): string | undefined {
  return node?.kind === "literal" && typeof node.value === "string" ? node.value : undefined;
}

/** Reads `a.b`, `a['b']` and `a.get('b')` at any depth, and `salt['pillar.get']('a:b')` as `pillar.a.b`. */
export function lookupOf(node: Expression): Lookup | undefined {
  if (node.kind === "name") return { variable: node.name, keys: [] };
  if (node.kind === "attribute") return below(lookupOf(node.object), [node.name], node);
  if (node.kind === "item") {
    const key = textOf(node.key);
    return key === undefined ? undefined : below(lookupOf(node.object), [key], node.key);
  }
  const [argument] = node.kind === "call" ? node.args : [];
  const [callee, key] = [node.kind === "call" ? lookupOf(node.callee) : undefined, textOf(argument)];
  if (!callee || !argument || key === undefined) return undefined;
  const called = callee.keys.map(({ name }) => name).join(".");
  const source = callee.variable === "salt" ? /^(pillar|grains)\.get$/.exec(called)?.[1] : undefined;
  if (source) return below({ variable: source, keys: [] }, key.split(":"), argument);
  const isGet = callee.keys.at(-1)?.name === "get";
  return isGet ? below({ ...callee, keys: callee.keys.slice(0, -1) }, [key], argument) : undefined;
}

/** Every lookup of a template, with its node. A function that is called is no key. */
export const lookupsIn = query((workspace, path): readonly (Lookup & { readonly node: Expression })[] => {
  const lookups: (Lookup & { node: Expression })[] = [];
  const callees = new Set<unknown>();
  walk(templateOf(workspace, path).body, (node) => {
    if (node.kind === "call") callees.add(node.callee);
    if ((node.kind !== "call" && node.kind !== "attribute" && node.kind !== "item") || callees.has(node)) return;
    const lookup = lookupOf(node);
    if (lookup) lookups.push({ ...lookup, node });
  });
  return lookups;
});

/** The execution function in `salt['a.b']()`, `salt.a.b()` or `salt['a'].b()`. */
export function functionCalledBy({ callee }: Call): string | undefined {
  const lookup = lookupOf(callee);
  const name = lookup?.keys.map((key) => key.name).join(".") ?? "";
  return lookup?.variable === "salt" && /^\w+\.\w+$/.test(name) ? name : undefined;
}

function below(above: Lookup | undefined, names: readonly string[], within: Range): Lookup | undefined {
  return above && { ...above, keys: [...above.keys, ...names.map((name) => ({ name, within }))] };
}

export function rangeOf({ name, within }: Key, text: string): Range {
  const start = within.start + Math.max(0, text.slice(within.start, within.end).lastIndexOf(name));
  return { start, end: start + name.length };
}
