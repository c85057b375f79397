import escapeRegExp from "escape-string-regexp";
import type { Range } from "../../../base/text/span.ts";
import type { ParseError, Tag } from "./ast.ts";
import { readTag, type Token } from "./tokens.ts";

export interface LexerOptions {
  readonly trimBlocks?: boolean;
  readonly lstripBlocks?: boolean;
  readonly keepTrailingNewline?: boolean;
  /** What makes the rest of a line a statement, at the line's start, or a comment, anywhere. */
  readonly statementPrefix?: string;
  readonly commentPrefix?: string;
  /** Where the template begins, after any header lines. */
  readonly start?: number;
}

/** A tag that holds code. Its last token is an `end`. */
export interface Code extends Range {
  readonly kind: "output" | "statement";
  readonly tokens: readonly Token[];
  /** Its error has been reported already. */
  readonly broken: boolean;
}

export type Piece = Code | (Range & { readonly kind: "text" });

const OPENER = /\{[{%#]/g;
const LINE_END = /$/gm;
const BLANK_LINES = /\s*(\n|$)/y;
const RAW = /\{%[-+]?\s*raw\s*-?%\}/y;
const END_RAW = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;
const NEXT_DELIMITER = { output: /\}\}|\{[{%]/g, statement: /%\}|\{%/g };

export function hasTags(text: string): boolean {
  return find(OPENER, text, 0) !== null;
}

/** Where two openers begin at one place, Jinja takes the longer. */
function openerFor({ statementPrefix, commentPrefix }: LexerOptions): RegExp {
  if (!statementPrefix && !commentPrefix) return OPENER;
  const openers: [prefix: string | undefined, pattern: string][] = [
    [statementPrefix, `(?<statement>^[ \\t\\v]*${escapeRegExp(statementPrefix ?? "")})`],
    [commentPrefix, `(?<comment>(?:^|(?<=\\S))[^\\S\\n]*${escapeRegExp(commentPrefix ?? "")})`],
    ["{%", OPENER.source],
  ];
  const given = openers.filter(([prefix]) => prefix).sort(([a = ""], [b = ""]) => b.length - a.length);
  return new RegExp(given.map(([, pattern]) => pattern).join("|"), "gm");
}

/** Splits a template into text and tags, and applies whitespace control. */
export class Lexer {
  readonly pieces: Piece[] = [];
  readonly tags: Tag[] = [];
  readonly errors: ParseError[] = [];
  hasLineTags = false;
  private readonly text: string;
  private at: number;

  constructor(
    source: string,
    private readonly options: LexerOptions,
  ) {
    this.text = source.endsWith("\n") && !options.keepTrailingNewline ? source.slice(0, -1) : source;
    this.at = options.start ?? 0;
    const openers = openerFor(options);
    for (let opener = find(openers, this.text, this.at); opener; opener = find(openers, this.text, this.at)) {
      const start = opener.index;
      if (opener.groups?.statement ?? opener.groups?.comment) {
        this.line(opener.groups?.statement ? "statement" : "comment", start, start + opener[0].length);
        continue;
      }
      this.textBefore(start);
      if (opener[0] === "{#") this.comment(start);
      else if (opener[0] === "{{") this.code("output", start);
      else if (find(RAW, this.text, start)) this.raw(start, RAW.lastIndex);
      else this.code("statement", start);
    }
    this.addText(this.text.length);
  }

  /** A statement also takes its line's end, and the blank lines after it. */
  private line(kind: "statement" | "comment", start: number, afterPrefix: number): void {
    this.hasLineTags = true;
    const sign = this.text[afterPrefix];
    this.addText(sign === "-" ? this.at + this.text.slice(this.at, start).trimEnd().length : start);
    const inside = afterPrefix + (sign === "-" || sign === "+" ? 1 : 0);
    const content = kind === "statement" ? readTag(this.text, inside, "\n") : undefined;
    const end = content && !content.error ? content.end : (find(LINE_END, this.text, inside)?.index ?? inside);
    this.tags.push({ kind, start, end });
    this.at = end;
    if (!content) return;
    if (content.error) this.errors.push(content.error);
    const tokens = content.tokens.filter((token) => token.end <= end);
    tokens.push({ type: "end", text: "the end of the line", start: end, end });
    this.pieces.push({ kind: "statement", start, end, tokens, broken: content.error !== undefined });
    this.at += find(BLANK_LINES, this.text, end)?.[0].length ?? 0;
  }

  private comment(start: number): void {
    const close = this.text.indexOf("#}", this.insideOf(start));
    if (close < 0) this.errors.push({ start, end: start + 2, message: `This comment is never closed with "#}".` });
    this.pass({ kind: "comment", start, end: close < 0 ? this.text.length : close + 2 }, true);
  }

  private raw(start: number, end: number): void {
    this.pass({ kind: "statement", start, end }, false);
    const close = find(END_RAW, this.text, this.at);
    if (close) {
      this.textBefore(close.index);
      this.pass({ kind: "statement", start: close.index, end: close.index + close[0].length }, true);
    } else {
      this.errors.push({ start, end, message: `This "raw" is never closed with "endraw".` });
      this.addText(this.text.length);
    }
  }

  private code(kind: Code["kind"], start: number): void {
    const closer = kind === "output" ? "}}" : "%}";
    const content = readTag(this.text, this.insideOf(start), closer);
    let { tokens, end: inner, error } = content;
    let end = inner + (this.text.startsWith(closer, inner) ? 2 : 3);
    if (error) {
      // A quote that is missing pairs every later one wrongly, and reading fails only far below.
      const runaway = tokens.find(
        (token) => token.type === "string" && /[}%]\}.*\n/.test(this.text.slice(token.start, token.end)),
      );
      if (runaway) error = { start: runaway.start, end: runaway.start + 1, message: "This string is never closed." };
      const next = find(NEXT_DELIMITER[kind], this.text, start + 2);
      if (next?.[0] === closer) {
        inner = next.index;
        end = inner + 2;
      } else {
        // A tag that is still being typed takes the rest of its line, and leaves what follows alone.
        const rest = this.text.slice(start, next?.index);
        inner = end = start + (rest.includes("\n") ? rest.indexOf("\n") : rest.length);
        if (this.text.slice(end, end + 2) !== "{{") error = { start, end, message: `This tag has no "${closer}".` };
      }
      this.errors.push(error);
      tokens = tokens.filter((token) => token.end <= inner);
    }
    tokens.push({ type: "end", text: closer, start: inner, end });
    const tag: Code = { kind, start, end, tokens, broken: error !== undefined };
    this.pieces.push(tag);
    this.pass({ kind, start, end }, kind === "statement");
  }

  private insideOf(start: number): number {
    const sign = this.text[start + 2];
    return start + (sign === "-" || sign === "+" ? 3 : 2);
  }

  /** Moves past a tag, and the whitespace that it eats. */
  private pass(tag: Tag, mayTrim: boolean): void {
    this.tags.push(tag);
    this.at = tag.end;
    const sign = tag.end - 3 >= this.insideOf(tag.start) ? this.text[tag.end - 3] : "";
    if (sign === "-") while (/\s/.test(this.text[this.at] ?? "")) this.at++;
    else if (mayTrim && this.options.trimBlocks && sign !== "+" && this.text[this.at] === "\n") this.at++;
  }

  private textBefore(tagStart: number): void {
    const sign = this.text[tagStart + 2];
    let end = tagStart;
    if (sign === "-") end = this.at + this.text.slice(this.at, tagStart).trimEnd().length;
    else if (this.options.lstripBlocks && sign !== "+" && this.text[tagStart + 1] !== "{") {
      let indent = tagStart;
      while (indent > this.at && /[^\S\n]/.test(this.text[indent - 1] ?? "")) indent--;
      if (indent === 0 || this.text[indent - 1] === "\n") end = indent;
    }
    this.addText(end);
  }

  private addText(end: number): void {
    if (end > this.at) this.pieces.push({ kind: "text", start: this.at, end });
    this.at = end;
  }
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}
