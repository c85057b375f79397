// A rule plans a fix: its edits, and what they are meant to change. Or it refuses, and says why.

import { append } from "../base/collections.ts";
import type { Edit, Span } from "../base/text/span.ts";
import type { Workspace } from "../base/workspace/workspace.ts";

export interface Fix {
  /** Says what changes about the run, not about the text. */
  readonly title: string;
  /** They may lie in several files, and never overlap. */
  readonly edits: readonly Edit[];
  /** The files that it creates, with any folders that they need. */
  readonly creates?: readonly NewFile[];
  /** It guesses at what the author meant, so the editor offers it and nothing applies it in bulk. */
  readonly isGuess?: boolean;
  /** It only mends how something is written, which can bring a fault to light that was there already. */
  readonly mends?: boolean;
  /** With one, runs are compiled before and after the fix, and may differ only as it says. */
  readonly intent?: Intent;
}

export interface NewFile {
  readonly path: string;
  readonly text: string;
}

export interface Refusal {
  /** One sentence for the user: what keeps the fix from being safe. */
  readonly reason: string;
}

export type Plan = Fix | Refusal;

/** What a fix may do to the states of any run. */
export interface Intent {
  readonly changes: readonly Change[];
  /**
   * The state that the finding is about, with the lifelines that it acts on. A loop or a branch may write other states
   * from the same text, and those must stay as they are.
   */
  readonly subject?: { readonly at: Span; readonly lifelines: string };
}

/** What may become of the states whose id is typed at one place. */
export type Change = { readonly at: Span } & (
  | { readonly may: "change argument"; readonly name: string }
  | { readonly may: "change function" | "gain neighbour" | "drop requisites" | "change wholly" }
);

/** What speaks against fixes that were tried. */
export interface Objection extends Refusal {
  /** The place, before the edits, of the one state or task that it concerns. */
  readonly at?: Span;
}

export function isFix(plan: Plan | undefined): plan is Fix {
  return plan !== undefined && "edits" in plan;
}

/** The files that a fix edits or creates. */
export function filesOf({ edits, creates = [] }: Fix): string[] {
  return [...new Set([...edits.map(({ at }) => at.path), ...creates.map(({ path }) => path)])];
}

/** The new text of each file that these fixes edit or create, as it is to be saved. */
export function textsAfter(workspace: Workspace, fixes: readonly Fix[]): Map<string, string> {
  const edits = new Map<string, Edit[]>();
  for (const edit of fixes.flatMap((fix) => fix.edits)) append(edits, edit.at.path, edit);
  const texts = new Map<string, string>();
  for (const [path, own] of edits) texts.set(path, workspace.file(path)?.edited(own) ?? "");
  for (const { path, text } of fixes.flatMap(({ creates = [] }) => creates)) texts.set(path, text);
  return texts;
}
