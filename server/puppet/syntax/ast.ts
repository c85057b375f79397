import type { Range } from "../../base/text/span.ts";

/** Text of a string. It is cut at escapes and margins, so where the lengths agree it stands in the file as it is. */
export interface Chunk extends Range {
  readonly kind: "chunk";
  readonly text: string;
}

export type Quoting = "single" | "double" | "heredoc" | "interpolating-heredoc" | "bare";

export interface Pair {
  readonly key: Expression;
  readonly value: Expression;
}

export interface Attribute extends Range {
  /** `*` unfolds a hash. */
  readonly name: string;
  readonly operator: "=>" | "+>";
  readonly value: Expression;
}

export interface ResourceBody extends Range {
  readonly title: Expression;
  readonly colon: Range;
  readonly attributes: readonly Attribute[];
}

export interface Parameter extends Range {
  readonly name: string;
  readonly default?: Expression;
  readonly capturesRest: boolean;
}

export interface Lambda {
  readonly parameters: readonly Parameter[];
  readonly body: Block;
}

export interface Branch {
  /** A condition, or the options of a `case`. An `else` has none. */
  readonly tests: readonly Expression[];
  readonly body: Block;
}

export type Block = readonly Expression[];
export type Arrow = "->" | "~>" | "<-" | "<~";

interface Shapes {
  literal: { value: number | boolean | undefined };
  default: object;
  name: { name: string };
  type: { name: string };
  variable: { name: string };
  regex: { source: string };
  string: { quoting: Quoting; parts: readonly (Chunk | Expression)[] };
  array: { items: readonly Expression[] };
  hash: { pairs: readonly Pair[] };
  group: { inner: Expression };
  unary: { operator: string; operand: Expression };
  binary: { operator: string; left: Expression; right: Expression };
  assignment: { operator: string; left: Expression; right: Expression };
  chain: { arrow: Arrow; arrowAt: Range; left: Expression; right: Expression };
  access: { target: Expression; keys: readonly Expression[] };
  /** The receiver of a method call is its first argument. */
  call: { callee: Expression; args: readonly Expression[]; lambda?: Lambda };
  if: { negated: boolean; branches: readonly Branch[] };
  case: { subject: Expression; branches: readonly Branch[] };
  selector: { subject: Expression; branches: readonly Branch[] };
  resource: { form: "regular" | "virtual" | "exported"; type: Expression; bodies: readonly ResourceBody[] };
  /** Defaults where the target is a type, an override where it is a reference. */
  amendment: { target: Expression; attributes: readonly Attribute[] };
  collector: { type: Expression; exported: boolean; query?: Expression; attributes: readonly Attribute[] };
  definition: {
    keyword: "class" | "define" | "function" | "plan" | "node" | "type";
    name: string;
    nameAt: Range;
    parent?: string;
    parameters: readonly Parameter[];
    body: Block;
  };
}

export type Node<Kind extends keyof Shapes> = { [K in Kind]: Range & { readonly kind: K } & Readonly<Shapes[K]> }[Kind];
export type Expression = Node<keyof Shapes>;
export type Definition = Node<"definition">;

export interface SyntaxFault extends Range {
  readonly message: string;
}

export function childrenOf(node: Expression): readonly Expression[] {
  switch (node.kind) {
    case "string":
      return node.parts.filter((part) => part.kind !== "chunk");
    case "array":
      return node.items;
    case "hash":
      return node.pairs.flatMap(({ key, value }) => [key, value]);
    case "group":
      return [node.inner];
    case "unary":
      return [node.operand];
    case "binary":
    case "assignment":
    case "chain":
      return [node.left, node.right];
    case "access":
      return [node.target, ...node.keys];
    case "call":
      return [node.callee, ...node.args, ...(node.lambda ? insideLambda(node.lambda) : [])];
    case "if":
      return insideBranches(node.branches);
    case "case":
    case "selector":
      return [node.subject, ...insideBranches(node.branches)];
    case "resource":
      return [node.type, ...node.bodies.flatMap(({ title, attributes }) => [title, ...valuesOf(attributes)])];
    case "amendment":
      return [node.target, ...valuesOf(node.attributes)];
    case "collector":
      return [node.type, ...(node.query ? [node.query] : []), ...valuesOf(node.attributes)];
    case "definition":
      return insideLambda(node);
    default:
      return [];
  }
}

/** Visits in written order. It keeps its own stack, as a long sum or chain makes a tree too deep for recursion. */
export function walk(block: Block, visit: (node: Expression, parent: Expression | undefined) => void): void {
  const pending = block.toReversed().map((node): [Expression, Expression | undefined] => [node, undefined]);
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    visit(node, parent);
    for (const child of childrenOf(node).toReversed()) pending.push([child, node]);
  }
}

/** The name of a class or type as Puppet compares it. */
export function canonical(name: string): string {
  return (name.startsWith("::") ? name.slice(2) : name).toLowerCase();
}

function insideLambda({ parameters, body }: Lambda): Expression[] {
  return [...parameters.flatMap((parameter) => parameter.default ?? []), ...body];
}

function insideBranches(branches: readonly Branch[]): Expression[] {
  return branches.flatMap(({ tests, body }) => [...tests, ...body]);
}

function valuesOf(attributes: readonly Attribute[]): Expression[] {
  return attributes.map(({ value }) => value);
}
