import type * as Bash from "unbash";
import { forEachChild, parse } from "unbash";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import { FIELD } from "../words/values.ts";
import {
  type Assignment,
  MAX_NESTING,
  NOTHING,
  type Node,
  type Part,
  type Redirects,
  TOO_DEEP,
  type Word,
} from "./tree.ts";

/** The only code that knows unbash. */
export function parseSh(text: string): Node {
  return new Adapter(text).node(parse(text));
}

class Adapter {
  private depth = 0;

  constructor(private readonly text: string) {}

  node(node: Bash.SyntaxNode | undefined): Node {
    if (!node) return NOTHING;
    if (this.depth > MAX_NESTING) return TOO_DEEP;
    this.depth++;
    const converted = this.convert(node);
    this.depth--;
    return converted;
  }

  private convert(node: Bash.SyntaxNode): Node {
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return this.sequence(node.commands);
      case "Command":
        return this.command(node);
      case "AndOr":
        return { kind: "chain", items: node.commands.map((item) => this.node(item)), operators: node.operators };
      case "Pipeline":
        return { kind: "pipeline", items: node.commands.map((item) => this.node(item)) };
      case "Redirected":
        return { kind: "scope", body: this.node(node.command), ...this.redirects(node.redirects) };
      case "Subshell":
        return { kind: "scope", body: this.node(node.body), process: "subshell" };
      case "Coproc":
        return { kind: "scope", body: this.node(node.body), process: "background" };
      case "BraceGroup":
        return this.node(node.body);
      case "If": {
        const arms = [node, ...node.elif].map((arm) => ({ test: this.node(arm.clause), body: this.node(arm.then) }));
        return { kind: "branch", arms: [...arms, { body: this.node(node.else) }] };
      }
      case "Case": {
        const arms = node.items.map((arm) => ({ patterns: this.words(arm.pattern), body: this.node(arm.body) }));
        return { kind: "branch", subject: this.word(node.word), arms };
      }
      case "While":
        return { kind: "loop", test: this.node(node.clause), body: this.node(node.body) };
      case "ArithmeticFor":
        return { kind: "loop", body: this.node(node.body) };
      case "For": {
        const values = node.wordlist ? this.words(node.wordlist) : [[{ variable: "@" }]];
        return { kind: "loop", each: { variable: node.name.value, values }, body: this.node(node.body) };
      }
      case "Function":
        return { kind: "function", name: node.name.value, body: this.node(node.body) };
      case "TestCommand":
        return { kind: "simple", words: [["test"], ...this.words(wordsIn(node))], start: node.pos, end: node.end };
      default:
        return NOTHING;
    }
  }

  private sequence(statements: readonly Bash.Statement[]): Node {
    const items: Node[] = [];
    const checked = new Set<Node>();
    const lastWait = statements.findLastIndex((statement) => nameOf(statement) === "wait");
    for (const [index, statement] of statements.entries()) {
      const body = this.node(statement.command);
      const item: Node =
        statement.background && index > lastWait ? { kind: "scope", body, process: "background" } : body;
      items.push(item);
      const next = statements[index + 1];
      if (next && /^[^\n;]*\$\{?(\?|PIPESTATUS)/.test(this.text.slice(next.pos, next.end))) checked.add(item);
      if (nameOf(statement) === "exit" || nameOf(statement) === "return") break;
    }
    return { kind: "sequence", items, checked };
  }

  private command(node: Bash.Command): Node {
    const assigned = (item: Bash.SyntaxNode): Assignment[] =>
      item.type === "Assignment" ? [this.assignment(item)] : [];
    const environment = node.prefix.flatMap(assigned);
    if (!node.name && node.redirects.length === 0) return { kind: "sequence", items: environment };
    const declared = node.args.flatMap(assigned);
    if (declared.length > 0) {
      return {
        kind: "sequence",
        items: declared.map((item) => ({ ...item, exported: node.name?.value === "export" })),
      };
    }
    const args = this.words(node.args.filter((arg) => arg.type === "Word"));
    const words = [node.name ? this.word(node.name) : [":"], ...args];
    return { kind: "simple", words, environment, ...this.redirects(node.redirects), start: node.pos, end: node.end };
  }

  private assignment({ name, value, append }: Bash.Assignment): Assignment {
    const before: Part[] = append ? [{ variable: name }] : [];
    const parts =
      value.type === "Word" ? this.word(value, false) : value.elements.flatMap((item) => [FIELD, ...this.word(item)]);
    return { kind: "assignment", name, value: [...before, ...parts] };
  }

  private redirects(redirects: readonly Bash.Redirection[]): Redirects {
    const outputs: Word[] = [];
    let input: Word | undefined;
    let inputFile: Word | undefined;
    for (const redirect of redirects) {
      if (redirect.type === "HereDoc") {
        input = redirect.body.parts ? this.parts(redirect.body.parts, false) : [redirect.body.text];
      } else if (!redirect.target) continue;
      else if (redirect.type === "HereString") input = this.word(redirect.target, false);
      else if (redirect.operator === "<") inputFile = this.word(redirect.target, false);
      else if (!redirect.operator.endsWith("&")) outputs.push(this.word(redirect.target, false));
    }
    return { outputs, input, inputFile, appends: redirects.some(({ operator }) => operator.endsWith(">>")) };
  }

  private words(words: readonly Bash.Word[]): Word[] {
    return words.flatMap((word) => alternatives(word) ?? [this.word(word)]);
  }

  private word(word: Bash.Word, split = true): Word {
    return word.parts ? this.parts(word.parts, split) : [word.value];
  }

  private parts(parts: readonly Bash.WordPart[], split: boolean): Word {
    return parts.flatMap((part): Word => {
      switch (part.type) {
        case "Literal":
        case "SingleQuoted":
        case "AnsiCQuoted":
        case "Glob":
          return [part.value];
        case "DoubleQuoted":
        case "LocaleString":
          return ["", ...this.parts(part.parts, false)];
        case "SimpleExpansion":
          return [{ variable: part.text.slice(1), split }];
        case "ParameterExpansion":
          return [this.parameter(part, split)];
        case "CommandExpansion":
        case "ProcessSubstitution":
          return [{ outputOf: { kind: "scope", body: this.node(part.script), process: "subshell" }, split }];
        case "ArithmeticExpansion":
          return [UNKNOWN];
        default:
          return [part.text];
      }
    });
  }

  private parameter({ parameter, prefix, index, operation }: Bash.ParameterExpansionPart, split: boolean): Part {
    if (prefix || (index && !/^[@*]$/.test(index.text))) return UNKNOWN;
    if (!operation) return { variable: parameter, split };
    if (operation.type !== "Default" || operation.operator.endsWith("+")) return UNKNOWN;
    const fallback = operation.operator.endsWith("?") ? undefined : this.word(operation.operand, false);
    return { variable: parameter, fallback, split };
  }
}

function nameOf({ command }: Bash.Statement): string | undefined {
  return command.type === "Command" ? command.name?.value : undefined;
}

/** `salt-{minion,common}` as two words. */
function alternatives(word: Bash.Word): Word[] | undefined {
  const [, before, choices, after] = /^([\w./=*-]*)\{([\w./*-]*,[\w.,/*-]*)\}([\w./=*-]*)$/.exec(word.text) ?? [];
  return choices?.split(",").map((choice) => [before + choice + after]);
}

function wordsIn(node: Bash.SyntaxNode): Bash.Word[] {
  if (node.type === "Word") return [node];
  const words: Bash.Word[] = [];
  forEachChild(node, (child) => words.push(...wordsIn(child)));
  return words;
}
