import { UNKNOWN } from "../../../base/text/unknown.ts";
import { Scanner } from "./scanner.ts";
import { NOTHING, type Node, type Part, type Word } from "./tree.ts";

const VARIABLE = /%%~?[a-z]*?([a-z])\b|%(?:~([a-z]*))?([\d*])|%([a-z_][\w()-]*)(:[^%\n]*)?%|!([a-z_]\w*)!/gi;
const BLANKS = /(?:[ \t]|\^\n)*/y;

/** Splits a batch file, or a line for cmd.exe. Labels and `goto` are not followed: every line counts. */
export function parseCmd(text: string): Node {
  return new CmdSplitter(text).block(undefined);
}

class CmdSplitter extends Scanner {
  private brackets = 0;

  block(closer: ")" | undefined): Node {
    if (closer) this.brackets++;
    const block = this.statements(/[\s&]*/y, closer, () => this.chain());
    if (closer) this.brackets--;
    return block;
  }

  protected element(): Node {
    this.take(/[ \t@]*/y);
    if (this.take(/(?:rem\b|:)[^\n]*/iy)) return NOTHING;
    if (this.take(/\(/y)) return { kind: "scope", body: this.block(")"), outputs: this.redirects() };
    if (this.take(/if\s+(?:\/i\s+)?(?:not\s+)?/iy)) return this.condition();
    const loop = this.take(/for\s+(\/\w[^%\n]*)?%%?(\w)\s+in\s*\(([^)]*)\)\s*do\b/iy);
    if (loop) {
      const values = loop[1] ? [[UNKNOWN]] : (loop[3]?.match(/[^\s,"]+/g) ?? []).map((item) => partsOf(item, false));
      return { kind: "loop", each: { variable: `%${loop[2]}`.toLowerCase(), values }, body: this.restOfLine() };
    }
    const set = this.take(/set\s+(?:"(\w+)=([^\n]*?)"(?=[ \t]*(?:[&|)\n]|$))|(\w+)=((?:"[^"\n]*"|[^&|\n])*))/iy);
    if (!set) return this.simple();
    const value = partsOf((set[2] ?? set[4] ?? "").trim().replaceAll('"', ""), false);
    return { kind: "assignment", name: (set[1] ?? set[3] ?? "").toLowerCase(), value, exported: true };
  }

  private condition(): Node {
    const comparesTwo = !this.take(/(?:exist|defined|errorlevel)\s+/iy);
    this.word();
    if (comparesTwo && this.take(/[ \t]+(?:==|(?:equ|neq|lss|leq|gtr|geq)\b)|(?<===)/iy)) this.word();
    const body = this.restOfLine();
    const otherwise = this.take(/[ \t]*else\b/iy) ? this.restOfLine() : NOTHING;
    return { kind: "branch", arms: [{ test: NOTHING, body }, { body: otherwise }] };
  }

  /** `if` and `for` govern all that follows on their line. */
  private restOfLine(): Node {
    return this.nested(() => {
      const items = [this.chain()];
      while (this.take(/[ \t]*&/y)) items.push(this.chain());
      return { kind: "sequence", items };
    });
  }

  private simple(): Node {
    const start = this.at;
    const words: Word[] = [];
    const outputs = this.redirects();
    let end = this.at;
    for (let word = this.word(); word; word = this.word()) {
      words.push(word);
      // `cmd /c ""a b" c"` loses its first and last quote, whatever lies between.
      const line = /^\/[ck]$/i.test(String(word[0])) && this.take(/[ \t]+"("[^\n]*)"/y);
      if (line) words.push(partsOf(line[1] ?? "", false));
      outputs.push(...this.redirects());
      end = this.at;
    }
    const appends = this.text.slice(start, end).includes(">>");
    return words.length > 0 ? { kind: "simple", words, outputs, appends, start, end } : NOTHING;
  }

  private redirects(): Word[] {
    const outputs: Word[] = [];
    for (;;) {
      const redirect = this.take(/[ \t]*\d?(>&\d|>>?|<)/y)?.[1];
      if (!redirect) return outputs;
      const target = redirect.includes("&") ? undefined : this.word();
      if (target && redirect !== "<") outputs.push(target);
    }
  }

  private word(): Word | undefined {
    const before = this.at;
    this.take(BLANKS);
    const parts: Part[] = [];
    for (;;) {
      const plain = this.take(this.brackets > 0 ? /[^\s&|<>"^)]+/y : /[^\s&|<>"^]+/y)?.[0];
      if (plain) parts.push(...partsOf(plain, true));
      else if (this.take(/"/y)) parts.push("", ...partsOf(this.quoted(), false));
      else if (this.sees(/\^./y)) parts.push(this.take(/\^(.)/y)?.[1] ?? "");
      else break;
    }
    if (parts.length === 0) this.at = before;
    return parts.length > 0 ? parts : undefined;
  }

  /** `\"` is a quote where it opens or closes an inner pair, and the end of a folder's name anywhere else. */
  private quoted(): string {
    let text = "";
    for (;;) {
      text += this.take(/[^"\n]*/y)?.[0] ?? "";
      const inner = /(^|[\s=])\\$/.test(text.slice(-2)) && this.take(/"([^"\n]*)\\"/y);
      if (!inner) break;
      text = `${text.slice(0, -1)}"${inner[1]}"`;
    }
    this.take(/"/y);
    return text;
  }
}

function partsOf(text: string, split: boolean): Part[] {
  const parts: Part[] = [];
  let copied = 0;
  for (const match of text.matchAll(VARIABLE)) {
    const [whole, loop, modifiers, position, name, edit, delayed] = match;
    const variable = (loop ? `%${loop}` : (position ?? name ?? delayed ?? "")).toLowerCase();
    if (match.index > copied) parts.push(text.slice(copied, match.index));
    if (modifiers === "dp" && position === "0") parts.push({ variable: "~dp0" });
    else parts.push(modifiers || edit ? UNKNOWN : { variable: variable === "*" ? "@" : variable, split });
    copied = match.index + whole.length;
  }
  return copied < text.length ? [...parts, text.slice(copied)] : parts;
}
