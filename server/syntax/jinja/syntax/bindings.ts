import type { Range } from "../../../base/text/span.ts";
import type { Expression, Name, Node, Template } from "./ast.ts";
import { childrenOf } from "./walk.ts";

/** A place where a template gives a name its meaning. The range is that of the name. */
export interface Binding extends Range {
  readonly name: string;
  /** The statement, or the parameter, that binds it. */
  readonly by: Node;
  /** Where it can be seen; `undefined` at the top level, from where other files can import it. */
  readonly scope: Range | undefined;
}

export function bindingsIn(template: Template): Binding[] {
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
