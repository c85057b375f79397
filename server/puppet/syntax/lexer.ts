import type { Range } from "../../base/text/span.ts";
import type { Chunk, Quoting } from "./ast.ts";
import { findHeredoc, readText, type TextStyle } from "./strings.ts";

export interface Token extends Range {
  /** NAME, WORD, CLASSREF, VARIABLE, NUMBER, STRING, REGEX, ERROR or EOF; a keyword or a sign is its own type. */
  readonly type: string;
  /** As written, but a variable has no `$`, and an ERROR holds its message. */
  readonly text: string;
  /** A `[` after a space or a `(` that opens a line: it starts something new and doesn't index or call. */
  readonly apart?: boolean;
  readonly quoting?: Quoting;
  /** A string's text, and the tokens of what it interpolates. */
  readonly parts?: readonly (Chunk | readonly Token[])[];
}

export const KEYWORDS = new Set(
  "and attr case class default define else elsif false function if in inherits node or private true type undef unless".split(
    " ",
  ),
);
export const MAX_DEPTH = 300;
export const TOO_DEEP = `This is nested more than ${MAX_DEPTH} deep, which Belay can't read.`;

const BLANKS = /(?:[\t\p{Zs}]+|#[^\n]*)+/uy;
const SIGN = /<<\||\|>>|<\||\|>|[=!]~|[=+\-~]>|<[-~]|[=!<>+-]=|<<|>>|@@|[-+*/%=!<>|@?:;,.()[\]{}]/y;
const WORD = /(?:::)?[a-z_](?:[\w-]*\w)?(?:::[a-z_](?:[\w-]*\w)?)*/y;
const NAME = /^(?:::)?[a-z]\w*(?:::[a-z]\w*)*$/;
const CLASSREF = /(?:::)?[A-Z]\w*(?:::[A-Z]\w*)*/y;
const VARIABLE = /\$(?:::)?(?:\w+::)*\w+/y;
const NUMBER = /(?:0[xX][\dA-Fa-f]+|\d+(?:\.\d+)?(?:[eE]-?\d+)?)\b/y;
const VALID_NUMBER = /^(?:0[xX].*|0[0-7]*|0\..*|[1-9].*)$/;
const REGEX = /\/(?:[^/\\]+(?=[/\\])|\\[\s\S])*\//y;
/** After these a slash divides. */
const OPERANDS = new Set(") ] |> |>> NAME WORD CLASSREF NUMBER STRING REGEX VARIABLE true false".split(" "));

export function tokenize(text: string): Token[] {
  return new Lexer(text, 0, 0).tokens(false);
}

class Lexer {
  /** Where the next line break leads, past the heredocs that this line opened. */
  private afterHeredocs: number | undefined;
  private lineStart = 0;

  constructor(
    private readonly text: string,
    private at: number,
    private depth: number,
  ) {}

  /** Reads to the end, or in an interpolation to its `}`. The last token is EOF. */
  tokens(interpolated: boolean): Token[] {
    const tokens: Token[] = [];
    let braces = 0;
    for (this.skipBlanks(); this.at < this.text.length; this.skipBlanks()) {
      const token = this.next(tokens.at(-1)?.type ?? "");
      if (token.type === "{") braces++;
      if (token.type === "}" && --braces < 0 && interpolated) return [...tokens, { ...token, type: "EOF" }];
      tokens.push(token);
    }
    tokens.push({ type: "EOF", text: "", start: this.at, end: this.at });
    return tokens;
  }

  private skipBlanks(): void {
    for (;;) {
      const char = this.text[this.at];
      if (char === " ") this.at++;
      else if (char === "\n") {
        this.at = Math.max(this.afterHeredocs ?? 0, this.at + 1);
        this.afterHeredocs = undefined;
        this.lineStart = this.at;
      } else if (char === "/" && this.text[this.at + 1] === "*") {
        const close = this.text.indexOf("*/", this.at + 2);
        if (close < 0) return;
        this.at = close + 2;
      } else if (!this.match(BLANKS)) return;
    }
  }

  private next(previous: string): Token {
    const { text, at: start } = this;
    const char = text[start];
    if (char === "'" || char === '"') return this.quoted(char);
    if (text.startsWith("@(", start)) return this.heredoc();
    if (text.startsWith("/*", start)) return this.fault(start, 2, 'This comment is never closed with "*/".', Infinity);
    if (this.match(WORD)) {
      const word = text.slice(start, this.at);
      return this.token(KEYWORDS.has(word) ? word : NAME.test(word) ? "NAME" : "WORD", start);
    }
    if (this.match(VARIABLE)) return { type: "VARIABLE", text: text.slice(start + 1, this.at), start, end: this.at };
    if (this.match(CLASSREF)) {
      if (!text.startsWith("::", this.at)) return this.token("CLASSREF", start);
      return this.fault(start, this.at + 2 - start, "Each part of a type's name starts with a capital letter.");
    }
    if (/\d/.test(char ?? "")) {
      if (this.match(NUMBER) && VALID_NUMBER.test(text.slice(start, this.at))) return this.token("NUMBER", start);
      this.match(/\w+/y);
      return this.fault(start, this.at - start, `${text.slice(start, this.at)} is no number. Put it in quotes.`);
    }
    if (char === "/" && !OPERANDS.has(previous) && this.match(REGEX)) return this.token("REGEX", start);
    if (text.startsWith("::", start) || !this.match(SIGN)) {
      const stray = String.fromCodePoint(text.codePointAt(start) ?? 0);
      return this.fault(start, stray.length, `${JSON.stringify(stray)} can't stand here.`);
    }
    const sign = this.token(text.slice(start, this.at), start);
    if (char === "[") return { ...sign, apart: /\s/.test(text[start - 1] ?? " ") };
    return char === "(" ? { ...sign, apart: this.opensLine(start) } : sign;
  }

  private opensLine(offset: number): boolean {
    let at = offset;
    while (at > this.lineStart && /[\t\p{Zs}]/u.test(this.text[at - 1] ?? "")) at--;
    return at === this.lineStart;
  }

  private quoted(quote: "'" | '"'): Token {
    const start = this.at++;
    const style: TextStyle =
      quote === "'"
        ? { closer: quote, escapes: "\\'", interpolates: false }
        : { closer: quote, escapes: "\\$'\"rntsu\n", interpolates: true };
    const parts = this.parts(style);
    if (this.depth > MAX_DEPTH) return this.fault(start, 1, TOO_DEEP, Infinity);
    if (this.text[this.at] !== quote) return this.fault(start, 1, "This string is never closed.", Infinity);
    this.at++;
    return { ...this.token("STRING", start), quoting: quote === "'" ? "single" : "double", parts };
  }

  private heredoc(): Token {
    const start = this.at;
    const found = findHeredoc(this.text, start, this.afterHeredocs);
    if (typeof found === "string") return this.fault(start, 2, found, Infinity);
    const parts = new Lexer(this.text.slice(0, found.body.end), found.body.start, this.depth).parts(found.style);
    this.at = found.tagEnd;
    this.afterHeredocs = found.resumesAt;
    const quoting = found.style.interpolates ? "interpolating-heredoc" : "heredoc";
    return { ...this.token("STRING", start), quoting, parts };
  }

  private parts(style: TextStyle): (Chunk | Token[])[] {
    const parts: (Chunk | Token[])[] = [];
    if (++this.depth > MAX_DEPTH) this.at = this.text.length;
    for (;;) {
      this.at = readText(this.text, this.at, style, (chunk) => parts.push(chunk));
      if (this.text[this.at] !== "$") break;
      if (this.match(/\$\{/y)) parts.push(this.tokens(true));
      else parts.push([this.next(""), this.token("EOF", this.at)]);
    }
    // Once it is too deep it stays so, and each string around this one gives up in turn.
    if (this.depth <= MAX_DEPTH) this.depth--;
    return parts;
  }

  private match(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    if (!pattern.test(this.text)) return false;
    this.at = pattern.lastIndex;
    return true;
  }

  private token(type: string, start: number): Token {
    return { type, text: this.text.slice(start, this.at), start, end: this.at };
  }

  private fault(start: number, length: number, message: string, skipped = length): Token {
    this.at = Math.min(start + skipped, this.text.length);
    return { type: "ERROR", text: message, start, end: start + length };
  }
}
