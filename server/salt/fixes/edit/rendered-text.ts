import type { Edit, Range } from "../../../base/text/span.ts";
import { isFix, type Plan } from "../../../model/fix.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { isJson } from "../../render/template.ts";
import { changeByMending } from "./intent.ts";
import { IS_JSON } from "./refusal.ts";

/** An edit of the rendered text. */
export interface Change {
  readonly at: Range;
  readonly text: string;
}

export function insertAt(offset: number, text: string): Change {
  return { at: { start: offset, end: offset }, text };
}

/** A fix that mends how a state is written, if every change lies in text that was typed in this file just as it is rendered. */
export function fixOf(document: SlsDocument, title: string, changes: readonly Change[] | undefined): Plan | undefined {
  if (!changes?.length) return undefined;
  const edits: Edit[] = [];
  for (const { at, text } of changes) {
    const span = document.rendering.map.exact(at);
    if (span?.path !== document.path) return { reason: "Jinja writes the text that would have to change." };
    edits.push({ at: span, text });
  }
  // Within its quotes, a word may be respelt.
  if (isJson(document.rendering.text) && !changes.every(({ text }) => /^[\w ./-]+$/.test(text)))
    return { reason: IS_JSON };
  const mended = changes.flatMap(({ at }) => changeByMending(document, at.start));
  return { title, edits, mends: true, intent: { changes: mended } };
}

/** Marks a fix as one that guesses at what the author meant. */
export function asGuess(plan: Plan | undefined): Plan | undefined {
  return isFix(plan) ? { ...plan, isGuess: true } : plan;
}

/** Replaces a word within a scalar, and leaves its quotes alone. `last` takes the word's last use there. */
export function respell(
  document: SlsDocument,
  scalar: Range,
  wrong: string,
  right: string,
  last = false,
): Change[] | undefined {
  const text = document.rendering.text.slice(scalar.start, scalar.end);
  const index = last ? text.lastIndexOf(wrong) : text.indexOf(wrong);
  const start = scalar.start + index;
  return index < 0 ? undefined : [{ at: { start, end: start + wrong.length }, text: right }];
}

export function lineStartOf({ rendering }: SlsDocument, offset: number): number {
  return offset === 0 ? 0 : rendering.text.lastIndexOf("\n", offset - 1) + 1;
}

/** The end of the line on which a range's last visible character stands. */
export function lineEndOf({ rendering: { text } }: SlsDocument, { start, end }: Range): number {
  const lineEnd = text.indexOf("\n", start + Math.max(0, text.slice(start, end).trimEnd().length - 1));
  return lineEnd < 0 ? text.length : lineEnd;
}

export function columnOf(document: SlsDocument, offset: number): number {
  return offset - lineStartOf(document, offset);
}

/** The source of a range, if no Jinja statement lies in it and each of its lines was typed as one line. */
export function sourceOf(document: SlsDocument, range: Range, source: string): string | undefined {
  const { start, end } = document.rendering.map.locate(range);
  const typed = source.slice(start, end);
  const rendered = document.rendering.text.slice(range.start, range.end);
  return typed.includes("{%") || typed.split("\n").length !== rendered.split("\n").length ? undefined : typed;
}

/** Turns a block that starts its line into a list item. */
export function asListItem(document: SlsDocument, block: Range, source: string): Change[] | undefined {
  const { text } = document.rendering;
  const range = { start: block.start, end: lineEndOf(document, block) };
  const startsLine = text.slice(lineStartOf(document, block.start), block.start).trim() === "";
  if (!startsLine || sourceOf(document, range, source) === undefined) return undefined;
  const laterLines = [...text.slice(range.start, range.end).matchAll(/\n(?=.)/g)];
  return [insertAt(block.start, "- "), ...laterLines.map(({ index }) => insertAt(range.start + index + 1, "  "))];
}
