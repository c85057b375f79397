import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { Dict, Sequence, type Value } from "../../syntax/jinja/values/value.ts";
import { textOf, valueAt, type YamlEntry, type YamlMap } from "../../syntax/yaml/node.ts";
import { keyAndValue } from "./filters.ts";
import { valueFrom } from "./templating.ts";
import type { Variables } from "./variables.ts";

const MAX_ITEMS = 100;

export function loopOf(task: YamlMap): YamlEntry | undefined {
  return task.entries.find(({ key }) => /^(loop|with_\w+)$/.test(textOf(key) ?? ""));
}

/** The variables of each round of a task's loop. A task with no loop has one round, and so has an unknown loop. */
export function roundsOf(task: YamlMap, variables: Variables): Variables[] {
  const entry = loopOf(task);
  if (!entry) return [variables];
  const name = textOf(valueAt(valueAt(task, "loop_control"), "loop_var")) ?? "item";
  const items = itemsIn(textOf(entry.key) ?? "", valueFrom(entry.value, variables));
  // An empty default is there to be filled in.
  const rounds = items?.length ? items.slice(0, MAX_ITEMS) : [new Unknown(name)];
  return rounds.map((item) => variables.given({ [name]: item }));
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
  const items = (Array.isArray(list) ? list : [list]).slice(0, MAX_ITEMS);
  return rows.flatMap((row) => items.map((item) => [...row, item])).slice(0, MAX_ITEMS);
}
