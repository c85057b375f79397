import type { Range } from "../../base/text/span.ts";
import type { Builder } from "./builder.ts";
import type { YamlEntry, YamlNode } from "./node.ts";
import { endOfPlainLine, isDocumentMarker, matchEnd, scanBlock, scanPlain, scanQuoted } from "./quick-scalars.ts";

/** Thrown where the quick reader leaves a document to the `yaml` library. */
export const GAVE_UP = Symbol("gave up");

const NAME = /[&*][\w\uFDD0-]+(?![^\s:,\]}])/y;
const TAG = /![^\s,[\]{}<]*(?!\S)/y;
const KEY_END = /[ \t]*:(?![^ \t\n])/y;
const NOT_PLAIN = /[,[\]{}#&*!|>%@`\t]|[-?:](?![^ \t\n])/y;

/** Reads well-formed YAML many times faster than the `yaml` library, and gives up at the first doubt. */
export class QuickReader {
  /** Quoted and bracketed values that span lines. PyYAML takes these at any indentation, and `yaml` does not. */
  readonly wrapped: Range[] = [];
  private at = 0;
  private lineStart = 0;
  /** Where the last token ended. */
  private end = 0;
  /** Spares a long line of JSON from being searched once for each of its values. */
  private knownLine: Range = { start: 0, end: -1 };

  constructor(
    private readonly text: string,
    private readonly builder: Builder,
  ) {}

  document(): YamlNode | undefined {
    this.skip();
    if (this.atMarker("-")) this.advanceTo(this.at + 3);
    const root = this.atEnd() ? undefined : this.block(-1, 0, false);
    if (this.atMarker(".")) this.advanceTo(this.at + 3);
    if (this.at < this.text.length) throw GAVE_UP;
    return root;
  }

  /** The node after a key or dash at column `indent`. A key's list, or a `|`, may stand at that column too. */
  private block(indent: number, depth: number, afterKey: boolean): YamlNode {
    this.builder.checkDepth(depth, this.at);
    const column = this.at - this.lineStart;
    const startsLine = this.end <= this.lineStart;
    const isItem = this.atDash();
    const character = this.text[this.at];
    const isBlockScalar = character === "|" || character === ">";
    const mayAlign = isBlockScalar || (afterKey && isItem);
    if (this.atEnd() || (startsLine && column <= indent && !(mayAlign && column === indent))) {
      return this.builder.scalar(this.end, this.end, "", "plain");
    }
    if (character === "&" || character === "!") {
      // On a key's line, an anchor or tag belongs to the key: too rare to be worth reading here.
      const line = this.lineStart;
      return this.withProperty(() => {
        const sameLine = this.lineStart === line;
        const node = this.block(indent, depth + 1, afterKey);
        if (sameLine && node.kind !== "scalar" && !node.flow && node.start < this.endOfLine(line)) throw GAVE_UP;
        return node;
      });
    }
    const mayNest = startsLine || !afterKey;
    if (isItem && mayNest) return this.list(column, depth);
    const key = mayNest ? this.key() : undefined;
    if (key) return this.map(key, column, depth);
    if (isBlockScalar) return this.scanned(scanBlock(this.text, this.at, indent), "block");
    return this.value(indent, depth, false);
  }

  private list(column: number, depth: number): YamlNode {
    const start = this.at;
    const items: YamlNode[] = [];
    do {
      this.advanceTo(this.at + 1);
      items.push(this.block(column, depth + 1, false));
    } while (this.continuesAt(column) && this.atDash());
    return this.builder.list(start, this.end, items, false);
  }

  private map(first: YamlNode, column: number, depth: number): YamlNode {
    const entries: YamlEntry[] = [{ key: first, value: this.block(column, depth + 1, true) }];
    while (this.continuesAt(column)) {
      const key = this.key();
      if (!key) throw GAVE_UP;
      entries.push({ key, value: this.block(column, depth + 1, true) });
    }
    return this.builder.map(first.start, this.end, entries, false);
  }

  /** Reads a key and its colon, if that is what comes next. */
  private key(): YamlNode | undefined {
    const { text, at: start } = this;
    const quote = text[start] === "'" ? "single" : text[start] === '"' ? "double" : undefined;
    if (!quote && matchEnd(NOT_PLAIN, text, start)) return undefined;
    const quoted = quote && scanQuoted(text, start);
    const end = quote ? quoted?.end : endOfPlainLine(text, start, false);
    const afterColon = end && matchEnd(KEY_END, text, end);
    if (!end || !afterColon) return undefined;
    if (quoted && this.endOfLine(start) < end) throw GAVE_UP;
    this.advanceTo(afterColon);
    return this.builder.scalar(start, end, quoted ? quoted.text : text.slice(start, end), quote ?? "plain");
  }

  private value(indent: number, depth: number, inFlow: boolean): YamlNode {
    const { text, at: start } = this;
    switch (text[start]) {
      case "'":
        return this.scanned(scanQuoted(text, start), "single");
      case '"':
        return this.scanned(scanQuoted(text, start), "double");
      case "[":
      case "{":
        return this.flow(depth + 1, inFlow);
      case "&":
      case "!":
        this.builder.checkDepth(depth, start);
        return this.withProperty(() => this.value(indent, depth + 1, inFlow));
      case "*": {
        const end = this.take(NAME);
        return this.builder.alias(text.slice(start + 1, end), { start, end });
      }
      default:
        if (matchEnd(NOT_PLAIN, text, start) || (inFlow && /[?:]/.test(text.charAt(start)))) throw GAVE_UP;
        return this.scanned(scanPlain(text, start, indent, inFlow), "plain");
    }
  }

  private flow(depth: number, nested: boolean): YamlNode {
    const { text, builder, at: start, lineStart } = this;
    builder.checkDepth(depth, start);
    const close = text[start] === "[" ? "]" : "}";
    const items: YamlNode[] = [];
    const entries: YamlEntry[] = [];
    this.advanceTo(start + 1, true);
    while (text[this.at] !== close) {
      if (this.atEnd()) throw GAVE_UP;
      const keyLine = this.lineStart;
      const key = this.value(-1, depth, true);
      const isPair = text[this.at] === ":";
      if (isPair && this.lineStart !== keyLine) throw GAVE_UP;
      if (isPair) this.advanceTo(this.at + 1, true);
      if (close === "]" && !isPair) items.push(key);
      else {
        const isEmpty = !isPair || text[this.at] === "," || text[this.at] === close;
        const value = isEmpty ? builder.scalar(this.end, this.end, "", "plain") : this.value(-1, depth, true);
        if (close === "}") entries.push({ key, value });
        else items.push(builder.map(key.start, this.end, [{ key, value }], true));
      }
      if (text[this.at] === ",") this.advanceTo(this.at + 1, true);
      else if (text[this.at] !== close) throw GAVE_UP;
    }
    const end = this.at + 1;
    if (!nested && this.lineStart !== lineStart) this.wrapped.push({ start, end });
    this.advanceTo(end, nested);
    return close === "]" ? builder.list(start, end, items, true) : builder.map(start, end, entries, true);
  }

  private withProperty(read: () => YamlNode): YamlNode {
    const { text, builder, at: start } = this;
    const isAnchor = text[start] === "&";
    const at = { start, end: this.take(isAnchor ? NAME : TAG) };
    if (text[this.at] === "*" || text[this.at] === text[start]) throw GAVE_UP;
    const sizeBefore = builder.size;
    const node = read();
    if (!isAnchor) return builder.tagged(node, text.slice(start, at.end), at);
    builder.anchor(text.slice(start + 1, at.end), node, sizeBefore, at);
    return node;
  }

  private scanned(scanned: ReturnType<typeof scanPlain>, style: "plain" | "single" | "double" | "block"): YamlNode {
    if (!scanned) throw GAVE_UP;
    const { at: start } = this;
    const lastBreak = this.endOfLine(start) < scanned.end ? this.text.lastIndexOf("\n", scanned.end - 1) : -1;
    if (lastBreak >= 0) this.lineStart = lastBreak + 1;
    if (lastBreak >= 0 && (style === "single" || style === "double")) this.wrapped.push({ start, end: scanned.end });
    this.advanceTo(scanned.end);
    return this.builder.scalar(start, scanned.end, scanned.text, style);
  }

  /** After an entry: whether the next one stands at `column`. Anything deeper, or on the same line, is a fault. */
  private continuesAt(column: number): boolean {
    if (this.atEnd()) return false;
    if (this.end > this.lineStart || this.at - this.lineStart > column) throw GAVE_UP;
    return this.at - this.lineStart === column;
  }

  private take(pattern: RegExp): number {
    const end = matchEnd(pattern, this.text, this.at);
    if (end === undefined) throw GAVE_UP;
    this.advanceTo(end);
    return end;
  }

  private advanceTo(end: number, inFlow = false): void {
    this.at = end;
    this.end = end;
    this.skip(inFlow);
  }

  /** Passes blanks and comments. Outside brackets, a tab can't indent a line. */
  private skip(inFlow = false): void {
    const { text } = this;
    for (; ; this.at++) {
      const code = text.charCodeAt(this.at);
      if (code === 0x0a) this.lineStart = this.at + 1;
      else if (code === 0x23) this.at = this.endOfLine(this.at) - 1;
      else if (code !== 0x20 && !(code === 0x09 && (inFlow || this.end > this.lineStart))) return;
    }
  }

  private endOfLine(offset: number): number {
    if (offset < this.knownLine.start || offset > this.knownLine.end) {
      const end = this.text.indexOf("\n", offset);
      this.knownLine = { start: offset, end: end < 0 ? this.text.length : end };
    }
    return this.knownLine.end;
  }

  private atDash(): boolean {
    const next = this.text[this.at + 1];
    return this.text[this.at] === "-" && (next === " " || next === "\n" || next === undefined);
  }

  private atMarker(character: string): boolean {
    return this.text[this.at] === character && isDocumentMarker(this.text, this.at);
  }

  private atEnd(): boolean {
    return this.at >= this.text.length || (this.at === this.lineStart && isDocumentMarker(this.text, this.at));
  }
}
