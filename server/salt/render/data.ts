import { hasUnknown } from "../../base/text/unknown.ts";
import type { Guesser } from "../../syntax/jinja/guess/guesser.ts";
import { at, lookUp } from "../../syntax/jinja/library/access.ts";
import { orDefault } from "../../syntax/jinja/library/collection-methods.ts";
import { spend } from "../../syntax/jinja/values/budget.ts";
import { allItemsOf, asDict, asExactText, type Given, known } from "../../syntax/jinja/values/coerce.ts";
import { distinct } from "../../syntax/jinja/values/compare.ts";
import { deepCopy } from "../../syntax/jinja/values/convert.ts";
import { sketch } from "../../syntax/jinja/values/derive.ts";
import { notKnown } from "../../syntax/jinja/values/failure.ts";
import { str } from "../../syntax/jinja/values/print.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { ABSENT, Dict, type Value } from "../../syntax/jinja/values/value.ts";

const INTEGER = /^-?\d+$/;
const WORDS = new Map(Object.entries({ true: true, True: true, false: false, False: false, null: null }));

export function pathOf(key: Given, delimiter: Given = ":"): readonly Value[] {
  return Array.isArray(key) ? allItemsOf(key) : str(key).split(asExactText(delimiter));
}

/** Salt's lookup of a path such as `a:b:0`. It gives `undefined` for a sure miss. */
export function traverse(data: Value, path: readonly Value[]): Given {
  let value: Given = data;
  for (const key of path) {
    if (value === undefined) break;
    value = step(value, key);
  }
  return value;
}

function step(data: Value, key: Value): Given {
  if (data instanceof Unknown) return data.child(sketch(key), ABSENT);
  const scalar = typeof key !== "string" ? key : INTEGER.test(key) ? Number(key) : WORDS.get(key);
  if (data instanceof Dict) {
    const retried =
      scalar !== undefined && scalar !== key && data.get(key) === undefined ? data.get(scalar) : undefined;
    return retried !== undefined ? retried : lookUp(data, key, ABSENT);
  }
  if (!Array.isArray(known(data))) return undefined;
  if (typeof key === "string" && hasUnknown(key)) notKnown();
  const wanted = typeof scalar === "number" ? scalar : key;
  for (const item of data as Value[]) {
    if (item instanceof Unknown && typeof wanted !== "number") return item.child(sketch(key), ABSENT);
    if (item instanceof Dict && item.get(wanted) !== undefined) return item.get(wanted);
  }
  return typeof wanted === "number" ? at(data, wanted) : undefined;
}

/** What a lookup gives: `found`, or the caller's `fallback`, or with none the function's own. */
export function foundOr(found: Given, fallback: Given, implicit: Value, guesser: Guesser): Value {
  if (found === undefined) return fallback === undefined ? implicit : fallback;
  if (!(found instanceof Unknown) || found.traits.whenAbsent !== ABSENT) return found;
  if (fallback !== undefined) return orDefault(found, fallback, guesser);
  return new Unknown(found.id, { ...found.traits, whenAbsent: implicit });
}

/**
 * Salt's deep merge of `source` into `target`, which it changes and returns.
 * Where the source is unknown the target keeps its keys, at every depth, and those that it lacks become unknown.
 */
export function mergeInto(target: Given, source: Given, mergesLists: boolean, guesser: Guesser): Value {
  if (target instanceof Unknown)
    return source instanceof Unknown ? notKnown() : mergeInto(deepCopy(asDict(source)), target, mergesLists, guesser);
  const dict = asDict(target);
  if (source instanceof Unknown) {
    guesser.guessed = true;
    dict.open(source);
    return dict;
  }
  const newer = asDict(source);
  if (newer.rest) mergeInto(dict, newer.rest, mergesLists, guesser);
  for (const [key, value] of newer.entries()) {
    spend(1);
    const old = key instanceof Unknown ? undefined : dict.get(key);
    if (old instanceof Dict && (value instanceof Dict || value instanceof Unknown))
      mergeInto(old, value, mergesLists, guesser);
    else dict.set(key, mergesLists && Array.isArray(old) && Array.isArray(value) ? mergedLists(old, value) : value);
  }
  return dict;
}

/** The older list, and those items of the newer that it lacks. */
export function mergedLists(older: Value[], newer: readonly Value[]): Value[] {
  const seen = distinct(older);
  return [...deepCopy(older), ...distinct([...seen, ...newer]).slice(seen.length)];
}
