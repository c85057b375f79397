import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { Dict, Sequence, type Value } from "../../syntax/jinja/values/value.ts";
import { textOf, valueAt, type YamlEntry, type YamlMap } from "../../syntax/yaml/node.ts";
import { keyAndValue } from "./filters.ts";
import { valueFrom, variantsFrom } from "./templating.ts";
import type { Limit, Variables } from "./variables.ts";

/** Only lists that are combined can grow beyond what is written or rendered. */
const MAX_COMBINATIONS = 100_000;

export function loopOf(task: YamlMap): YamlEntry | undefined {
  return task.entries.find(({ key }) => /^(loop|with_\w+)$/.test(textOf(key) ?? ""));
}

/** The variables of each round of a task's loop. A task with no loop has one round, and so has an unknown loop. */
export function roundsOf(task: YamlMap, variables: Variables): { rounds: Variables[]; limit?: Limit } {
  const entry = loopOf(task);
  if (!entry) return { rounds: [variables] };
  const name = textOf(valueAt(valueAt(task, "loop_control"), "loop_var")) ?? "item";
  const keyword = textOf(entry.key) ?? "";
  const scope = variables.copy();
  const lists = variantsFrom(entry.value, scope);
  for (const [other, values] of [...scope.otherValues])
    for (const value of values) lists.push(valueFrom(entry.value, variables.given({ [other]: value })));
  const isTooLong = keyword === "with_nested" && lists.some((it) => countOfCombinations(it) > MAX_COMBINATIONS);
  const items = isTooLong ? [] : [...new Set(lists)].flatMap((list) => itemsIn(keyword, list) ?? [new Unknown(name)]);
  // An empty default is there to be filled in.
  const rounds = (items.length > 0 ? items : [new Unknown(name)]).map((item) => variables.given({ [name]: item }));
  return {
    rounds,
    limit: isTooLong ? { excess: "This loop has more than # rounds", limit: MAX_COMBINATIONS } : scope.limit,
  };
}

function countOfCombinations(lists: Value): number {
  const lengths = (itemsIn("loop", lists) ?? []).map((list) => (Array.isArray(list) ? list.length || 1 : 1));
  return lengths.reduce((product, length) => product * length, 1);
}

function itemsIn(keyword: string, value: Value): readonly Value[] | undefined {
  if (keyword === "with_dict") return value instanceof Dict ? value.entries().map(keyAndValue) : undefined;
  const items = value instanceof Sequence ? value.items : Array.isArray(value) ? value : undefined;
  if (keyword === "with_items" || keyword === "with_flattened") return items?.flat() ?? [value];
  if (keyword === "with_nested") return items?.reduce(combinations, [[]]);
  return keyword === "loop" || keyword === "with_list" ? items : undefined;
}

/** Each row with each item of one more list. */
function combinations(rows: readonly Value[][], list: Value): Value[][] {
  const items = Array.isArray(list) ? list : [list];
  return rows.flatMap((row) => items.map((item) => [...row, item]));
}
