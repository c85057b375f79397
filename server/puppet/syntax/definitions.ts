import { canonical, type Definition, type Lambda, type Parameter } from "./ast.ts";
import type { Cursor } from "./cursor.ts";
import { entries, expression } from "./expressions.ts";
import type { Token } from "./lexer.ts";
import { block } from "./statements.ts";

const NAME_TOKENS = ["NAME", "WORD", "CLASSREF"];

/** `plan` is a keyword only to Bolt, so it is known by what follows it. */
export function atPlan(cursor: Cursor): boolean {
  const isPlan = cursor.at("NAME") && cursor.token.text === "plan" && cursor.index === 0;
  return isPlan && cursor.peek(1).type === "NAME" && ["(", "{"].includes(cursor.peek(2).type);
}

export function definition(cursor: Cursor): Definition {
  const { text, start } = cursor.take();
  const keyword = text as Definition["keyword"];
  const nameAt = keyword === "node" ? hostNames(cursor) : nameToken(cursor, keyword);
  const head = { kind: "definition", keyword, name: canonical(nameAt.text), nameAt, start } as const;
  if (keyword === "type") {
    if (nameAt.type !== "CLASSREF") cursor.abandon(nameAt, "A type's name starts with a capital letter.");
    if (cursor.at("[")) entries(cursor, cursor.take(), "]");
    cursor.expect("=");
    if (cursor.at("CLASSREF") && cursor.peek(1).type === "{") cursor.take();
    return { ...head, parameters: [], body: [expression(cursor)], end: cursor.end };
  }
  const opener = keyword === "node" ? undefined : cursor.accept("(");
  const parameters = opener ? cursor.list(opener, ")", () => parameter(cursor)) : [];
  if (keyword === "node" && cursor.at("inherits")) {
    cursor.abandon(cursor.token, "Nodes can't inherit since Puppet 4. Include a class in both.");
  }
  const inherits = keyword === "class" && cursor.accept("inherits");
  const parent = inherits ? canonical((cursor.accept("default") ?? nameToken(cursor, keyword)).text) : undefined;
  if (keyword === "function" && cursor.accept(">>")) skipType(cursor);
  if (keyword === "plan") cursor.inPlan = true;
  return { ...head, parent, parameters, body: block(cursor), end: cursor.end };
}

export function lambda(cursor: Cursor): Lambda | undefined {
  const opener = cursor.accept("|");
  if (!opener) return undefined;
  const parameters = cursor.list(opener, "|", () => parameter(cursor));
  if (cursor.accept(">>")) skipType(cursor);
  return { parameters, body: block(cursor) };
}

function nameToken(cursor: Cursor, keyword: string): Token {
  return NAME_TOKENS.includes(cursor.token.type) ? cursor.take() : cursor.unexpected(`a name for the ${keyword}`);
}

/** Gives the first of a node's names. */
function hostNames(cursor: Cursor): Token {
  const first = cursor.token;
  do {
    if (["STRING", "WORD", "REGEX", "default"].includes(cursor.token.type)) cursor.take();
    else {
      do cursor.accept("NUMBER") ?? cursor.expect("NAME", "a host's name");
      while (cursor.accept("."));
    }
  } while (cursor.accept(",") && !cursor.at("{"));
  return first;
}

function parameter(cursor: Cursor): Parameter {
  if (cursor.at("CLASSREF")) skipType(cursor);
  const capturesRest = cursor.accept("*") !== undefined;
  const { text: name, start, end } = cursor.expect("VARIABLE", "a parameter");
  return { name, capturesRest, default: cursor.accept("=") && expression(cursor), start, end };
}

function skipType(cursor: Cursor): void {
  cursor.expect("CLASSREF", "a type");
  if (cursor.at("[") && !cursor.token.apart) entries(cursor, cursor.take(), "]");
}
