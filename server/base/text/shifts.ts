import { append } from "../collections.ts";
import type { Edit, Span } from "./span.ts";

/** Leads from places in edited texts back to the texts as they were. */
export class Shifts {
  private readonly edits = new Map<string, Edit[]>();

  constructor(edits: readonly Edit[]) {
    for (const edit of edits.toSorted((a, b) => a.at.start - b.at.start || a.at.end - b.at.end))
      append(this.edits, edit.at.path, edit);
  }

  /** Where a span began before the edits. One that begins in new text gets the start of what that replaced. */
  before({ path, start }: Span): Span & { readonly isNew: boolean } {
    let growth = 0;
    for (const { at, text } of this.edits.get(path) ?? []) {
      if (start < at.start + growth) break;
      if (start < at.start + growth + text.length) return { path, start: at.start, end: at.start, isNew: true };
      growth += text.length - (at.end - at.start);
    }
    return { path, start: start - growth, end: start - growth, isNew: false };
  }
}
