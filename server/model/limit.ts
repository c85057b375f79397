import type { Span } from "../base/text/span.ts";
import type { Problem } from "./finding.ts";

/** The note for code of which a part was not looked at. `excess` is a clause with `#` in the place of the limit. */
export function pastLimit(at: Span, excess: string, limit: number): Problem {
  const clause = excess.replace("#", limit.toLocaleString("en-GB"));
  return { at, severity: "info", message: `${clause}, which is Belay's limit. What lies past it was not checked.` };
}
