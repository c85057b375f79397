// What the server's two threads tell each other.
import type { Finding } from "../../model/finding.ts";

/** The texts that the offsets in a result count in, by path. The editor may be ahead of them. */
export type Texts = ReadonlyMap<string, string | undefined>;

export type Order =
  | { readonly type: "folders"; readonly folders: readonly string[] }
  /** A document was opened or typed in, or, with no text, closed. */
  | { readonly type: "document"; readonly path: string; readonly text: string | undefined }
  | { readonly type: "moved"; readonly paths: readonly string[] }
  | { readonly type: "settle"; readonly id: number }
  | { readonly type: "fix"; readonly id: number; readonly paths: readonly string[] }
  | { readonly type: "cancel"; readonly id: number };

/** All that is found in a file. */
export interface Checked {
  readonly path: string;
  readonly findings: readonly Finding[];
  readonly texts: Texts;
}

/** The new text of each file that the fixes change. */
export interface Fixed {
  readonly fixed: ReadonlyMap<string, string>;
  readonly texts: Texts;
}

export type Result =
  | { readonly type: "started" }
  | ({ readonly type: "checked" } & Checked)
  | { readonly type: "failed"; readonly path: string; readonly stack: string }
  /** To `settle`, the number of files checked. */
  | { readonly type: "answer"; readonly id: number; readonly value: number | Fixed };
