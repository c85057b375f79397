import type { Range } from "../../../base/text/span.ts";
import type { Name, ParseError } from "./ast.ts";
import type { Code } from "./lexer.ts";
import type { Token } from "./tokens.ts";

/** Steps through the tokens of one tag. Only the tag's first error is reported, since the rest follow from it. */
export class Cursor {
  token: Token;
  /** The end of the last token that was taken. */
  end: number;
  failed: boolean;
  private index = 0;

  constructor(
    readonly tag: Code,
    private readonly errors: ParseError[],
  ) {
    this.token = this.peek(0);
    this.end = tag.start;
    this.failed = tag.broken;
  }

  get atEnd(): boolean {
    return this.token.type === "end";
  }

  peek(ahead: number): Token {
    const { tokens } = this.tag;
    return tokens[Math.min(this.index + ahead, tokens.length - 1)] as Token;
  }

  next(): Token {
    const { token } = this;
    if (token.type !== "end") {
      this.end = token.end;
      this.token = this.tag.tokens[++this.index] as Token;
    }
    return token;
  }

  /** Whether an operator or a word comes next. */
  sees(text: string, ahead = 0): boolean {
    const token = ahead === 0 ? this.token : this.peek(ahead);
    return token.text === text && token.type !== "string";
  }

  takes(text: string): boolean {
    if (!this.sees(text)) return false;
    this.next();
    return true;
  }

  expect(text: string): void {
    if (!this.takes(text)) this.expected(`"${text}"`);
  }

  name(): Name {
    if (this.token.type === "name") {
      const { text, start, end } = this.next();
      return { kind: "name", start, end, name: text };
    }
    this.expected("a name");
    return { kind: "name", start: this.end, end: this.end, name: "" };
  }

  /** Reads items with commas between them, and the bracket that closes them. */
  listUntil(closer: string, readItem: () => void): void {
    while (!this.sees(closer) && !this.atEnd) {
      readItem();
      if (!this.takes(",")) break;
    }
    this.expect(closer);
  }

  finish(): void {
    if (!this.atEnd) this.expected(`"${this.tag.kind === "output" ? "}}" : "%}"}"`);
  }

  expected(what: string): void {
    const { type, text } = this.token;
    this.fail(`Expected ${what}, but found ${type === "string" ? "a string" : `"${text}"`}.`);
  }

  fail(message: string, { start, end }: Range = this.token): void {
    if (!this.failed) this.errors.push({ start, end, message });
    this.failed = true;
  }

  passLimit(message: string, { start, end }: Range = this.token): void {
    if (!this.failed) this.errors.push({ start, end, message, isLimit: true });
    this.failed = true;
  }
}
