import type { Span } from "../../../../base/text/span.ts";
import type { Fix } from "../../../../model/fix.ts";

/** What to write where Jinja is sure to fail. It only adds to a finding, and never makes one. */
export interface Remedy {
  readonly advice: string;
  readonly fix?: Fix;
  /** The culprit and its account, where they are better than Jinja's own. */
  readonly cause?: { readonly at: Span; readonly message: string };
}
