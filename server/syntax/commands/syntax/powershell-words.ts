import { UNKNOWN } from "../../../base/text/unknown.ts";
import { FIELD } from "../words/values.ts";
import { Scanner } from "./scanner.ts";
import type { Node, Part, Word } from "./tree.ts";

export const BLANKS = /(?:[ \t]|`\n|<#[\s\S]*?(?:#>|$)|#[^\n]*)*/y;
export const SEPARATORS = /(?:[\s;]|`\n|<#[\s\S]*?(?:#>|$)|#[^\n]*)*/y;
export const VARIABLE = /\$(?:\{([^}\n]*)\}|((?:\w+:)?\w+|[?$^]))/y;

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", r: "", t: "\t" };

/** Scopes are not told apart, and neither is the environment. */
export function variableName(match: RegExpExecArray): string {
  const name = (match[1] ?? match[2] ?? "").toLowerCase().replace(/^(env|script|global|local|using):/, "");
  return name === "args" ? "@" : name;
}

/** PowerShell's strings, variables, brackets and method calls. An array is its items with commas between. */
export abstract class PowerShellWords extends Scanner {
  protected abstract block(closer: string | undefined): Node;
  protected abstract statement(): Node;

  /** A command's argument, which may be a list. */
  protected argument(): Word | undefined {
    const splat = this.take(/@(\w+)/y);
    if (splat) return [{ variable: variableName(splat) }];
    const parts = this.item();
    while (parts.length > 0 && this.take(/[ \t]*,\s*/y)) parts.push(",", ...this.item());
    return parts.length > 0 ? parts : undefined;
  }

  private item(): Part[] {
    const parts = this.sees(/\[/y) ? [] : this.primary();
    if (parts.length > 0 && !this.sees(/[^\s;|&(){},<>]/y)) return parts;
    for (;;) {
      const plain = this.take(/[^\s;|&(){},'"`$]+|`(.)/y);
      const next = plain ? [plain[1] ?? plain[0]] : (this.string() ?? this.expansion());
      if (!next) return parts;
      parts.push(...next);
    }
  }

  /** A value, with the properties, indexes and method calls that follow it. */
  protected primary(): Part[] {
    const start = this.at;
    let parts = this.string() ?? this.expansion() ?? this.bracketed();
    while (parts) {
      const member = this.take(/(?:\.|::)(\w+)(\()?/y);
      if (member?.[2]) parts = [{ outputOf: this.methodCall(parts, member[1] ?? "", start) }];
      else if (member) parts = [opaque(parts)];
      else if (this.take(/\[/y)) parts = [opaque([...parts, { outputOf: this.block("]") }])];
      else break;
    }
    return parts ?? [];
  }

  /** `$web.DownloadFile(a, b)` reads as `$web | .DownloadFile a b`. */
  private methodCall(target: Word, method: string, start: number): Node {
    const args: Word = [{ outputOf: this.block(")") }];
    const call: Node = { kind: "simple", words: [[`.${method}`], args], start, end: this.at };
    return { kind: "pipeline", items: [{ kind: "value", word: target }, call] };
  }

  private bracketed(): Part[] | undefined {
    if (this.take(/@?\(/y)) return [{ outputOf: this.block(")") }];
    if (this.take(/@\{/y)) return [{ outputOf: this.statements(SEPARATORS, "}", () => this.entry()) }];
    if (this.take(/\[[\w.]+(?:\[[\w., ]*\])?\]/y)) return this.sees(/::/y) ? [UNKNOWN] : this.cast();
    const start = this.at;
    if (!this.take(/\{/y)) return undefined;
    this.block("}");
    return [this.text.slice(start + 1, this.at).replace(/\}$/, "")];
  }

  private cast(): Part[] {
    return [{ outputOf: this.nested(() => ({ kind: "value", word: this.primary() })) }];
  }

  /** A hash table is kept as the parameters that splatting it gives. */
  private entry(): Node {
    const key = this.take(/['"]?([\w.-]+)['"]?\s*=\s*/y)?.[1];
    return { kind: "value", word: [`${FIELD}-${key}:`, { outputOf: this.statement() }] };
  }

  private expansion(): Part[] | undefined {
    if (this.take(/\$\(/y)) return [{ outputOf: this.block(")") }];
    const variable = this.take(VARIABLE);
    if (variable) return [{ variable: variableName(variable) }];
    return this.take(/\$/y) && ["$"];
  }

  private string(): Part[] | undefined {
    const literal = this.take(/@'[ \t]*\n([\s\S]*?)(?:\n'@|$)|'([^']*(?:''[^']*)*)'?/y);
    if (literal) return [literal[1] ?? literal[2]?.replaceAll("''", "'") ?? ""];
    if (this.take(/@"[ \t]*\n/y)) return this.expandable(/\n"@/y, /[^$`\n]+|\n/y);
    return this.take(/"/y) && this.expandable(/"(?!")/y, /[^$`"]+|"(")/y);
  }

  private expandable(closer: RegExp, plain: RegExp): Part[] {
    const parts: Part[] = [""];
    while (this.at < this.text.length && !this.take(closer)) {
      const escaped = this.take(/`([\s\S]?)/y)?.[1];
      const text = escaped === undefined ? this.take(plain) : undefined;
      if (escaped !== undefined) parts.push(ESCAPES[escaped] ?? escaped);
      else parts.push(...(text ? [text[1] ?? text[0]] : (this.expansion() ?? [])));
    }
    return parts;
  }
}

/** Unknown, though the commands in it still run. */
export function opaque(word: Word): Part {
  return { outputOf: { kind: "assignment", name: "", value: word } };
}
