import { contains } from "../../../base/text/span.ts";
import type { Node } from "./ast.ts";

/** The nodes directly below one, in written order. */
export function childrenOf(node: Node): Node[] {
  const children: Node[] = [];
  for (const field of Object.values(node)) {
    if (!Array.isArray(field)) {
      if (isNode(field)) children.push(field);
    } else for (const item of field) if (isNode(item)) children.push(item);
  }
  return children.length > 1 ? children.sort((a, b) => a.start - b.start) : children;
}

/** Visits these nodes and all below them, parents first. `visit` returns `false` to skip a node's children. */
export function walk(nodes: readonly Node[], visit: (node: Node) => unknown): void {
  const pending = nodes.toReversed();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (visit(node) !== false) for (const child of childrenOf(node).reverse()) pending.push(child);
  }
}

/** The nodes that hold an offset, outermost first. Where two touch, the later one counts. */
export function nodesAt(nodes: readonly Node[], offset: number): Node[] {
  const holder = (among: readonly Node[]): Node | undefined => among.findLast((node) => contains(node, offset));
  const path: Node[] = [];
  for (let node = holder(nodes); node; node = holder(childrenOf(node))) path.push(node);
  return path;
}

function isNode(field: unknown): field is Node {
  return typeof field === "object" && field !== null && "kind" in field;
}
