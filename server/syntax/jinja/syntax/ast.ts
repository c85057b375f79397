import type { Range } from "../../../base/text/span.ts";

/** A parsed file. Every range in it is an offset into `text`. */
export interface Template {
  readonly path: string;
  readonly text: string;
  readonly body: readonly Statement[];
  /** Every `{{ … }}`, `{% … %}` and `{# … #}`, in order. */
  readonly tags: readonly Tag[];
  readonly errors: readonly ParseError[];
  /** What each `import`, `from` and `include` names, in order. */
  readonly imports: readonly Expression[];
  /** It holds a `{% block %}`. */
  readonly hasBlocks: boolean;
  /** Some of its tags are line statements or line comments, which have no braces. */
  readonly hasLineTags: boolean;
}

export interface Tag extends Range {
  readonly kind: "output" | "statement" | "comment";
}

export interface ParseError extends Range {
  readonly message: string;
  /** The text may be sound, but Belay reads no more of it. */
  readonly isLimit?: boolean;
}

type Shape<Kind extends string, Fields = unknown> = Range & { readonly kind: Kind } & Readonly<Fields>;

export type Name = Shape<"name", { name: string }>;
export type Keyword = Shape<"keyword", { name: string; value: Expression }>;
export type Pair = Shape<"pair", { key: Expression; value: Expression }>;

export interface Arguments {
  readonly args: readonly Expression[];
  readonly keywords: readonly Keyword[];
  /** `*list` and `**mapping`. */
  readonly moreArgs: Expression | undefined;
  readonly moreKeywords: Expression | undefined;
}

export type BinaryOperator = "+" | "-" | "*" | "/" | "//" | "%" | "**" | "~";
export type Comparator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";

export type Call = Shape<"call", { callee: Expression } & Arguments>;
export type Application = Shape<"filter" | "test", { subject: Expression; name: string; nameAt: Range } & Arguments>;
/** `a < b < c` has two operators and three operands. */
export type Compare = Shape<"compare", { operators: readonly Comparator[]; operands: readonly Expression[] }>;

export type Expression =
  | Name
  | Call
  | Application
  | Compare
  | Shape<"literal", { value: string | number | boolean | null; isFloat: boolean }>
  | Shape<"list" | "tuple", { items: readonly Expression[] }>
  | Shape<"dict", { pairs: readonly Pair[] }>
  /** `name` is empty where only the dot has been typed. */
  | Shape<"attribute", { object: Expression; name: string }>
  | Shape<"item", { object: Expression; key: Expression }>
  | Shape<"slice", { object: Expression; from?: Expression; to?: Expression; step?: Expression }>
  | Shape<"unary", { operator: "not" | "-" | "+"; operand: Expression }>
  | Shape<"binary", { operator: BinaryOperator; left: Expression; right: Expression }>
  | Shape<"logical", { operator: "and" | "or"; left: Expression; right: Expression }>
  | Shape<"conditional", { whenTrue: Expression; test: Expression; whenFalse: Expression | undefined }>
  /** The text of a `set` or `filter` block, as the subject of its filters. */
  | Shape<"captured">
  /** Where an expression should have been. */
  | Shape<"missing">;

/** A statement with an end tag. Without one, as while typing, it reaches as far as its body does. */
type Block<Kind extends string, Fields> = Shape<Kind, { open: Range; close: Range | undefined } & Fields>;
type Body = readonly Statement[];

/** An `if`, `elif` or `else` tag, with all up to the next one. */
export type Branch = Shape<"branch", { open: Range; test: Expression | undefined; body: Body }>;
export type Parameter = Shape<"parameter", { name: string; fallback: Expression | undefined }>;
export type ImportedName = Shape<"imported", { name: string; alias: Name }>;
export type Assignment = Shape<"set", { target: Expression; value: Expression }>;

export type If = Block<"if", { branches: readonly Branch[] }>;
export type For = Block<
  "for",
  { target: Expression; items: Expression; test?: Expression; recursive: boolean; body: Body; otherwise?: Branch }
>;
export interface MacroParts {
  parameters: readonly Parameter[];
  /** A macro takes `varargs`, `kwargs` and `caller` only if its body names them. */
  implicitParameters: ReadonlySet<string>;
  body: Body;
}
export type Macro = Block<"macro", { name: Name } & MacroParts>;
export type CallBlock = Block<"call-block", { call: Expression } & MacroParts>;
export type NamedBlock = Block<"block", { name: Name; scoped: boolean; body: Body }>;
/** With `filter`, the target gets the template's output through that filter. */
export type Import = Shape<"import", { template: Expression; target: Name; withContext: boolean; filter?: string }>;
export type FromImport = Shape<"from", { template: Expression; names: readonly ImportedName[]; withContext: boolean }>;
export type Include = Shape<"include", { template: Expression; ignoreMissing: boolean; withContext: boolean }>;

export type Statement =
  | Assignment
  | If
  | For
  | Macro
  | CallBlock
  | NamedBlock
  | Import
  | FromImport
  | Include
  /** What is left of the text between tags once whitespace control has been applied. */
  | Shape<"text">
  | Shape<"output" | "do", { value: Expression }>
  | Shape<"break" | "continue">
  | Shape<"extends", { template: Expression }>
  | Block<"set-block", { target: Expression; value: Expression; body: Body }>
  | Block<"filter-block", { value: Expression; body: Body }>
  | Block<"with", { assignments: readonly Assignment[]; body: Body }>;

export type Node = Statement | Expression | Branch | Parameter | ImportedName | Keyword | Pair;
