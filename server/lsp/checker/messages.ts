// What the server's two threads tell each other.
import type { Offer } from "../../analysis/verify.ts";
import type { Span } from "../../base/text/span.ts";
import type { Finding } from "../../model/finding.ts";

/** The texts that the offsets in a result count in, by path. The editor may be ahead of them. */
export type Texts = ReadonlyMap<string, string | undefined>;

export type Job =
  | { readonly type: "fix"; readonly paths: readonly string[]; readonly mayCreate: boolean }
  /** Verifies the fixes of the findings that touch a span. */
  | { readonly type: "offer"; readonly at: Span };

export type Order =
  | { readonly type: "folders"; readonly folders: readonly string[] }
  /** A document was opened or typed in, or, with no text, closed. */
  | { readonly type: "document"; readonly path: string; readonly text: string | undefined }
  | { readonly type: "moved"; readonly paths: readonly string[] }
  | { readonly type: "settle"; readonly id: number }
  | (Job & { readonly id: number })
  | { readonly type: "cancel"; readonly id: number };

/** All that is found in a file. */
export interface Checked {
  readonly path: string;
  /** Without their plans, which stay in the checker until they are asked for. */
  readonly findings: readonly Finding[];
  /** How many of them Fix All would try to fix. */
  readonly fixable: number;
  readonly texts: Texts;
}

export interface Offered {
  readonly offers: ReadonlyMap<Finding, Offer>;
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
  | { readonly type: "answer"; readonly id: number; readonly value: number | Fixed | Offered };
