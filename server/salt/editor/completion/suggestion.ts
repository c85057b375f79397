import type { Edit, Range } from "../../../base/text/span.ts";
import type { Family } from "../reference/functions.ts";

export interface Suggestion {
  readonly label: string;
  readonly kind:
    | "function"
    | "argument"
    | "keyword"
    | "state"
    | "file"
    | "folder"
    | "variable"
    | "key"
    | "value"
    | "snippet";
  readonly detail?: string | undefined;
  /** Markdown. */
  readonly documentation?: string | undefined;
  /** The label is a function of this family. There are thousands, so only those that are sent get documentation. */
  readonly family?: Family;
  /** What to insert in place of the label, in snippet syntax. Further lines are indented from the cursor's line. */
  readonly snippet?: string | undefined;
  /** What must change elsewhere in the file. */
  readonly edits?: readonly Edit[];
  /** There is more to choose right after it. */
  readonly leadsOn?: boolean;
}

/** Suggestions, the likeliest first, and the text that each replaces. */
export interface Completion {
  /** It takes in the rest of the word that the cursor is in. */
  readonly replaces: Range;
  /** Only these can stand here, so the mere start of one is a mistake. An id or a path may well be new. */
  readonly isClosed?: boolean;
  readonly suggestions: readonly Suggestion[];
}

/** The word around an offset: `typed` lies before it, and the pattern `rest` tells what lies after it. */
export function wordAround(text: string, offset: number, typed: string, rest: RegExp): Range {
  const after = new RegExp(rest, "y");
  after.lastIndex = offset;
  return { start: offset - typed.length, end: offset + (after.exec(text)?.[0].length ?? 0) };
}

export function named(kind: Suggestion["kind"], labels: Iterable<string>, detail?: string): Suggestion[] {
  return [...labels].map((label) => ({ label, kind, detail }));
}

/** For a key that has its colon, and so what follows it, already. */
export function labelOnly(suggestion: Suggestion): Suggestion {
  return { ...suggestion, snippet: undefined, leadsOn: false };
}

export function snippetText(text: string): string {
  return text.replace(/[$}\\]/g, "\\$&");
}
