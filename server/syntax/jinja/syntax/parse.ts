// Reads a template into the nodes of ast.ts. It never fails: a broken template gives a partial tree and its errors.

import type { Range } from "../../../base/text/span.ts";
import type { Branch, Expression, For, If, MacroParts, ParseError, Statement, Template } from "./ast.ts";
import { NO_ARGUMENTS } from "./expressions.ts";
import { HeaderParser } from "./headers.ts";
import { Lexer, type LexerOptions, type Piece } from "./lexer.ts";
import { walk } from "./walk.ts";

/** A tag that a host program adds, by the form that it takes. */
export type CustomTag =
  /** `{% tag TEMPLATE as NAME %}` */
  | { readonly form: "import"; readonly filter: string }
  /** `{% tag as NAME %}…{% end %}` */
  | { readonly form: "capture"; readonly filter: string; readonly end: string }
  /** `{% tag as LABEL %}…{% end %}` */
  | { readonly form: "section"; readonly end: string };

export interface ParseOptions extends LexerOptions {
  readonly customTags?: ReadonlyMap<string, CustomTag>;
}

const MAX_NESTING = 100;
const IMPLICIT_PARAMETER = /\b(varargs|kwargs|caller)\b/;

/** Never throws: it gives all that it could read, and errors. */
export function parseTemplate(path: string, text: string, options: ParseOptions = {}): Template {
  const { pieces, tags, errors, hasLineTags } = new Lexer(text, options);
  const parser = new StatementParser(text, pieces, errors, options);
  const body = parser.body([]);
  const hasBlocks = pieces.some((piece) => wordOf(piece) === "block");
  return {
    path,
    text,
    body,
    tags,
    imports: parser.imports,
    hasBlocks,
    hasLineTags,
    errors: errors.sort((a, b) => a.start - b.start),
  };
}

interface Extent extends Range {
  readonly open: Range;
  readonly close: Range | undefined;
}

class StatementParser {
  readonly imports: Expression[] = [];
  private index = 0;
  /** The tags that end or continue each open block. */
  private readonly awaited: (readonly string[])[] = [];

  constructor(
    private readonly text: string,
    private readonly pieces: readonly Piece[],
    private readonly errors: ParseError[],
    private readonly options: ParseOptions,
  ) {}

  /** Reads up to one of `stops`, or up to a tag that an outer block waits for. */
  body(stops: readonly string[]): Statement[] {
    const statements: Statement[] = [];
    this.awaited.push(stops);
    for (let piece = this.pieces[this.index]; piece; piece = this.pieces[this.index]) {
      const word = wordOf(piece);
      if (word && this.awaited.some((words) => words.includes(word))) break;
      this.index++;
      const statement = piece.kind === "text" ? (piece as Statement) : this.tag(new HeaderParser(piece, this.errors));
      if (statement) statements.push(statement);
    }
    this.awaited.pop();
    return statements;
  }

  private tag(header: HeaderParser): Statement | undefined {
    const { kind, start, end } = header.tag;
    if (this.awaited.length > MAX_NESTING) {
      header.passLimit("Blocks are nested too deeply here.", header.tag);
      this.index = this.pieces.length;
    }
    const statement = kind === "output" ? { kind, start, end, value: header.tuple() } : this.statement(header);
    header.finish();
    if (statement?.kind === "import" || statement?.kind === "from" || statement?.kind === "include")
      this.imports.push(statement.template);
    return statement;
  }

  private statement(header: HeaderParser): Statement | undefined {
    const { start, end } = header.tag;
    const word = header.name();
    switch (word.name) {
      case "if":
        return this.if(header);
      case "for":
        return this.for(header);
      case "set": {
        const target = header.target();
        if (header.takes("=")) return { kind: "set", start, end, target, value: header.tuple() };
        const value = header.blockFilters(false);
        if (!header.atEnd) header.expected(`"="`);
        return header.failed ? undefined : { kind: "set-block", target, value, ...this.block(header, "endset") };
      }
      case "macro":
        return {
          kind: "macro",
          name: header.name(),
          parameters: header.parameters(),
          ...this.macroBlock(header, "endmacro"),
        };
      case "call": {
        const parameters = header.sees("(") ? header.parameters() : [];
        const call = header.expression();
        if (call.kind !== "call") header.fail("Expected a call of a macro.", call);
        return { kind: "call-block", parameters, call, ...this.macroBlock(header, "endcall") };
      }
      case "filter":
        return { kind: "filter-block", value: header.blockFilters(true), ...this.block(header, "endfilter") };
      case "with":
        return { kind: "with", assignments: header.assignments(), ...this.block(header, "endwith") };
      case "autoescape":
        header.expression();
        return { kind: "with", assignments: [], ...this.block(header, "endautoescape") };
      case "block": {
        const name = header.name();
        const scoped = header.takes("scoped");
        header.takes("required");
        return { kind: "block", name, scoped, ...this.block(header, "endblock", name.name) };
      }
      case "do":
      case "print":
        return { kind: word.name === "do" ? "do" : "output", start, end, value: header.tuple() };
      case "break":
      case "continue":
        if (!this.awaited.some((words) => words.includes("endfor"))) header.fail(`"${word.name}" needs a loop.`, word);
        return { kind: word.name, start, end };
      case "extends":
        return { kind: "extends", start, end, template: header.expression() };
      case "import":
        return header.import();
      case "from":
        return header.from();
      case "include":
        return header.include();
    }
    const custom = this.options.customTags?.get(word.name);
    if (custom) return this.custom(header, custom);
    const isStray = /^(end.+|else|elif)$/.test(word.name);
    header.fail(isStray ? `This "${word.name}" belongs to no open block.` : `Unknown tag "${word.name}".`, word);
    return undefined;
  }

  private custom(header: HeaderParser, tag: CustomTag): Statement {
    if (tag.form === "import") return header.import(tag.filter);
    header.expect("as");
    if (tag.form === "section") {
      header.expression();
      return { kind: "with", assignments: [], ...this.block(header, tag.end) };
    }
    const nameAt = { start: header.tag.start, end: header.tag.start };
    const subject: Expression = { kind: "captured", ...nameAt };
    const target = header.target();
    const value: Expression = { kind: "filter", ...nameAt, subject, name: tag.filter, nameAt, ...NO_ARGUMENTS };
    return { kind: "set-block", target, value, ...this.block(header, tag.end) };
  }

  private if(first: HeaderParser): If {
    const branches: Branch[] = [];
    for (let header: HeaderParser | undefined = first; header; header = this.take("elif")) {
      const condition = header;
      const test = header.tuple(() => condition.logical());
      branches.push(this.branch(header, test, ["elif", "else", "endif"]));
    }
    const otherwise = this.take("else");
    if (otherwise) branches.push(this.branch(otherwise, undefined, ["endif"]));
    return { kind: "if", branches, ...this.close(first, "endif") };
  }

  private for(header: HeaderParser): For {
    const target = header.target();
    header.expect("in");
    const items = header.tuple(() => header.logical(), "recursive");
    const test = header.takes("if") ? header.expression() : undefined;
    const recursive = header.takes("recursive");
    const { body } = this.branch(header, undefined, ["else", "endfor"]);
    const elseTag = this.take("else");
    const otherwise = elseTag && this.branch(elseTag, undefined, ["endfor"]);
    return { kind: "for", target, items, test, recursive, body, otherwise, ...this.close(header, "endfor") };
  }

  private branch(header: HeaderParser, test: Expression | undefined, stops: readonly string[]): Branch {
    header.takes(":");
    header.finish();
    const { start, end } = header.tag;
    const body = this.body(stops);
    return { kind: "branch", start, end: this.reached(), open: { start, end }, test, body };
  }

  private block(header: HeaderParser, endWord: string, name?: string): Extent & { body: readonly Statement[] } {
    const { body } = this.branch(header, undefined, [endWord]);
    return { body, ...this.close(header, endWord, name) };
  }

  private macroBlock(header: HeaderParser, endWord: string): Extent & Omit<MacroParts, "parameters"> {
    const block = this.block(header, endWord);
    const implicitParameters = new Set<string>();
    if (IMPLICIT_PARAMETER.test(this.text.slice(block.start, block.end)))
      walk(block.body, (node) => {
        if (node.kind === "name" && IMPLICIT_PARAMETER.test(node.name)) implicitParameters.add(node.name);
      });
    return { ...block, implicitParameters };
  }

  private close(header: HeaderParser, endWord: string, name?: string): Extent {
    const open = { start: header.tag.start, end: header.tag.end };
    const closer = this.take(endWord);
    if (!closer) {
      header.fail(`This "${wordOf(header.tag)}" is never closed with "${endWord}".`, open);
      return { start: open.start, end: this.reached(), open, close: undefined };
    }
    if (name) closer.takes(name);
    closer.finish();
    const { start, end } = closer.tag;
    return { start: open.start, end, open, close: { start, end } };
  }

  private take(word: string): HeaderParser | undefined {
    const piece = this.pieces[this.index];
    if (piece?.kind !== "statement" || wordOf(piece) !== word) return undefined;
    this.index++;
    const header = new HeaderParser(piece, this.errors);
    header.next();
    return header;
  }

  private reached(): number {
    return this.pieces[this.index]?.start ?? this.pieces.at(-1)?.end ?? 0;
  }
}

function wordOf(piece: Piece): string | undefined {
  return piece.kind === "statement" && piece.tokens[0]?.type === "name" ? piece.tokens[0].text : undefined;
}
