import type { Range } from "../../../base/text/span.ts";
import type { ParseError } from "./ast.ts";

export interface Token extends Range {
  readonly type: "name" | "string" | "integer" | "float" | "operator" | "end";
  /** As written; for a string, its value. */
  readonly text: string;
}

export interface TagContent {
  readonly tokens: Token[];
  /** Where the closing delimiter starts, with its `-` or `+`, or where reading had to stop. */
  readonly end: number;
  readonly error?: ParseError;
}

const SPACE = /\s*/y;
const NAME = /[A-Za-z_\u00aa-\ud7ff][\w\u00aa-\ud7ff]*/y;
const FLOAT = /(?<!\.)\d+(?:_\d+)*(?:(?:\.\d+(?:_\d+)*)?e[+-]?\d+(?:_\d+)*|\.\d+(?:_\d+)*)/iy;
const INTEGER = /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy;
const OPERATOR = /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,;]/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "[": "]", "{": "}" };
const ESCAPE =
  /\\(?:([0-7]{1,3})|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|([\nabfnrtv\\'"]))/g;
const ESCAPED: Readonly<Record<string, string>> = {
  "\n": "",
  a: "\x07",
  b: "\b",
  f: "\f",
  n: "\n",
  r: "\r",
  t: "\t",
  v: "\v",
};

/** Reads the inside of a tag, from `start` to the first `closer` outside all brackets and strings. */
export function readTag(text: string, start: number, closer: "}}" | "%}" | "\n"): TagContent {
  const tokens: Token[] = [];
  const expected: string[] = [];
  let at = start;
  const stop = (message: string, length: number): TagContent => ({
    tokens,
    end: at,
    error: { start: at, end: at + length, message },
  });
  for (;;) {
    const last = at;
    at = endOf(SPACE, text, at);
    const first = text[at];
    const endsLine = closer === "\n" && (first === undefined || text.slice(last, at).includes("\n"));
    if (endsLine && expected.length === 0) return { tokens, end: last };
    if (first === undefined) return stop(`Expected "${closer === "\n" ? expected.at(-1) : closer}".`, 0);
    const hasSign = first === "-" || (first === "+" && closer === "%}");
    const closes = closer !== "\n" && text.startsWith(closer, hasSign ? at + 1 : at);
    if (closes && expected.length === 0) return { tokens, end: at };
    if (closes && (closer === "%}" || expected.at(-1) !== "}"))
      return stop(`Expected "${expected.at(-1)}" before "${closer}".`, 2);
    if (first === "{" && (text[at + 1] === "{" || text[at + 1] === "%"))
      return stop(`A tag can't hold another tag; inside one, write the expression with no braces.`, 2);
    const token = readToken(text, at, first);
    if (!token) return stop(`"'`.includes(first) ? "This string is never closed." : `Unexpected "${first}".`, 1);
    if (token.type === "string" && hasBrokenEscape(text.slice(at, token.end)))
      return stop(
        String.raw`In a string, "\u", "\U" and "\x" start a character code; write "\\" for a backslash.`,
        token.end - at,
      );
    if (token.type === "operator") {
      const partner = CLOSERS[first];
      if (partner) expected.push(partner);
      else if (")]}".includes(first)) {
        const wanted = expected.pop() ?? closer;
        if (wanted === "\n") return stop(`Unexpected "${first}".`, 1);
        if (wanted !== first) return stop(`Expected "${wanted}", but found "${first}".`, 1);
      }
    }
    tokens.push(token);
    at = token.end;
  }
}

function readToken(text: string, start: number, first: string): Token | undefined {
  if (first === '"' || first === "'") return readString(text, start, first);
  return first >= "0" && first <= "9"
    ? (match("float", FLOAT, text, start) ?? match("integer", INTEGER, text, start))
    : (match("name", NAME, text, start) ?? match("operator", OPERATOR, text, start));
}

function match(type: Token["type"], pattern: RegExp, text: string, start: number): Token | undefined {
  const end = endOf(pattern, text, start);
  return end > start ? { type, text: text.slice(start, end), start, end } : undefined;
}

function readString(text: string, start: number, quote: string): Token | undefined {
  let at = start + 1;
  while (at < text.length && text[at] !== quote) at += text[at] === "\\" ? 2 : 1;
  if (at >= text.length) return undefined;
  const written = text.slice(start + 1, at);
  return { type: "string", text: written.includes("\\") ? unescaped(written) : written, start, end: at + 1 };
}

function hasBrokenEscape(written: string): boolean {
  return written.includes("\\") && /\\[uUx]|\\N(?!\{)/.test(written.replace(ESCAPE, ""));
}

function unescaped(written: string): string {
  return written.replace(ESCAPE, (_, octal?: string, byte?: string, short?: string, long?: string, letter = "") => {
    const digits = octal ?? byte ?? short ?? long;
    return digits ? String.fromCodePoint(Number.parseInt(digits, octal ? 8 : 16)) : (ESCAPED[letter] ?? letter);
  });
}

function endOf(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}
