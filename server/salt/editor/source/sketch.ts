import type { Range } from "../../../base/text/span.ts";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import { SILENT } from "./mask.ts";

/** A key, a list item or a scalar, where it was typed. The range is that of its own text, without quotes. */
export interface Part extends Range {
  readonly kind: "root" | "key" | "item" | "scalar";
  /** With its Jinja masked. */
  readonly text: string;
  readonly parent: Part | undefined;
  readonly children: Part[];
  readonly column: number;
  /** It lies in `[…]` or `{…}`. */
  readonly inFlow: boolean;
  /** Where it ends together with all below it. */
  blockEnd: number;
}

const QUOTED = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'`;
const GAP = new RegExp(`[ \\t${SILENT}]*`, "y");
const TRAILING_GAP = new RegExp(`(?<![ \\t${SILENT}])[ \\t${SILENT}]+$`);
const DASH = new RegExp(`-(?=[\\s${SILENT}]|$)`, "y");
const KEY = new RegExp(`(?:${QUOTED}|[^\\s"'#[{](?:[^\\n#]|(?<! )#)*?) ?:(?=[\\s${SILENT}]|$)`, "y");
const SCALAR = new RegExp(`${QUOTED}|(?:[^\\n#]|(?<=\\S)#)+`, "y");
const ANCHOR = /[&!]\S*/y;
const BLOCK_SCALAR = /[|>][-+\d]*(?=\s|$)/y;
const FLOW_TOKEN = new RegExp(
  `#.*|[[\\]{},]|(${QUOTED}|[^\\s[\\]{},${SILENT}](?:[^\\n[\\]{},:#]|:(?=[^\\s,\\]}])|(?<! )#)*)( ?:)?`,
  "g",
);
const ONLY_JINJA = new RegExp(`^[${UNKNOWN}${SILENT}\\s]*$`);
const MAX_DEPTH = 100;

/**
 * The nesting of masked YAML, by indentation alone. Unlike a parser it has no notion of an error, so it reads
 * half-typed text, and all branches of the Jinja at once.
 */
export function sketch(text: string): Part {
  return new Sketcher(text).root;
}

/** Every part below one, in written order. */
export function partsBelow(part: Part): Part[] {
  return part.children.flatMap((child) => [child, ...partsBelow(child)]);
}

export function keysIn(part: Part | undefined): Part[] {
  return part?.children.filter(({ kind }) => kind === "key") ?? [];
}

/** What the items of a list hold. */
export function listedIn(part: Part | undefined): Part[] {
  return part?.children.flatMap((child) => (child.kind === "item" ? child.children : [])) ?? [];
}

export function scalarIn(part: Part | undefined): Part | undefined {
  return part?.children.find(({ kind }) => kind === "scalar");
}

/** The parts that lead to one, from the top level down to itself. */
export function lineageOf(part: Part): Part[] {
  return part.parent ? [...lineageOf(part.parent), part] : [];
}

class Sketcher {
  readonly root: Part;
  /** The keys and items that a deeper line would belong to. */
  private readonly open: Part[] = [];
  private at = 0;

  constructor(private readonly text: string) {
    const range = { start: 0, end: 0, blockEnd: 0 };
    this.root = { kind: "root", text: "", parent: undefined, children: [], column: -1, inFlow: false, ...range };
    for (; this.at < text.length; this.at = this.endOfLine(this.at) + 1) this.line();
  }

  private line(): void {
    if (ONLY_JINJA.test(this.text.slice(this.at, this.endOfLine(this.at)))) {
      if (this.isAwaitingValue()) this.value(this.indent());
      return;
    }
    let column = this.indent();
    if (this.text[this.at] === "#" || this.text.startsWith("---", this.at)) return;
    while (this.take(DASH) && this.open.length < MAX_DEPTH) {
      this.closeTo(column, true);
      this.open.push(this.add("item", this.at - 1, this.at, this.innermost, column));
      column += 1 + this.indent();
    }
    this.closeTo(column, false);
    const start = this.at;
    if (this.take(KEY) && this.open.length < MAX_DEPTH)
      this.open.push(this.add("key", start, this.at - 1, this.innermost, column));
    this.take(GAP);
    if (this.take(ANCHOR)) this.take(GAP);
    this.value(column);
  }

  /** Whether a line with nothing but an expression is the value of the key above it. */
  private isAwaitingValue(): boolean {
    const start = this.at;
    const column = this.indent();
    const isValue = this.text[this.at] === UNKNOWN && column > this.innermost.column;
    this.at = start;
    return isValue && this.innermost.kind === "key" && this.innermost.children.length === 0;
  }

  private value(column: number): void {
    const { at: start, innermost } = this;
    if (this.take(BLOCK_SCALAR)) {
      this.at = this.endOfDeeperLines(innermost.column);
      this.add("scalar", start, this.at, innermost, column);
    } else if (/[[{]/.test(this.text[start] ?? "")) this.flow(this.endOfDeeperLines(Math.max(0, innermost.column)));
    else if (this.take(SCALAR)) this.add("scalar", start, this.at, innermost, column);
  }

  private flow(limit: number): void {
    const from = this.at;
    const collections: { readonly owner: Part; readonly isList: boolean }[] = [];
    let holder: Part | undefined = this.innermost;
    for (const { 0: token, 1: word, 2: colon, index } of this.text.slice(from, limit).matchAll(FLOW_TOKEN)) {
      const start = from + index;
      this.at = start + token.length;
      if (token[0] === "#") continue;
      if (/^[,\]}]/.test(token)) {
        holder = undefined;
        if (token !== ",") collections.pop();
        if (collections.length === 0) return;
        continue;
      }
      const { owner = this.innermost, isList = false } = collections.at(-1) ?? {};
      holder ??= isList ? this.add("item", start, start, owner, owner.column, true) : owner;
      if (lineageOf(holder).length > MAX_DEPTH) return;
      if (word === undefined) {
        collections.push({ owner: holder, isList: token === "[" });
        holder = undefined;
      } else {
        const part = this.add(colon ? "key" : "scalar", start, start + word.length, holder, owner.column, true);
        if (colon) holder = part;
      }
    }
  }

  /** A list may stand in the same column as its key. */
  private closeTo(column: number, forItem: boolean): void {
    const staysOpen = (part: Part): boolean =>
      part.column < column ||
      (forItem && part.column === column && part.kind === "key" && part.children.every(({ kind }) => kind === "item"));
    while (!staysOpen(this.innermost)) this.open.pop();
  }

  private add(kind: Part["kind"], from: number, to: number, parent: Part, column: number, inFlow = false): Part {
    const written = this.text.slice(from, to).replace(TRAILING_GAP, "");
    const opens = /^["']/.test(written);
    const closes = opens && written.length > 1 && written.at(-1) === written[0];
    const start = from + Number(opens);
    const end = from + written.length - Number(closes);
    const part = { kind, start, end, text: this.text.slice(start, end), parent, children: [], column, inFlow };
    const added: Part = { ...part, blockEnd: end };
    parent.children.push(added);
    for (const above of lineageOf(added)) above.blockEnd = from + written.length;
    return added;
  }

  private get innermost(): Part {
    return this.open.at(-1) ?? this.root;
  }

  private endOfDeeperLines(column: number): number {
    const start = this.at;
    let end = this.endOfLine(start);
    for (this.at = end + 1; this.at < this.text.length; this.at = this.endOfLine(this.at) + 1) {
      const indent = this.indent();
      const rest = this.text.slice(this.at, this.endOfLine(this.at));
      if (indent <= column && !ONLY_JINJA.test(rest)) break;
      if (indent > column && rest) end = this.endOfLine(this.at);
    }
    this.at = start;
    return end;
  }

  /** Moves past blanks and silent Jinja, and gives the width of the blanks. */
  private indent(): number {
    const start = this.at;
    this.take(GAP);
    return this.text.slice(start, this.at).replaceAll(SILENT, "").length;
  }

  private take(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    const matches = pattern.test(this.text);
    if (matches) this.at = pattern.lastIndex;
    return matches;
  }

  private endOfLine(offset: number): number {
    const end = this.text.indexOf("\n", offset);
    return end < 0 ? this.text.length : end;
  }
}
