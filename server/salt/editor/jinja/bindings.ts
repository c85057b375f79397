// What the names in a template stand for: where each is bound, what it imports, and its value on each host.

import { contains, type Range } from "../../../base/text/span.ts";
import { query } from "../../../base/workspace/workspace.ts";
import type { Expression, Name, Node, Template } from "../../../syntax/jinja/syntax/ast.ts";
import { childrenOf, walk } from "../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../render/template.ts";

/** A place where a template gives a name its meaning. The range is that of the name. */
export interface Binding extends Range {
  readonly name: string;
  /** The statement, or the parameter, that binds it. */
  readonly by: Node;
  /** Where it can be seen; `undefined` at the top level, from where other files can import it. */
  readonly scope: Range | undefined;
}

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

function bindingsIn(template: Template): Binding[] {
  const bindings: Binding[] = [];
  const pending: [Node, Range | undefined][] = template.body.map((node) => [node, undefined]);
  for (const [node, outer] of pending) {
    const inner = scopeOf(node, template) ?? outer;
    const scope = node.kind === "macro" ? outer : inner;
    for (const { name, start } of namesBoundBy(node))
      if (name) bindings.push({ name, start, end: start + name.length, by: node, scope });
    for (const child of childrenOf(node)) pending.push([child, inner]);
  }
  return bindings.sort((a, b) => a.start - b.start);
}

function scopeOf(node: Node, { text }: Template): Range | undefined {
  const opensScope = node.kind === "for" || node.kind === "macro" || node.kind === "with" || node.kind === "call-block";
  if (!opensScope) return undefined;
  return { start: node.kind === "macro" ? node.name.end + 1 : node.start, end: node.close ? node.end : text.length };
}

function namesBoundBy(node: Node): readonly Pick<Name, "name" | "start">[] {
  switch (node.kind) {
    case "set":
    case "set-block":
    case "for":
    case "import":
      return namesIn(node.target);
    case "from":
      return node.names.map(({ alias }) => alias);
    case "macro":
      return [node.name];
    case "parameter":
      return [node];
    default:
      return [];
  }
}

function namesIn(target: Expression): Name[] {
  if (target.kind === "tuple") return target.items.flatMap(namesIn);
  return target.kind === "name" ? [target] : [];
}
