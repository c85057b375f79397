import type { Arguments, BinaryOperator, Comparator, Expression, Keyword, Pair } from "./ast.ts";
import { Cursor } from "./cursor.ts";

const MAX_NESTING = 150;
const CONSTANTS = new Map(
  Object.entries({ true: true, True: true, false: false, False: false, none: null, None: null }),
);
const COMPARATORS = new Set(["==", "!=", "<", "<=", ">", ">=", "in"]);
const PRECEDENCE = new Map(Object.entries({ "+": 1, "-": 1, "~": 2, "*": 3, "/": 3, "//": 3, "%": 3, "**": 4 }));
export const NO_ARGUMENTS: Arguments = { args: [], keywords: [], moreArgs: undefined, moreKeywords: undefined };

/** Jinja's expression grammar. What can't be read becomes a `missing` node. */
export class ExpressionParser extends Cursor {
  private nesting = 0;

  /** One item, or several with commas and no brackets. */
  tuple(readItem: () => Expression = () => this.expression(), stopWord = ")"): Expression {
    const first = readItem();
    if (!this.sees(",")) return first;
    const items = [first];
    while (this.takes(",") && !this.atEnd && !this.sees(")") && !this.sees(stopWord)) items.push(readItem());
    return { kind: "tuple", start: first.start, end: this.end, items };
  }

  expression(): Expression {
    const { start } = this.token;
    let node = this.logical();
    while (this.takes("if")) {
      const test = this.logical();
      const whenFalse = this.takes("else") ? this.nested(() => this.expression()) : undefined;
      node = { kind: "conditional", start, end: this.end, whenTrue: node, test, whenFalse };
    }
    return node;
  }

  /** An expression with no `if` of its own. */
  logical(operator: "or" | "and" = "or"): Expression {
    const { start } = this.token;
    let left = operator === "or" ? this.logical("and") : this.negation();
    while (this.takes(operator)) {
      const right = operator === "or" ? this.logical("and") : this.negation();
      left = { kind: "logical", start, end: this.end, operator, left, right };
    }
    return left;
  }

  filter(subject: Expression, start: number): Expression {
    const name = this.dottedName();
    const args = this.sees("(") ? this.arguments() : NO_ARGUMENTS;
    return { kind: "filter", start, end: this.end, subject, ...name, ...args };
  }

  primary(): Expression {
    const { type, text, start, end } = this.token;
    if (type === "name") {
      const value = CONSTANTS.get(text);
      if (value === undefined) return this.name();
      this.next();
      return { kind: "literal", start, end, value, isFloat: false };
    }
    if (type === "string") {
      let value = "";
      while (this.token.type === "string") value += this.next().text;
      return { kind: "literal", start, end: this.end, value, isFloat: false };
    }
    if (type === "integer" || type === "float") {
      this.next();
      return { kind: "literal", start, end, value: Number(text.replaceAll("_", "")), isFloat: type === "float" };
    }
    if (text === "(" || text === "[" || text === "{") return this.nested(() => this.bracketed());
    this.expected("an expression");
    return { kind: "missing", start: this.end, end: start };
  }

  private nested(read: () => Expression): Expression {
    if (this.nesting >= MAX_NESTING) {
      this.passLimit("This expression is nested too deeply.");
      while (!this.atEnd) this.next();
    }
    this.nesting++;
    const node = read();
    this.nesting--;
    return node;
  }

  private negation(): Expression {
    const { start } = this.token;
    if (this.takes("not")) {
      const operand = this.nested(() => this.negation());
      return { kind: "unary", start, end: this.end, operator: "not", operand };
    }
    const first = this.arithmetic(1);
    let operator = this.comparator();
    if (!operator) return first;
    const operators: Comparator[] = [];
    const operands = [first];
    for (; operator; operator = this.comparator()) {
      operators.push(operator);
      operands.push(this.arithmetic(1));
    }
    return { kind: "compare", start, end: this.end, operators, operands };
  }

  private comparator(): Comparator | undefined {
    if (this.token.type !== "string" && COMPARATORS.has(this.token.text)) return this.next().text as Comparator;
    return this.sees("not") && this.sees("in", 1) && this.takes("not") && this.takes("in") ? "not in" : undefined;
  }

  private arithmetic(weakest: number): Expression {
    const { start } = this.token;
    let left = this.applications(this.signed(), start);
    for (;;) {
      const precedence = this.token.type === "operator" ? (PRECEDENCE.get(this.token.text) ?? 0) : 0;
      if (precedence < weakest) return left;
      const operator = this.next().text as BinaryOperator;
      const right = this.arithmetic(precedence + 1);
      left = { kind: "binary", start, end: this.end, operator, left, right };
    }
  }

  private signed(): Expression {
    const { start } = this.token;
    if (!this.sees("-") && !this.sees("+")) return this.postfix(this.primary(), start);
    const operator = this.next().text as "-" | "+";
    const operand = this.nested(() => this.signed());
    return { kind: "unary", start, end: this.end, operator, operand };
  }

  private bracketed(): Expression {
    const { text, start } = this.next();
    if (text === "[") {
      const items: Expression[] = [];
      this.listUntil("]", () => items.push(this.expression()));
      return { kind: "list", start, end: this.end, items };
    }
    if (text === "{") {
      const pairs: Pair[] = [];
      this.listUntil("}", () => {
        const key = this.expression();
        this.expect(":");
        const value = this.expression();
        pairs.push({ kind: "pair", start: key.start, end: value.end, key, value });
      });
      return { kind: "dict", start, end: this.end, pairs };
    }
    const inner: Expression = this.sees(")") ? { kind: "tuple", start, end: start, items: [] } : this.tuple();
    this.expect(")");
    return inner.kind === "tuple" ? { ...inner, start, end: this.end } : inner;
  }

  private postfix(first: Expression, start: number): Expression {
    for (let object = first; ; ) {
      if (this.sees("(")) object = this.call(object, start);
      else if (this.takes("[")) object = this.nested(() => this.subscript(object, start));
      else if (!this.takes(".")) return object;
      else if (this.token.type === "integer") {
        const key = this.primary();
        object = { kind: "item", start, end: this.end, object, key };
      } else {
        const { name } = this.name();
        object = { kind: "attribute", start, end: this.end, object, name };
      }
    }
  }

  private subscript(object: Expression, start: number): Expression {
    const bound = (): Expression | undefined => (this.sees(":") || this.sees("]") ? undefined : this.expression());
    const from = this.sees(":") || this.sees("]") ? undefined : this.tuple();
    if (!this.takes(":")) {
      this.expect("]");
      const key: Expression = from ?? { kind: "tuple", start: this.end - 1, end: this.end - 1, items: [] };
      return { kind: "item", start, end: this.end, object, key };
    }
    const to = bound();
    const step = this.takes(":") ? bound() : undefined;
    this.expect("]");
    return { kind: "slice", start, end: this.end, object, from, to, step };
  }

  private applications(first: Expression, start: number): Expression {
    for (let node = first; ; ) {
      if (this.takes("|")) node = this.filter(node, start);
      else if (this.takes("is")) node = this.test(node, start);
      else if (this.sees("(")) node = this.call(node, start);
      else return node;
    }
  }

  private test(subject: Expression, start: number): Expression {
    const negated = this.takes("not");
    const name = this.dottedName();
    const { type, text, start: argumentStart } = this.token;
    let args = NO_ARGUMENTS;
    if (this.sees("(")) args = this.arguments();
    else if (this.sees("is")) this.fail(`Tests can't be chained with "is".`);
    else if (type === "operator" ? text === "[" || text === "{" : !this.atEnd && !this.seesConnective())
      args = { ...NO_ARGUMENTS, args: [this.postfix(this.primary(), argumentStart)] };
    const operand: Expression = { kind: "test", start, end: this.end, subject, ...name, ...args };
    return negated ? { kind: "unary", start, end: this.end, operator: "not", operand } : operand;
  }

  private seesConnective(): boolean {
    return this.sees("else") || this.sees("or") || this.sees("and");
  }

  private dottedName(): { name: string; nameAt: { start: number; end: number } } {
    let { name, start } = this.name();
    while (this.takes(".")) name += `.${this.name().name}`;
    return { name, nameAt: { start, end: this.end } };
  }

  private call(callee: Expression, start: number): Expression {
    const args = this.arguments();
    return { kind: "call", start, end: this.end, callee, ...args };
  }

  private arguments(): Arguments {
    const args: Expression[] = [];
    const keywords: Keyword[] = [];
    let moreArgs: Expression | undefined;
    let moreKeywords: Expression | undefined;
    const argument = (): Expression => this.nested(() => this.expression());
    this.expect("(");
    this.listUntil(")", () => {
      if (this.takes("*")) moreArgs = argument();
      else if (this.takes("**")) moreKeywords = argument();
      else if (this.token.type === "name" && this.sees("=", 1)) {
        const { name, start } = this.name();
        this.next();
        const value = argument();
        keywords.push({ kind: "keyword", start, end: value.end, name, value });
      } else {
        if (keywords.length > 0 || moreArgs || moreKeywords) this.fail("Plain arguments must come before named ones.");
        args.push(argument());
      }
    });
    return { args, keywords, moreArgs, moreKeywords };
  }
}
