import type { Edit } from "../../../base/text/span.ts";

// Salt can be set to trim the line break after each `{% … %}`. What a fix writes must load with that and without it.

/** A tag at a line's end that leaves no line break before it either: it has text there, or strips the break. */
const ENDS_IN_JOINING_TAG = /(\S[^\n]*\{[%#]|\{[%#]-)[^\n]*[%#]\}$/;
/** A file that has a line of YAML straight after such a tag can't be loaded with the setting as it is. */
const JOINS_ALREADY = /[^\s}]\s*\{%-[^\n]*%\}\n +[^\s{]/;

/** Where an edit starts a line after a tag that would then join it to the one before, adds a line break to spare. */
export function keepingLinesApart(source: string, edit: Edit): Edit {
  if (!/^\n(?!\n)/.test(edit.text)) return edit;
  const line = source.slice(source.lastIndexOf("\n", edit.at.start - 1) + 1, edit.at.start);
  return ENDS_IN_JOINING_TAG.test(line) && !JOINS_ALREADY.test(source) ? { ...edit, text: `\n${edit.text}` } : edit;
}
