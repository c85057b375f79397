import type { Range } from "./span.ts";

/** What an editor, a web page or a merge leaves in a file, and a YAML parser describes badly. */
const STRAYS: readonly (readonly [RegExp, string])[] = [
  [/^(<{7}|={7}|>{7})(?= |$)/m, "This is a mark of a merge conflict. Resolve the conflict."],
  [/^```/m, "This is a code fence of Markdown. Remove it."],
  [/(?<=^ *)\t(?=\s*[^\s#])/m, "A tab indents this line. YAML allows only spaces."],
  [/(?<=^ *|^ *-|:)[\u00A0\u2000-\u200B\u202F\u3000]/m, "This is a no-break or other special space. Type a plain one."],
  [/[^\P{Cc}\t\n]/u, "This is a control character. Remove it."],
];

const LONGEST = 2000;

/** The likely cause of an error of YAML, if a stray character is on its line or on the next. */
export function strayNear(text: string, offset: number): (Range & { readonly message: string }) | undefined {
  const from = offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
  const [lines = ""] = /^[^\n]*\n*[^\n]*/.exec(text.slice(from, from + LONGEST)) ?? [];
  for (const [pattern, message] of STRAYS) {
    const match = pattern.exec(lines);
    if (match) return { start: from + match.index, end: from + match.index + match[0].length, message };
  }
  return undefined;
}
