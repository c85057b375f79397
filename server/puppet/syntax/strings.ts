import type { Range } from "../../base/text/span.ts";
import type { Chunk } from "./ast.ts";

export interface TextStyle {
  readonly closer?: string;
  /** The characters that a backslash escapes. Before any other it is an ordinary character. */
  readonly escapes: string;
  readonly interpolates: boolean;
  /** The indentation that is dropped from each line of a heredoc. */
  readonly margin?: string;
}

interface Heredoc {
  readonly tagEnd: number;
  readonly body: Range;
  readonly resumesAt: number;
  readonly style: TextStyle;
}

const ESCAPED: Readonly<Record<string, string>> = { r: "\r", n: "\n", t: "\t", s: " ", "\n": "", u: "\\u" };
const CODE_POINT = /^\\u(?:([\da-fA-F]{4})|\{([\da-fA-F]{1,5}|10[\da-fA-F]{4})\})/;
const HEREDOC_TAG = /@\(([^:/\n)]+)(?::[ \t]*[a-z][\w+]+[ \t]*)?(?:\/([\w$]*)[ \t]*)?\)/y;
const HEREDOC_ESCAPES = "trnsuL$";

/** Reads up to the closing quote, an interpolation or the end, and gives the offset at which it stopped. */
export function readText(text: string, from: number, style: TextStyle, add: (chunk: Chunk) => void): number {
  let start = from;
  let at = from;
  const replace = (length: number, meaning: string): void => {
    if (at > start) add({ kind: "chunk", text: text.slice(start, at), start, end: at });
    if (meaning) add({ kind: "chunk", text: meaning, start: at, end: at + length });
    at += length;
    start = at;
  };
  // Puppet takes a quote for text if it comes first and another end follows at once: ''' is a string of one quote.
  if (text[at] === style.closer && [style.closer, style.interpolates && "$"].includes(text[at + 1] ?? "")) at++;
  while (at < text.length) {
    if (style.margin && text[at - 1] === "\n" && text.startsWith(style.margin, at)) replace(style.margin.length, "");
    const char = text[at];
    if (char === undefined || char === style.closer) break;
    if (char === "$" && style.interpolates && /^(?:\{|(?:::)?\w)/.test(text.slice(at + 1, at + 4))) break;
    const escaped = char === "\\" ? text[at + 1] : undefined;
    if (escaped === undefined || !style.escapes.includes(escaped)) {
      at++;
      continue;
    }
    const code = CODE_POINT.exec(text.slice(at, at + 10));
    if (code) replace(code[0].length, String.fromCodePoint(Number.parseInt(code[1] ?? code[2] ?? "", 16)));
    else replace(2, ESCAPED[escaped] ?? escaped);
  }
  replace(0, "");
  return at;
}

/** The heredoc whose tag is at `start`, or what is wrong with it. Its text is on the next line unless `bodyAt` says. */
export function findHeredoc(text: string, start: number, bodyAt: number | undefined): Heredoc | string {
  HEREDOC_TAG.lastIndex = start;
  const [written, label = "", flags] = HEREDOC_TAG.exec(text) ?? [];
  const quoted = /^"(.*)"$/.exec(label.trim());
  const tag = (quoted?.[1] ?? label).trim();
  if (!written || !tag) return 'A heredoc starts like @(END), @("END") or @(END:json/L).';
  const letters = [...(flags === "" ? HEREDOC_ESCAPES : (flags ?? ""))];
  if (letters.some((letter, index) => !HEREDOC_ESCAPES.includes(letter) || letters.indexOf(letter) < index)) {
    return `A heredoc's escapes are among "${HEREDOC_ESCAPES}", each at most once.`;
  }
  const escapes = letters.length > 0 ? `\\${letters.join("").replace("L", "\n")}` : "";
  const tagEnd = start + written.length;
  const first = bodyAt ?? endOfLine(text, tagEnd) + 1;
  for (let line = first; line < text.length; line = endOfLine(text, line) + 1) {
    const content = text.slice(line, endOfLine(text, line)).trimEnd();
    if (!content.endsWith(tag)) continue;
    const lead = content.slice(0, -tag.length).trimEnd();
    const trimsBreak = lead.endsWith("-");
    const bar = trimsBreak ? lead.slice(0, -1).trimEnd() : lead;
    const margin = bar.endsWith("|") ? bar.slice(bar.slice(0, -1).trimEnd().length, -1) : "";
    return {
      tagEnd,
      body: { start: first, end: trimsBreak ? Math.max(first, line - 1) : line },
      resumesAt: Math.min(endOfLine(text, line) + 1, text.length),
      style: { escapes, interpolates: quoted !== null, margin },
    };
  }
  return `No line ends this heredoc with "${tag}".`;
}

function endOfLine(text: string, offset: number): number {
  const end = text.indexOf("\n", offset);
  return end < 0 ? text.length : end;
}
