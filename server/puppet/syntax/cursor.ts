import type { Range } from "../../base/text/span.ts";
import type { SyntaxFault } from "./ast.ts";
import { MAX_DEPTH, TOO_DEEP, type Token } from "./lexer.ts";

/** Unwinds to the nearest list of statements, which skips the broken one. The fault has been noted by then. */
export class Abandoned {}

/** A place in a list of tokens that ends with EOF. */
export class Cursor {
  index = 0;
  /** In a Bolt plan, `apply(…)` takes a block. */
  inPlan = false;

  constructor(
    readonly text: string,
    readonly tokens: readonly Token[],
    readonly faults: SyntaxFault[],
    private depth = 0,
  ) {}

  get token(): Token {
    return this.peek(0);
  }

  /** Where the last token that was taken ends. */
  get end(): number {
    return this.tokens[this.index - 1]?.end ?? 0;
  }

  peek(ahead: number): Token {
    return this.tokens[Math.min(this.index + ahead, this.tokens.length - 1)] as Token;
  }

  at(type: string): boolean {
    return this.token.type === type;
  }

  take(): Token {
    const { token } = this;
    if (token.type !== "EOF") this.index++;
    return token;
  }

  accept(type: string): Token | undefined {
    return this.at(type) ? this.take() : undefined;
  }

  expect(type: string, wanted = `"${type}"`): Token {
    return this.accept(type) ?? this.unexpected(wanted);
  }

  close(opener: Token, closer: string, wanted = `"${closer}"`): void {
    if (this.at("EOF")) this.abandon(opener, `This "${opener.text}" is never closed.`);
    this.expect(closer, wanted);
  }

  /** Items with commas between them and perhaps after them, and then the closer. */
  list<T>(opener: Token, closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.at(closer) && !this.at("EOF")) {
      items.push(item());
      if (!this.accept(",")) break;
    }
    this.close(opener, closer, `"," or "${closer}"`);
    return items;
  }

  nested<T>(read: () => T): T {
    if (this.depth >= MAX_DEPTH) this.abandon(this.token, TOO_DEEP);
    this.depth++;
    try {
      return read();
    } finally {
      this.depth--;
    }
  }

  over(tokens: readonly Token[]): Cursor {
    return new Cursor(this.text, tokens, this.faults, this.depth);
  }

  opensLine(): boolean {
    return this.text.slice(this.end, this.token.start).includes("\n");
  }

  note({ start, end }: Range, message: string): void {
    this.faults.push({ start, end, message });
  }

  abandon(at: Range, message: string): never {
    this.note(at, message);
    throw new Abandoned();
  }

  unexpected(wanted: string): never {
    const { token } = this;
    if (token.type === "ERROR") this.abandon(token, token.text);
    if (token.type === "EOF") this.abandon(this.tokens[this.index - 1] ?? token, `Expected ${wanted} after this.`);
    const found = token.type === "STRING" ? "a string" : `"${this.text.slice(token.start, token.end).slice(0, 40)}"`;
    this.abandon(token, `Expected ${wanted}, but found ${found}.`);
  }
}
