import type { Branch, Expression, Pair } from "./ast.ts";
import type { Cursor } from "./cursor.ts";
import { atPlan, definition, lambda } from "./definitions.ts";
import { KEYWORDS, type Token } from "./lexer.ts";
import { assignment, attributesIn, block, nameOf } from "./statements.ts";

/** Loosest first. Unlike in most languages, `in` and `=~` bind tighter than arithmetic. */
const LEVELS = ["or", "and", "?", "< <= > >=", "== !=", "<< >>", "+ -", "* / %", "=~ !~", "in"];
const BINDING = new Map(LEVELS.flatMap((signs, level) => signs.split(" ").map((sign) => [sign, level + 1])));
const CONSTANTS: Readonly<Record<string, boolean | undefined>> = { true: true, false: false, undef: undefined };

export function expression(cursor: Cursor, tighterThan = 0): Expression {
  return cursor.nested(() => {
    let left = primary(cursor);
    for (;;) {
      const longer = suffixed(cursor, left);
      if (longer) {
        left = longer;
        continue;
      }
      const binding = BINDING.get(cursor.token.type) ?? 0;
      if (binding <= tighterThan) return left;
      const operator = cursor.take().type;
      const { start } = left;
      left =
        operator === "?"
          ? { kind: "selector", subject: left, branches: selections(cursor), start, end: cursor.end }
          : { kind: "binary", operator, left, right: expression(cursor, binding), start, end: cursor.end };
    }
  });
}

function suffixed(cursor: Cursor, target: Expression): Expression | undefined {
  const { start } = target;
  if (cursor.token.apart) return undefined;
  switch (cursor.token.type) {
    case "[": {
      const opener = cursor.take();
      if (cursor.at("]")) cursor.unexpected("an index");
      return { kind: "access", target, keys: entries(cursor, opener, "]"), start, end: cursor.end };
    }
    case "(": {
      const args = entries(cursor, cursor.take(), ")");
      const isApply = target.kind === "name" && target.name === "apply" && cursor.inPlan && cursor.at("{");
      const body = isApply ? { parameters: [], body: block(cursor) } : lambda(cursor);
      return { kind: "call", callee: target, args, lambda: body, start, end: cursor.end };
    }
    case ".": {
      cursor.take();
      const callee = nameOf(cursor.accept("type") ?? cursor.expect("NAME", "a function's name"));
      const rest = cursor.at("(") && !cursor.token.apart ? entries(cursor, cursor.take(), ")") : [];
      return { kind: "call", callee, args: [target, ...rest], lambda: lambda(cursor), start, end: cursor.end };
    }
    case "<|":
    case "<<|": {
      const opener = cursor.take();
      const exported = opener.type === "<<|";
      const closer = exported ? "|>>" : "|>";
      const query = cursor.at(closer) ? undefined : expression(cursor);
      cursor.close(opener, closer);
      const attributes = cursor.at("{") ? attributesIn(cursor, cursor.take()) : [];
      return { kind: "collector", type: target, exported, query, attributes, start, end: cursor.end };
    }
    default:
      return undefined;
  }
}

function primary(cursor: Cursor): Expression {
  const { token } = cursor;
  const { type, text, start } = token;
  const isTypeCall = type === "type" && cursor.peek(1).type === "(";
  if (atPlan(cursor) || (["class", "define", "function", "node", "type"].includes(type) && !isTypeCall)) {
    return definition(cursor);
  }
  const simple = isTypeCall ? nameOf(token) : atom(cursor, token);
  if (!simple && !["(", "[", "{", "!", "-", "*", "if", "unless", "case"].includes(type)) cursor.unexpected("a value");
  cursor.take();
  if (simple) return simple;
  switch (type) {
    case "(": {
      const inner = assignment(cursor);
      cursor.close(token, ")");
      return { kind: "group", inner, start, end: cursor.end };
    }
    case "[":
      return { kind: "array", items: entries(cursor, token, "]"), start, end: cursor.end };
    case "{":
      return {
        kind: "hash",
        pairs: cursor.list(token, "}", () => pair(cursor, entry(cursor))),
        start,
        end: cursor.end,
      };
    case "if":
    case "unless":
      return { kind: "if", negated: type === "unless", branches: conditions(cursor, type), start, end: cursor.end };
    case "case":
      return { kind: "case", subject: expression(cursor), branches: options(cursor), start, end: cursor.end };
    default:
      return { kind: "unary", operator: text, operand: expression(cursor, LEVELS.length), start, end: cursor.end };
  }
}

/** The value that one token makes. */
function atom(cursor: Cursor, token: Token): Expression | undefined {
  const { type, text, start, end } = token;
  switch (type) {
    case "NAME":
      return nameOf(token);
    case "WORD":
      return { kind: "string", quoting: "bare", parts: [{ kind: "chunk", text, start, end }], start, end };
    case "STRING": {
      const parts = (token.parts ?? []).map((part) => ("kind" in part ? part : interpolation(cursor, part)));
      return { kind: "string", quoting: token.quoting ?? "single", parts, start, end };
    }
    case "VARIABLE":
      return { kind: "variable", name: text, start, end };
    case "CLASSREF":
      return { kind: "type", name: text, start, end };
    case "NUMBER":
      return { kind: "literal", value: Number(/^0\d/.test(text) ? `0o${text}` : text), start, end };
    case "REGEX":
      return { kind: "regex", source: text.slice(1, -1), start, end };
    case "default":
      return { kind: "default", start, end };
    default:
      return type in CONSTANTS ? { kind: "literal", value: CONSTANTS[type], start, end } : undefined;
  }
}

/** In `${name}`, `${name[0]}` and `${name.upcase}` the word is a variable, even if it is a keyword. */
function interpolation(outer: Cursor, tokens: readonly Token[]): Expression {
  const [first, second] = tokens as [Token, Token?];
  const isWord = ["NAME", "WORD", "NUMBER"].includes(first.type) || KEYWORDS.has(first.type);
  const isVariable = isWord && second && ["EOF", ".", "["].includes(second.type) && !second.apart;
  const cursor = outer.over(isVariable ? [{ ...first, type: "VARIABLE" }, ...tokens.slice(1)] : tokens);
  const value = assignment(cursor);
  cursor.expect("EOF", '"}"');
  return value;
}

/** Arguments, indexes or items. Pairs that stand together among them make one hash. */
export function entries(cursor: Cursor, opener: Token, closer: string): Expression[] {
  const items: Expression[] = [];
  let pairs: Pair[] = [];
  cursor.list(opener, closer, () => {
    const item = entry(cursor);
    if (!cursor.at("=>")) {
      pairs = [];
      items.push(item);
    } else if (pairs.push(pair(cursor, item)) === 1) {
      items.push({ kind: "hash", pairs, start: item.start, end: cursor.end });
    }
  });
  return items;
}

function entry(cursor: Cursor): Expression {
  const isWord = (cursor.at("type") || cursor.at("function")) && /^(=>|[,\]})])$/.test(cursor.peek(1).type);
  return isWord ? nameOf(cursor.take()) : assignment(cursor);
}

function pair(cursor: Cursor, key: Expression): Pair {
  cursor.expect("=>");
  return { key, value: entry(cursor) };
}

function conditions(cursor: Cursor, keyword: string): Branch[] {
  const branches: Branch[] = [];
  do branches.push({ tests: [expression(cursor)], body: block(cursor) });
  while (keyword === "if" && cursor.accept("elsif"));
  if (cursor.accept("else")) branches.push({ tests: [], body: block(cursor) });
  return branches;
}

function options(cursor: Cursor): Branch[] {
  const opener = cursor.expect("{");
  const branches: Branch[] = [];
  do {
    const tests = [expression(cursor)];
    while (cursor.accept(",")) tests.push(expression(cursor));
    cursor.expect(":");
    branches.push({ tests, body: block(cursor) });
  } while (!cursor.at("}") && !cursor.at("EOF"));
  cursor.close(opener, "}");
  return branches;
}

function selections(cursor: Cursor): Branch[] {
  const selection = (): Branch => {
    const tests = [expression(cursor)];
    cursor.expect("=>");
    return { tests, body: [expression(cursor)] };
  };
  const opener = cursor.accept("{");
  if (opener && cursor.at("}")) cursor.unexpected("a choice");
  return opener ? cursor.list(opener, "}", selection) : [selection()];
}
