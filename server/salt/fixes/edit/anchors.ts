import { overlaps, type Range } from "../../../base/text/span.ts";
import { entriesOf } from "../../compile/declarations.ts";
import type { SlsDocument } from "../../compile/model.ts";

/** The rendered text from the top-level key before a range to the one after it. */
export function stateAround({ data, rendering }: SlsDocument, { start, end }: Range): Range {
  const starts = entriesOf(data).map(({ key }) => key.start);
  return {
    start: starts.reduce((best, each) => (each <= start ? Math.max(best, each) : best), 0),
    end: starts.reduce((best, each) => (each >= end ? Math.min(best, each) : best), rendering.text.length),
  };
}

/** Whether rendered text lies in a state with an anchor or an alias, where an edit could change another state too. */
export function isShared(document: SlsDocument, range: Range): boolean {
  const state = document.shared.length > 0 && stateAround(document, range);
  return state && document.shared.some((each) => overlaps(each, state));
}
