import { FIELD } from "../words/values.ts";
import { BLANKS, opaque, PowerShellWords, SEPARATORS, VARIABLE, variableName } from "./powershell-words.ts";
import { type Arm, NOTHING, type Node, type Part, type Word } from "./tree.ts";

const KEYWORD = /(if|while|for|foreach|switch|do|try|trap|function|filter|param|begin|process|end)(?=[\s({])/iy;
const EXPRESSION_START = /[$('"[{!,+-]|@[({'"]|\d[\d.]*(?:[kmgt]b)?(?![\w\\])/iy;

/** Splits PowerShell into commands. Of expressions it knows strings, variables, lists and `+`. */
export function parsePowerShell(text: string): Node {
  return new PowerShellSplitter(text).block(undefined);
}

class PowerShellSplitter extends PowerShellWords {
  override block(closer: string | undefined): Node {
    return this.statements(SEPARATORS, closer, () => this.statement());
  }

  protected statement(): Node {
    return this.nested(() => {
      if (this.take(/\[(?=[\w.]+\()/y)) return this.attribute();
      const keyword = this.take(KEYWORD)?.[1]?.toLowerCase();
      if (keyword) return this.compound(keyword);
      if (this.take(/(?:return|throw)[ \t]+/iy)) return this.statement();
      const body = this.assignment() ?? this.chain();
      return this.take(/[ \t]*&(?!&)/y) ? { kind: "scope", body, process: "background" } : body;
    });
  }

  /** Nothing in `[Parameter(Mandatory)]` or `[string]` is a command. */
  private attribute(): Node {
    this.take(/[\w.]*/y);
    this.block("]");
    return NOTHING;
  }

  private assignment(): Node | undefined {
    const start = this.at;
    this.take(/\[[\w.[\]]+\][ \t]*/y);
    const variable = this.take(VARIABLE);
    const operator = variable && this.take(/((?:\.\w+|\[[^\]\n]*\])*)[ \t]*([-+]?)=\s*/y);
    if (!variable || !operator) {
      this.at = start;
      return undefined;
    }
    const name = operator[1] ? "" : variableName(variable);
    const value: Word = [{ outputOf: this.statement() }];
    return { kind: "assignment", name, value: operator[2] ? [{ variable: name }, ",", ...value] : value };
  }

  private compound(keyword: string): Node {
    switch (keyword) {
      case "if": {
        const arms: Arm[] = [];
        do arms.push({ test: this.enclosed("("), body: this.enclosed("{") });
        while (this.follows(/elseif\b/iy));
        return { kind: "branch", arms: [...arms, { body: this.follows(/else\b/iy) ? this.enclosed("{") : NOTHING }] };
      }
      case "while":
      case "for":
        return { kind: "loop", test: this.enclosed("("), body: this.enclosed("{") };
      case "do": {
        const body = this.enclosed("{");
        return { kind: "loop", body, test: this.follows(/(?:while|until)\b/iy) ? this.enclosed("(") : NOTHING };
      }
      case "foreach": {
        const variable = this.take(/\s*\(\s*\$(\w+)\s+in\b/iy)?.[1]?.toLowerCase();
        if (!variable) return this.enclosed("{");
        return {
          kind: "loop",
          each: { variable, values: [[{ outputOf: this.block(")") }]] },
          body: this.enclosed("{"),
        };
      }
      case "switch":
        return this.switchStatement();
      case "try": {
        const items = [this.enclosed("{")];
        while (this.follows(/catch\b[^{]*/iy)) items.push(sometimes(this.enclosed("{")));
        if (this.follows(/finally\b/iy)) items.push(this.enclosed("{"));
        return { kind: "sequence", items };
      }
      case "function":
      case "filter": {
        const name = this.take(/\s*(?:\w+:)?([\w.-]+)/y)?.[1]?.toLowerCase() ?? "";
        return { kind: "function", name, body: { kind: "sequence", items: [this.parameters(), this.enclosed("{")] } };
      }
      case "param":
        return this.parameters();
      case "trap":
        return sometimes(this.enclosed("{"));
      default:
        return this.enclosed("{");
    }
  }

  /** Each parameter is what was passed by its name, or else by its position, or else its default. */
  private parameters(): Node {
    if (!this.follows(/\(/y)) return NOTHING;
    let position = 0;
    return this.statements(/(?:[\s,]|#[^\n]*)*/y, ")", () => {
      if (this.take(/\[/y)) return this.attribute();
      const variable = this.take(VARIABLE);
      if (!variable) return NOTHING;
      const name = variableName(variable);
      const fallback = this.take(/\s*=\s*/y) ? this.primary() : undefined;
      const value = [{ variable: `-${name}`, fallback: [{ variable: String(++position), fallback }] }];
      return { kind: "assignment", name, value };
    });
  }

  private switchStatement(): Node {
    this.take(/(?:\s*-\w+)*/y);
    const test = this.enclosed("(");
    if (!this.follows(/\{/y)) return test;
    const cases = this.statements(SEPARATORS, "}", () => (this.argument() ? sometimes(this.enclosed("{")) : NOTHING));
    return { kind: "sequence", items: [test, cases] };
  }

  /** Takes what comes next, on this line or a later one, only if it matches. */
  private follows(pattern: RegExp): boolean {
    const start = this.at;
    this.take(SEPARATORS);
    if (this.take(pattern)) return true;
    this.at = start;
    return false;
  }

  private enclosed(opener: "(" | "{"): Node {
    if (!this.follows(opener === "(" ? /\(/y : /\{/y)) return NOTHING;
    return this.block(opener === "(" ? ")" : "}");
  }

  protected element(): Node {
    this.take(SEPARATORS);
    const start = this.at;
    if (this.take(/[&.][ \t]*\{/y)) return this.block("}");
    return !this.take(/&[ \t]*|\.[ \t]+/y) && this.sees(EXPRESSION_START) ? this.expression() : this.command(start);
  }

  private command(start: number): Node {
    const words: Word[] = [];
    const outputs: Word[] = [];
    let end = this.at;
    for (; ; this.take(BLANKS)) {
      const redirect = this.take(/[\d*]?>(&\d)?>?[ \t]*/y);
      const verbatim = this.take(/--%([^\n|]*)/y)?.[1];
      const word = redirect?.[1] || verbatim !== undefined ? undefined : this.argument();
      if (verbatim) words.push([verbatim.replaceAll('"', "").replace(/\s+/g, FIELD)]);
      else if (word) (redirect ? outputs : words).push(word);
      else if (!redirect) break;
      end = this.at;
    }
    return words.length > 0 ? { kind: "simple", words, outputs, start, end } : NOTHING;
  }

  private expression(): Node {
    const parts: Part[] = [];
    let known = true;
    for (; ; this.take(BLANKS)) {
      const operator = this.take(/\+\+|--|([+,]|-[a-z]+|[-*/%!=]|\.\.)(?:\s|#[^\n]*)*/iy);
      const operand = operator ? [] : (this.take(/\d[\w.]*|[\d*]?>&?[\d>]?/y)?.slice(0, 1) ?? this.primary());
      if (!operator && operand.length === 0) break;
      if (operator?.[1] === ",") parts.push(",");
      else if (operator && operator[1] !== "+") known = false;
      parts.push(...operand);
    }
    return { kind: "value", word: known ? parts : [opaque(parts)] };
  }
}

function sometimes(body: Node): Node {
  return { kind: "branch", arms: [{ test: NOTHING, body }, { body: NOTHING }] };
}
