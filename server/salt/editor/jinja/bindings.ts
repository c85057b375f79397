// What the names in a template stand for: where each is bound, what it imports, and its value on each host.

import { contains } from "../../../base/text/span.ts";
import { query } from "../../../base/workspace/workspace.ts";
import type { Node } from "../../../syntax/jinja/syntax/ast.ts";
import { type Binding, bindingsIn } from "../../../syntax/jinja/syntax/bindings.ts";
import { walk } from "../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../render/template.ts";

export const bindingsOf = query((workspace, path): readonly Binding[] => bindingsIn(templateOf(workspace, path)));

/** The bindings that can be seen at an offset: for each name, those of the innermost scope that has it. */
export function visibleAt(bindings: readonly Binding[], offset: number): Binding[] {
  const inScope = bindings.filter(({ scope }) => !scope || contains(scope, offset));
  const depthOf = ({ scope }: Binding): number => scope?.start ?? -1;
  // Up to the first `set` in a loop or macro, its name still means the outer variable.
  const isInForce = (binding: Binding): boolean =>
    !binding.scope || binding.by.kind !== "set" || contains(binding, offset) || binding.by.end <= offset;
  const innermost = new Map<string, number>();
  for (const binding of inScope.filter(isInForce))
    innermost.set(binding.name, Math.max(innermost.get(binding.name) ?? -1, depthOf(binding)));
  return inScope.filter((binding) => innermost.get(binding.name) === depthOf(binding));
}

/** The same for one name. */
export function meaningOf(bindings: readonly Binding[], name: string, offset: number): Binding[] {
  return visibleAt(
    bindings.filter((binding) => binding.name === name),
    offset,
  );
}

export function namesUsedIn(node: Node): Set<string> {
  const names = new Set<string>();
  walk([node], (inner) => {
    if (inner.kind === "name") names.add(inner.name);
  });
  return names;
}
