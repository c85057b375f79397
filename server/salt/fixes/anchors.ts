import { overlaps, type Range } from "../../text/span.ts";
import { entriesOf } from "../compile/declarations.ts";
import type { SlsDocument } from "../compile/model.ts";

/** Whether rendered text lies in a state with an anchor or an alias, where an edit could change another state too. */
export function isShared({ shared, data, rendering }: SlsDocument, { start, end }: Range): boolean {
  if (shared.length === 0) return false;
  const starts = entriesOf(data).map(({ key }) => key.start);
  const states = {
    start: starts.reduce((best, each) => (each <= start ? Math.max(best, each) : best), 0),
    end: starts.reduce((best, each) => (each >= end ? Math.min(best, each) : best), rendering.text.length),
  };
  return shared.some((range) => overlaps(range, states));
}
