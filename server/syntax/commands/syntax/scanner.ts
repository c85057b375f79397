import { MAX_NESTING, NOTHING, type Node, TOO_DEEP } from "./tree.ts";

/** What the splitters for cmd and PowerShell share: a cursor, and the grammar of `|`, `&&` and `||`. */
export abstract class Scanner {
  protected at = 0;
  private depth = 0;

  constructor(protected readonly text: string) {}

  /** One element of a pipeline. */
  protected abstract element(): Node;

  /** `pattern` must be sticky, here and below. */
  protected sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  protected take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }

  protected nested(read: () => Node): Node {
    if (this.depth > MAX_NESTING) {
      this.at = this.text.length;
      return TOO_DEEP;
    }
    this.depth++;
    const node = read();
    this.depth--;
    return node;
  }

  /** Statements up to the closing bracket. A character that starts none is skipped. */
  protected statements(separators: RegExp, closer: string | undefined, statement: () => Node): Node {
    return this.nested(() => {
      const items: Node[] = [];
      for (this.take(separators); this.at < this.text.length; this.take(separators)) {
        const start = this.at;
        if (this.text[start] !== closer) items.push(statement());
        if (this.at > start) continue;
        if (this.text[this.at++] === closer) break;
      }
      return { kind: "sequence", items };
    });
  }

  protected chain(): Node {
    const items = [this.pipeline()];
    const operators: ("&&" | "||")[] = [];
    for (let next = this.take(/[ \t]*(&&|\|\|)\s*/y); next; next = this.take(/[ \t]*(&&|\|\|)\s*/y)) {
      operators.push(next[1] === "&&" ? "&&" : "||");
      items.push(this.pipeline());
    }
    return operators.length > 0 ? { kind: "chain", items, operators } : (items[0] ?? NOTHING);
  }

  private pipeline(): Node {
    const items = [this.element()];
    while (this.take(/[ \t]*\n?[ \t]*\|(?!\|)\s*/y)) items.push(this.element());
    return items.length > 1 ? { kind: "pipeline", items } : (items[0] ?? NOTHING);
  }
}
