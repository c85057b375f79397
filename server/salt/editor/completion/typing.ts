import type { Range } from "../../../base/text/span.ts";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import { SILENT } from "../source/mask.ts";
import { type Part, partsBelow, sketch } from "../source/sketch.ts";

/** Stands where the cursor is, so that there is a word to find even before any is typed. */
const CURSOR = "\uFDD2";
const REST_OF_WORD = new RegExp(`^[^\\s${UNKNOWN}${SILENT}]*`);

/** The word that is being typed in YAML. */
export interface Typing {
  /** It is a scalar, even if it is to become a key. Offsets after the cursor are one too high. */
  readonly part: Part;
  /** From its start to the cursor. */
  readonly typed: Range;
  /** From its start to the first blank or Jinja after the cursor. */
  readonly word: Range;
  /** For a key that has its colon already: the whole of it. */
  readonly key: Range | undefined;
}

export function typingAt(masked: string, offset: number): Typing | undefined {
  // Right after a key's colon the word is over.
  if (/^[^\s:]:(\s|$)/.test(masked.slice(offset - 2, offset + 1)) && !/: /.test(lineBefore(masked, offset)))
    return undefined;
  const root = sketch(masked.slice(0, offset) + CURSOR + masked.slice(offset));
  const part = partsBelow(root).findLast(({ start, end }) => start <= offset && offset < end);
  if (!part || part.text.includes("\n") || part.text.startsWith("-")) return undefined;
  const key = part.kind === "key" ? { start: part.start, end: part.end - 1 } : undefined;
  // Slots are told by the parent's own children, so the part is changed where it stands.
  Object.assign(part, { kind: "scalar", text: part.text.replace(CURSOR, "") });
  const typed = { start: part.start, end: offset };
  const rest = REST_OF_WORD.exec(masked.slice(offset, part.end - 1))?.[0] ?? "";
  return { part, typed, word: { ...typed, end: offset + rest.length }, key };
}

export function lineBefore(text: string, offset: number): string {
  return text.slice(offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1, offset);
}

/** Whether nothing but blanks stands before a part on its line. */
export function beginsLine(text: string, { start }: Part): boolean {
  return lineBefore(text, start).trim() === "";
}
