import type { Arrow, Attribute, Block, Expression, ResourceBody } from "./ast.ts";
import { Abandoned, type Cursor } from "./cursor.ts";
import { expression } from "./expressions.ts";
import { KEYWORDS, type Token } from "./lexer.ts";

/** The functions that need no parentheses. */
const STATEMENT_CALLS = new Set(
  "require realize include contain tag debug info notice warning err fail import break next return".split(" "),
);
const ARROWS = new Set(["->", "~>", "<-", "<~"]);
const ASSIGNMENTS = new Set(["=", "+=", "-="]);

export function block(cursor: Cursor): Block {
  const opener = cursor.expect("{");
  const body = statements(cursor);
  // What was read stays, so that a class that is still being typed is not lost.
  if (!cursor.accept("}")) cursor.note(opener, 'This "{" is never closed.');
  return body;
}

/** Reads up to a `}` or the end. A broken statement is left out. */
export function statements(cursor: Cursor): Expression[] {
  const body: Expression[] = [];
  while (!cursor.at("}") && !cursor.at("EOF")) {
    const first = cursor.index;
    try {
      if (body.length > 0) cursor.accept(";");
      body.push(statement(cursor));
    } catch (error) {
      if (!(error instanceof Abandoned)) throw error;
      skipStatement(cursor, first);
    }
  }
  return body;
}

/** Moves to the first line after the fault that lies outside the statement's braces. */
function skipStatement(cursor: Cursor, first: number): void {
  const reached = Math.max(cursor.index, first + 1);
  let depth = 0;
  for (cursor.index = first; !cursor.at("EOF"); cursor.take()) {
    if (depth === 0 && (cursor.at("}") || (cursor.index >= reached && cursor.opensLine()))) return;
    if (cursor.at("{")) depth++;
    if (cursor.at("}")) depth--;
  }
}

function statement(cursor: Cursor): Expression {
  const head = assignment(cursor);
  const goesOn = !cursor.at("}") && !cursor.at("EOF");
  if (head.kind === "name" && STATEMENT_CALLS.has(head.name) && goesOn) {
    cursor.accept(";");
    const args = [assignment(cursor)];
    while (cursor.accept(",")) args.push(assignment(cursor));
    return { kind: "call", callee: head, args, start: head.start, end: cursor.end };
  }
  if (cursor.at(",")) cursor.abandon(cursor.token, "A comma can't follow a statement.");
  return head;
}

export function assignment(cursor: Cursor): Expression {
  let left = resource(cursor);
  while (ARROWS.has(cursor.token.type)) {
    const arrowAt = cursor.take();
    const right = resource(cursor);
    left = { kind: "chain", arrow: arrowAt.type as Arrow, arrowAt, left, right, start: left.start, end: right.end };
  }
  if (!ASSIGNMENTS.has(cursor.token.type)) return left;
  const operator = cursor.take().type;
  const right = cursor.nested(() => assignment(cursor));
  return { kind: "assignment", operator, left, right, start: left.start, end: right.end };
}

function resource(cursor: Cursor): Expression {
  const mark = cursor.accept("@") ?? cursor.accept("@@");
  const isClass = cursor.at("class") && cursor.peek(1).type === "{";
  const head = isClass ? nameOf(cursor.take()) : expression(cursor);
  const node = cursor.at("{") ? cursor.nested(() => braces(cursor, head)) : head;
  if (!mark) return node;
  if (node.kind !== "resource" || isClass) cursor.abandon(mark, `Only a resource can be marked with "${mark.text}".`);
  return { ...node, form: mark.type === "@" ? "virtual" : "exported", start: mark.start };
}

function braces(cursor: Cursor, head: Expression): Expression {
  const opener = cursor.take();
  const { start } = head;
  if (!cursor.at("}") && !cursor.at(",") && !atAttribute(cursor)) {
    const bodies: ResourceBody[] = [];
    do bodies.push(resourceBody(cursor));
    while (cursor.accept(";") && !cursor.at("}"));
    cursor.close(opener, "}", 'an attribute or "}"');
    return { kind: "resource", form: "regular", type: head, bodies, start, end: cursor.end };
  }
  const list = attributesIn(cursor, opener);
  const { end } = cursor;
  if (head.kind === "type" || head.kind === "access") {
    return { kind: "amendment", target: head, attributes: list, start, end };
  }
  if (head.kind !== "name") cursor.abandon(opener, "Attributes must follow a resource's type or a reference.");
  if (!STATEMENT_CALLS.has(head.name)) cursor.abandon(head, `This "${head.name}" has no title. Write one, and a ":".`);
  const pairs = list.map(({ value, ...at }) => ({ key: nameOf({ ...at, type: "NAME", text: at.name }), value }));
  return { kind: "call", callee: head, args: [{ kind: "hash", pairs, start: opener.start, end }], start, end };
}

function resourceBody(cursor: Cursor): ResourceBody {
  const title = expression(cursor);
  const colon = cursor.expect(":", '":" after the title');
  return { title, colon, attributes: attributes(cursor), start: title.start, end: cursor.end };
}

export function attributesIn(cursor: Cursor, opener: Token): Attribute[] {
  const list = attributes(cursor);
  cursor.close(opener, "}", 'an attribute or "}"');
  return list;
}

function attributes(cursor: Cursor): Attribute[] {
  const list: Attribute[] = [];
  cursor.accept(",");
  while (isAttributeName(cursor.token)) {
    const { text: name, start } = cursor.take();
    const operator = name !== "*" && cursor.accept("+>") ? "+>" : "=>";
    if (operator === "=>") cursor.expect("=>", `"=>" after "${name}"`);
    const value = expression(cursor);
    const attribute: Attribute = { name, operator, value, start, end: value.end };
    list.push(attribute);
    if (cursor.accept(",")) continue;
    if (!atAttribute(cursor)) break;
    cursor.note(attribute, `A comma is missing after the value of "${name}".`);
  }
  return list;
}

function atAttribute(cursor: Cursor): boolean {
  return isAttributeName(cursor.token) && ["=>", "+>"].includes(cursor.peek(1).type);
}

function isAttributeName({ type }: Token): boolean {
  return type === "NAME" || type === "*" || (KEYWORDS.has(type) && type !== "true" && type !== "false");
}

export function nameOf({ text, start, end }: Token): Expression {
  return { kind: "name", name: text, start, end };
}
