// Splits sh, PowerShell and cmd into one kind of tree, which this file defines.

import type { Range } from "../../../base/text/span.ts";

/** The little that sh, PowerShell and cmd have in common, which is all that the interpreter knows. */
export type Node =
  Simple | Assignment | Value | Sequence | Chain | Pipeline | Scope | Branch | Loop | Definition | typeof TOO_DEEP;

export type Word = readonly Part[];

export type Part =
  | string
  /** `split`: white space in the value separates words. */
  | { readonly variable: string; readonly fallback?: Word; readonly split?: boolean }
  | { readonly outputOf: Node; readonly split?: boolean };

export interface Redirects {
  readonly outputs?: readonly Word[];
  readonly appends?: boolean;
  /** A here-document or here-string. */
  readonly input?: Word;
  readonly inputFile?: Word;
}

export interface Simple extends Range, Redirects {
  readonly kind: "simple";
  readonly words: readonly Word[];
  /** `NAME=value` before the program. */
  readonly environment?: readonly Assignment[];
}

export interface Assignment {
  readonly kind: "assignment";
  readonly name: string;
  readonly value: Word;
  readonly exported?: boolean;
}

/** An expression, whose value is its output. */
export interface Value {
  readonly kind: "value";
  readonly word: Word;
}

export interface Sequence {
  readonly kind: "sequence";
  readonly items: readonly Node[];
  /** The items whose `$?` the next one reads. */
  readonly checked?: ReadonlySet<Node>;
}

export interface Chain {
  readonly kind: "chain";
  readonly items: readonly Node[];
  readonly operators: readonly ("&&" | "||")[];
}

export interface Pipeline {
  readonly kind: "pipeline";
  readonly items: readonly Node[];
}

export interface Scope extends Redirects {
  readonly kind: "scope";
  readonly body: Node;
  readonly process?: "subshell" | "background";
}

/** At most one arm runs. With a `subject`, it is the first whose pattern matches. */
export interface Branch {
  readonly kind: "branch";
  readonly subject?: Word;
  readonly arms: readonly Arm[];
}

export interface Arm {
  readonly test?: Node;
  readonly patterns?: readonly Word[];
  readonly body: Node;
}

export interface Loop {
  readonly kind: "loop";
  readonly test?: Node;
  readonly each?: { readonly variable: string; readonly values: readonly Word[] };
  readonly body: Node;
}

export interface Definition {
  readonly kind: "function";
  readonly name: string;
  readonly body: Node;
}

export const NOTHING: Node = { kind: "sequence", items: [] };

/** `TOO_DEEP` stands in the place of deeper text, so that no input overflows the stack. */
export const MAX_NESTING = 100;
export const TOO_DEEP = { kind: "too deep" } as const;
