import type { Edit, Range } from "../../../base/text/span.ts";
import type { Family } from "../reference/functions.ts";

export interface Suggestion {
  readonly label: string;
  readonly kind: "function" | "argument" | "keyword" | "state" | "file" | "folder" | "variable" | "key" | "value";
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
  readonly replaces: Range;
  readonly suggestions: readonly Suggestion[];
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
