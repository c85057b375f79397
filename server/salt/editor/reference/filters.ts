import { entryOf } from "../../../syntax/jinja/library/builtin.ts";
import { COLLECTION_FILTERS } from "../../../syntax/jinja/library/collection-filters.ts";
import { VALUE_FILTERS } from "../../../syntax/jinja/library/value-filters.ts";
import type { Series } from "../../catalog/series.ts";
import { stateCatalog } from "../../catalog/states.ts";
import { SALT_FILTERS } from "../../render/filters.ts";
import summaries from "./summaries.json" with { type: "json" };

const EVALUATED = { ...COLLECTION_FILTERS, ...VALUE_FILTERS, ...SALT_FILTERS };

/** The filters of these series, the commonest first. */
export function filterNames(series: readonly Series[]): string[] {
  return [...new Set([...Object.keys(summaries.filters), ...series.flatMap((each) => stateCatalog[each].filters)])];
}

export function describeFilter(name: string): string | undefined {
  return entryOf<string>(summaries.filters, name);
}

/** What a filter takes besides its subject, in parentheses. */
export function parametersOfFilter(name: string): string | undefined {
  const [, ...names] = entryOf(EVALUATED, name)?.parameters.split(" ") ?? [];
  const named = names.filter((each) => /^\w/.test(each));
  return named.length > 0 ? `(${named.join(", ")})` : undefined;
}
