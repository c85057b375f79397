import { hasUnknown } from "../../base/text/unknown.ts";
import { awareBuiltin, builtin, type Library } from "../../syntax/jinja/library/builtin.ts";
import { updated } from "../../syntax/jinja/library/collection-methods.ts";
import { allItemsOf, asDict, asText, itemsOf, truthOf } from "../../syntax/jinja/values/coerce.ts";
import { distinct, includes } from "../../syntax/jinja/values/compare.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { Dict, type Value } from "../../syntax/jinja/values/value.ts";
import { dataOf, isTrue, textOfData } from "./templating.ts";

/** Ansible's own filters, as far as they pick services, packages and commands. Any other gives an unknown. */
export const FILTERS: Library = {
  bool: builtin("value", ([value]) => (hasUnknown(String(value)) ? new Unknown("bool") : isTrue(dataOf(value)))),
  mandatory: builtin("value msg", ([value]) => value ?? null),
  quote: builtin("value", ([value]) => `'${textOfData(dataOf(value))?.replaceAll("'", `'"'"'`)}'`),
  ternary: awareBuiltin("value yes no none", ([value = null, yes, no], { runtime }) => {
    const truth = truthOf(value);
    return (
      ((truth instanceof Unknown ? runtime.guesser.decide(truth, `ternary ${truth.id}`) : truth) ? yes : no) ?? null
    );
  }),
  basename: builtin("path", ([path]) => asText(path).replace(/.*\//, "")),
  flatten: builtin("list levels", ([list]) => flattened(itemsOf(list))),
  union: builtin("a b", ([a, b]) => distinct([...itemsOf(a), ...itemsOf(b)])),
  difference: builtin("a b", ([a, b = null]) => allItemsOf(a).filter((item) => !includes(b, item))),
  // With `recursive` and its kin the result is unknown.
  combine: builtin("* **", (dicts, { keywords }) =>
    keywords.size > 0
      ? new Unknown("combine")
      : dicts.reduce<Dict>((all, each) => updated(all, asDict(each), keywords), new Dict()),
  ),
  dict2items: builtin("dict", ([dict]) => asDict(dict).entries().map(keyAndValue)),
};

function flattened(items: readonly Value[]): Value[] {
  return items.flatMap((item) => (Array.isArray(item) ? flattened(item) : [item]));
}

export function keyAndValue([key, value]: readonly [Value, Value]): Dict {
  return new Dict([
    ["key", key],
    ["value", value],
  ]);
}
