import type { Assignment, Expression, FromImport, Import, ImportedName, Include, Parameter } from "./ast.ts";
import { ExpressionParser } from "./expressions.ts";

/** Reads the parts of statement tags that are not expressions. */
export class HeaderParser extends ExpressionParser {
  /** What `set`, `for` and `with` assign to: a name, a namespace's attribute or a tuple of names. */
  target(): Expression {
    if (this.token.type === "name" && this.sees(".", 1)) {
      const object = this.name();
      this.next();
      const { name, end } = this.name();
      return { kind: "attribute", start: object.start, end, object, name };
    }
    const target = this.tuple(() => this.primary());
    if (!isAssignable(target)) this.fail("Only names can be assigned to.", target);
    return target;
  }

  assignments(): Assignment[] {
    const assignments: Assignment[] = [];
    while (!this.atEnd && (assignments.length === 0 || this.takes(","))) {
      const target = this.target();
      this.expect("=");
      const value = this.expression();
      assignments.push({ kind: "set", start: target.start, end: value.end, target, value });
    }
    return assignments;
  }

  parameters(): Parameter[] {
    const parameters: Parameter[] = [];
    this.expect("(");
    this.listUntil(")", () => {
      const { name, start } = this.name();
      const fallback = this.takes("=") ? this.expression() : undefined;
      const parameter: Parameter = { kind: "parameter", start, end: this.end, name, fallback };
      if (!fallback && parameters.at(-1)?.fallback) this.fail("Parameters with a default must come last.", parameter);
      if (this.sees(",") && this.sees(")", 1)) this.fail("A list of parameters can't end in a comma.");
      parameters.push(parameter);
    });
    return parameters;
  }

  /** The filters of a `set` or `filter` block. The first one of a `filter` block has no bar before it. */
  blockFilters(startsBare: boolean): Expression {
    const start = this.end;
    let value: Expression = { kind: "captured", start, end: start };
    if (startsBare) value = this.filter(value, start);
    while (this.takes("|")) value = this.filter(value, start);
    return value;
  }

  import(filter?: string): Import {
    const { start, end } = this.tag;
    const template = this.expression();
    this.expect("as");
    return { kind: "import", start, end, template, target: this.name(), withContext: this.context() ?? false, filter };
  }

  from(): FromImport {
    const { start, end } = this.tag;
    const template = this.expression();
    const names: ImportedName[] = [];
    this.expect("import");
    let withContext = this.context();
    while (withContext === undefined) {
      const original = this.name();
      if (original.name.startsWith("_")) this.fail(`A name that starts with "_" can't be imported.`, original);
      const alias = this.takes("as") ? this.name() : original;
      names.push({ kind: "imported", start: original.start, end: alias.end, name: original.name, alias });
      withContext = this.takes(",") ? this.context() : (this.context() ?? false);
    }
    return { kind: "from", start, end, template, names, withContext };
  }

  include(): Include {
    const { start, end } = this.tag;
    const template = this.expression();
    const ignoreMissing = this.sees("missing", 1) && this.takes("ignore") && this.takes("missing");
    return { kind: "include", start, end, template, ignoreMissing, withContext: this.context() ?? true };
  }

  private context(): boolean | undefined {
    if (!this.sees("context", 1) || !(this.sees("with") || this.sees("without"))) return undefined;
    const { text } = this.next();
    this.next();
    return text === "with";
  }
}

function isAssignable(target: Expression): boolean {
  return target.kind === "name" || (target.kind === "tuple" && target.items.every(isAssignable));
}
