import { spend } from "../values/budget.ts";
import {
  allItemsOf,
  asDict,
  asExactText,
  asInteger,
  type Given,
  given,
  isTrue,
  itemsOf,
  lengthOf,
} from "../values/coerce.ts";
import { compare, distinct, equals, sorted } from "../values/compare.ts";
import { isOptional } from "../values/derive.ts";
import { raise } from "../values/failure.ts";
import { joined, str } from "../values/print.ts";
import { More, Unknown } from "../values/unknown.ts";
import { Sequence, Undefined, type Value } from "../values/value.ts";
import { at, itemOf } from "./access.ts";
import { applyNamed } from "./apply.ts";
import { awareBuiltin, type Builtin, builtin, type Library } from "./builtin.ts";
import { viewOf } from "./collection-methods.ts";
import { operate } from "./operators.ts";
import { reversed } from "./text.ts";

type Getter = (item: Value) => Value;

const generator = (items: readonly Value[]): Sequence => new Sequence("generator", items);
const EMPTY = new Undefined("the sequence was empty");

/** Follows a dotted path, as the `attribute` argument of many filters does. */
function getter(path: Given, fallback?: Given): Getter {
  if (path === undefined || path === null) return (item) => item;
  const keys =
    typeof path === "string"
      ? asExactText(path)
          .split(".")
          .map((key) => (/^\d+$/.test(key) ? Number(key) : key))
      : [path];
  const step = (object: Value, key: Value): Value => {
    const value = itemOf(object, key);
    return value instanceof Undefined && fallback !== undefined && fallback !== null ? fallback : value;
  };
  return (item) => keys.reduce(step, item);
}

function sortKey(caseSensitive: Given, path?: Given, fallback?: Given): Getter {
  const get = getter(path, fallback);
  if (isTrue(caseSensitive)) return get;
  return (item) => {
    const key = get(item);
    return typeof key === "string" ? key.toLowerCase() : key;
  };
}

/** Changes the known items, and leaves a stand-in for any unknown ones at the end. */
function withKnownItems(value: Given, change: (items: readonly Value[]) => Value[]): Value[] {
  const items = itemsOf(value);
  spend(items.length);
  return [...change(items.filter((item) => !(item instanceof More))), ...items.filter((item) => item instanceof More)];
}

function selection(wanted: boolean, byAttribute: boolean): Builtin {
  return builtin("value * **", ([value, ...rest], { keywords, runtime }) => {
    const get = getter(byAttribute ? given(rest.shift()) : undefined);
    const [test, ...args] = rest.map(given);
    const passes = (item: Value): Value =>
      test === undefined ? item : applyNamed("test", asExactText(test), [item, ...args], keywords, runtime);
    if (value === null) return generator([]);
    return generator(withKnownItems(value, (items) => items.filter((item) => isTrue(passes(get(item))) === wanted)));
  });
}

function extreme(sign: number): Builtin {
  return builtin("value case_sensitive attribute", ([value, caseSensitive, path]) => {
    const key = sortKey(caseSensitive, path);
    const items = allItemsOf(value);
    return items.length === 0
      ? EMPTY
      : items.reduce((best, item) => (compare(key(item), key(best)) * sign > 0 ? item : best));
  });
}

function end(index: 0 | -1): Builtin {
  return builtin("seq", ([value]) => {
    if (index < 0 && value instanceof Sequence && value.type === "generator") raise("a generator is not reversible");
    const item = at(value, index);
    return item === undefined ? EMPTY : item;
  });
}

const length = awareBuiltin("obj", ([value]) =>
  value instanceof Unknown ? new Unknown(`length(${value.id})`, { lengthOf: value }) : lengthOf(value),
);

export const COLLECTION_FILTERS: Library = {
  length,
  count: length,
  first: end(0),
  last: end(-1),
  min: extreme(-1),
  max: extreme(1),
  select: selection(true, false),
  reject: selection(false, false),
  selectattr: selection(true, true),
  rejectattr: selection(false, true),
  list: builtin("value", ([value]) => withKnownItems(value, (items) => [...items])),
  items: builtin("value", ([value]) =>
    generator(value instanceof Undefined ? [] : viewOf(asDict(value), "dict_items").items),
  ),
  reverse: builtin("value", ([value]) => {
    if (typeof value === "string") return reversed(value);
    const items = itemsOf(value).toReversed();
    spend(items.length);
    return value instanceof Sequence && value.type === "generator" ? items : generator(items);
  }),
  join: builtin("value d attribute", ([value, separator = "", path]) =>
    joined(
      itemsOf(value)
        .filter((item) => !isOptional(item))
        .map(getter(path))
        .map(str),
      str(separator),
    ),
  ),
  sum: builtin("iterable attribute start", ([value, path, start = 0]) =>
    allItemsOf(value)
      .map(getter(path))
      .reduce((total, item) => operate("+", total, item), start),
  ),
  sort: builtin("value reverse case_sensitive attribute", ([value, reverse, caseSensitive, paths]) => {
    const keys = (typeof paths === "string" ? paths.split(",") : [paths]).map((path) => sortKey(caseSensitive, path));
    return withKnownItems(value, (items) => sorted(items, (item) => keys.map((key) => key(item)), isTrue(reverse)));
  }),
  dictsort: builtin("value case_sensitive by reverse", ([value, caseSensitive, by = "key", reverse]) => {
    const key = sortKey(caseSensitive, by === "key" ? 0 : by === "value" ? 1 : raise("sort by 'key' or by 'value'"));
    return withKnownItems(viewOf(asDict(value), "dict_items"), (items) => sorted(items, key, isTrue(reverse)));
  }),
  unique: builtin("value case_sensitive attribute", ([value, caseSensitive, path]) =>
    generator(withKnownItems(value, (items) => distinct(items, sortKey(caseSensitive, path)))),
  ),
  map: builtin("value * **", ([value, name, ...args], { keywords, runtime }) => {
    const convert: Getter =
      name === undefined
        ? getter(given(keywords.get("attribute")), keywords.get("default"))
        : (item) => applyNamed("filter", asExactText(name), [item, ...args.map(given)], keywords, runtime);
    return generator(value === null ? [] : withKnownItems(value, (items) => items.map(convert)));
  }),
  groupby: builtin("value attribute default case_sensitive", ([value, path, fallback, caseSensitive]) => {
    const key = sortKey(caseSensitive, given(path), fallback);
    const groups: Value[][] = [];
    for (const item of sorted(allItemsOf(value), key)) {
      const last = groups.at(-1);
      if (last && equals(key(last[0] ?? null), key(item))) last.push(item);
      else groups.push([item]);
    }
    return groups.map(
      (items) =>
        new Sequence("tuple", [getter(path, fallback)(items[0] ?? null), items], undefined, ["grouper", "list"]),
    );
  }),
  batch: builtin("value linecount fill_with", ([value, count, fill = null]) => {
    const items = allItemsOf(value);
    const size = asInteger(count) > 0 ? asInteger(count) : items.length;
    const batches: Value[][] = [];
    for (let start = 0; start < items.length; start += size) batches.push(items.slice(start, start + size));
    for (const last = batches.at(-1); last && fill !== null && last.length < size; spend(1)) last.push(fill);
    return generator(batches);
  }),
  slice: builtin("value slices fill_with", ([value, count, fill = null]) => {
    const items = [...allItemsOf(value)];
    const slices = asInteger(count) || raise("division by zero");
    const [size, longer] = [Math.floor(items.length / slices), items.length % slices];
    spend(Math.abs(slices));
    const slice = (index: number): Value[] =>
      index < longer ? items.splice(0, size + 1) : [...items.splice(0, size), ...(fill === null ? [] : [fill])];
    return generator(Array.from({ length: slices }, (_, index) => slice(index)));
  }),
};
