import type { Expression } from "../../../syntax/jinja/syntax/ast.ts";
import type { Binding } from "../../../syntax/jinja/syntax/bindings.ts";
import { ANY_KEY } from "../source/pillar.ts";
import { visibleAt } from "./bindings.ts";
import { dataKeys, type Lookup, lookupOf } from "./lookups.ts";

interface Data {
  readonly root: string;
  readonly path: readonly string[];
}

/**
 * What a lookup at an offset really reads. After `{% set web = pillar.web %}`, `web.port` is in the pillar,
 * and so is `site.root` inside `{% for name, site in web.sites.items() %}`.
 */
export function dataBehind(bindings: readonly Binding[], lookup: Lookup, offset: number): Data {
  const path = dataKeys(lookup).map(({ name }) => name);
  const binding = visibleAt(bindings, offset).findLast(({ name, by }) => name === lookup.root && by.start < offset);
  const by = binding?.by;
  const isValueOfPair =
    by?.kind === "for" && by.target.kind === "tuple" && by.target.items[1]?.start === binding?.start;
  const from = by?.kind === "set" ? by.value : isValueOfPair ? by.items : undefined;
  const base = from && lookupOf(bare(from));
  if (!by || !base) return { root: lookup.root, path };
  const above = dataBehind(bindings, base, by.start - 1);
  return { root: above.root, path: [...above.path, ...(by.kind === "for" ? [ANY_KEY] : []), ...path] };
}

/** Without what leaves its keys as they are: `.items()`, `| dictsort`, `| default({})`, `or {}`. */
function bare(node: Expression): Expression {
  if (node.kind === "filter") return bare(node.subject);
  if (node.kind === "logical") return bare(node.left);
  const callee = node.kind === "call" ? node.callee : undefined;
  return callee?.kind === "attribute" && callee.name === "items" ? bare(callee.object) : node;
}
