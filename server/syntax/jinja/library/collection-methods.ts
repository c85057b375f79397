import type { Guesser } from "../guess/guesser.ts";
import { spend } from "../values/budget.ts";
import { allItemsOf, asDict, asInteger, type Given, given, isTrue, itemsOf } from "../values/coerce.ts";
import { equals, indexIn, sorted } from "../values/compare.ts";
import { sketch } from "../values/derive.ts";
import { notKnown, raise } from "../values/failure.ts";
import { repr } from "../values/print.ts";
import { More, Unknown } from "../values/unknown.ts";
import { Dict, type Keywords, Sequence, tuple, type Value } from "../values/value.ts";
import { lookUp } from "./access.ts";
import { awareBuiltin, type Builtin, builtin, type Library } from "./builtin.ts";

/** What a lookup with a default gives for a value that may be missing: the default, unless this rendering has it set. */
export function orDefault(unknown: Unknown, fallback: Value, guesser: Guesser): Value {
  if (fallback instanceof Dict && fallback.size === 0) {
    // An empty mapping that may hold more serves for both cases at once.
    const open = new Dict();
    open.rest = unknown;
    guesser.guessed = true;
    return open;
  }
  if (fallback === null || !guesser.assumeNot({ kind: "present", subject: unknown }))
    return new Unknown(unknown.id, { ...unknown.traits, whenAbsent: fallback === null ? null : undefined });
  if (!(fallback instanceof Dict)) return fallback;
  const open = fallback.copy();
  open.rest ??= unknown;
  return open;
}

/** Python's `dict.update`. An unknown source leaves the known keys, and makes the missing ones unknown. */
export function updated(dict: Dict, source: Given, keywords: Keywords): Dict {
  if (source instanceof Dict) {
    for (const [key, value] of source.entries()) dict.set(key, value);
    dict.rest = source.rest ?? dict.rest;
  } else if (source !== undefined) {
    for (const pair of itemsOf(source)) {
      if (pair instanceof Unknown) dict.rest = pair instanceof More ? pair.collection : pair;
      else {
        const [key = null, value, ...others] = allItemsOf(pair);
        if (value === undefined || others.length > 0) raise("a mapping needs pairs of a key and a value");
        dict.set(key, value);
      }
    }
  }
  for (const [key, value] of keywords) dict.set(key, value);
  return dict;
}

export function viewOf(dict: Dict, type: "dict_keys" | "dict_values" | "dict_items"): Sequence {
  const part = ([key, value]: [Value, Value]): Value =>
    type === "dict_keys" ? key : type === "dict_values" ? value : tuple(key, value);
  const items = dict.entries().map(part);
  return new Sequence(type, dict.rest ? [...items, new More(dict.rest, true)] : items);
}

/** A method that changes its receiver, and gives `None`. */
function changing<T>(
  parameters: string,
  change: (receiver: T, args: readonly Given[], keywords: Keywords) => void,
): Builtin {
  return builtin(parameters, ([receiver, ...args], { keywords }) => {
    change(receiver as T, args, keywords);
    return null;
  });
}

export const DICT_METHODS: Library = {
  get: builtin("self key default", ([self, key, fallback = null], { runtime }) => {
    const dict = asDict(self);
    const value = lookUp(dict, given(key), null);
    if (value === undefined) return fallback;
    const isHeld = !(value instanceof Unknown) || (!(key instanceof Unknown) && dict.get(given(key)) !== undefined);
    return isHeld ? value : orDefault(value, fallback, runtime.guesser);
  }),
  keys: builtin("self", ([self]) => viewOf(asDict(self), "dict_keys")),
  values: builtin("self", ([self]) => viewOf(asDict(self), "dict_values")),
  items: builtin("self", ([self]) => viewOf(asDict(self), "dict_items")),
  copy: builtin("self", ([self]) => asDict(self).copy()),
  update: changing<Dict>("self * **", (dict, [source], keywords) => updated(dict, source, keywords)),
  clear: changing<Dict>("self", (dict) => {
    for (const key of dict.keys()) dict.delete(key);
    dict.rest = undefined;
  }),
  pop: builtin("self key default", ([self, key = null, fallback], { runtime }) => {
    const dict = asDict(self);
    const isHeld = !(key instanceof Unknown) && dict.get(key) !== undefined;
    const value = lookUp(dict, key, null);
    dict.delete(key);
    if (value === undefined) return fallback === undefined ? raise(`KeyError: ${repr(key)}`) : fallback;
    return value instanceof Unknown && !isHeld ? orDefault(value, fallback ?? null, runtime.guesser) : value;
  }),
  popitem: builtin("self", ([self]) => {
    const [key, value] = asDict(self).entries().at(-1) ?? (asDict(self).rest ? notKnown() : raise("the dict is empty"));
    asDict(self).delete(key);
    return tuple(key, value);
  }),
  setdefault: builtin("self key default", ([self, key = null, fallback = null]) => {
    const dict = asDict(self);
    const value = key instanceof Unknown ? undefined : dict.get(key);
    if (value === undefined) dict.set(key, fallback);
    return value === undefined ? fallback : value;
  }),
  fromkeys: builtin(
    "self keys value",
    ([, keys, value = null]) => new Dict(allItemsOf(keys).map((key) => [key, value])),
  ),
};

export const UNKNOWN_METHODS: Library = {
  get: awareBuiltin("self key default **", ([self, key, fallback = null], { runtime }) =>
    orDefault((self as Unknown).child(sketch(given(key)), null), fallback, runtime.guesser),
  ),
};

export const TUPLE_METHODS: Library = {
  count: builtin("self value", ([self, value]) => allItemsOf(self).filter((item) => equals(item, given(value))).length),
  index: builtin("self value", ([self, value]) => positionOf(itemsOf(self), given(value))),
};

export const LIST_METHODS: Library = {
  ...TUPLE_METHODS,
  copy: builtin("self", ([self]) => [...itemsOf(self)]),
  append: changing<Value[]>("self value", (list, [value]) => list.push(given(value))),
  extend: changing<Value[]>("self values", (list, [values]) => {
    const items = [...itemsOf(values)];
    spend(items.length);
    for (const item of items) list.push(item);
  }),
  insert: changing<Value[]>("self index value", (list, [index, value]) => {
    spend(list.length / 16);
    list.splice(asInteger(index), 0, given(value));
  }),
  remove: changing<Value[]>("self value", (list, [value]) => list.splice(positionOf(list, given(value), true), 1)),
  reverse: changing<Value[]>("self", (list) => list.reverse()),
  clear: changing<Value[]>("self", (list) => list.splice(0)),
  sort: changing<Value[]>("self reverse", (list, [reverse]) => {
    for (const [index, item] of sorted(list, (value) => value, isTrue(reverse)).entries()) list[index] = item;
  }),
  pop: builtin("self index", ([self, index = -1]) => {
    if (allItemsOf(self).at(asInteger(index)) === undefined) raise("pop index out of range");
    return (self as Value[]).splice(asInteger(index), 1)[0] ?? null;
  }),
};

function positionOf(items: readonly Value[], value: Value, any = false): number {
  const index = indexIn(items, value, any);
  return index < 0 ? raise(`${repr(value)} is not in the list`) : index;
}
