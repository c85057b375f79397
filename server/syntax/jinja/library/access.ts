import { hasUnknown } from "../../../base/text/unknown.ts";
import { allItemsOf, asInteger, type Given, itemsOf, known } from "../values/coerce.ts";
import { mayEqual } from "../values/compare.ts";
import { sketch } from "../values/derive.ts";
import { notKnown, raise } from "../values/failure.ts";
import { More, Unknown } from "../values/unknown.ts";
import { ABSENT, Dict, Instance, Sequence, typeName, Undefined, type Value } from "../values/value.ts";
import { methodOf } from "./methods.ts";

/** `object.name`: a method comes before a key. */
export function attributeOf(object: Value, name: string): Value {
  return methodOf(object, name) ?? itemOf(object, name);
}

/** `object[key]`: a key comes before a method. */
export function itemOf(object: Value, key: Value): Value {
  if (object instanceof Unknown) return object.child(sketch(key), ABSENT);
  if (object instanceof Undefined) raise(object.reason);
  const isPartial = typeof key === "string" && hasUnknown(key);
  let found: Given;
  if (object instanceof Dict) found = isHashable(key) ? lookUp(object, key, ABSENT) : undefined;
  else if (isPartial || key instanceof Unknown) notKnown();
  else if (object instanceof Instance) found = typeof key === "string" ? object.attribute(key) : undefined;
  else if (isIndexed(object) && (typeof key === "number" || typeof key === "boolean")) found = at(object, Number(key));
  else if (object instanceof Sequence && typeof key === "string")
    found = object.items[object.fields?.indexOf(key) ?? -1];
  if (found !== undefined) return found;
  if (typeof key !== "string") return new Undefined(`${typeName(object)} object has no element ${sketch(key)}`);
  return methodOf(object, key) ?? new Undefined(`'${typeName(object)} object' has no attribute '${key}'`);
}

/** A dict's value for a key; an unknown where it may have one; `undefined` where it surely has none. */
export function lookUp(dict: Dict, key: Value, whenAbsent: Value): Given {
  const isPartial = typeof key === "string" && hasUnknown(key);
  const value = isPartial || key instanceof Unknown ? undefined : dict.get(key);
  if (value !== undefined) return value;
  if (dict.rest) return dict.rest.child(sketch(key), whenAbsent);
  const mayBeKey = (other: Value): boolean =>
    other instanceof Unknown || key instanceof Unknown || (typeof other === "string" && mayEqual(other, sketch(key)));
  const isUnsure = isPartial || key instanceof Unknown || dict.hasUnknownKey;
  return isUnsure && dict.keys().some(mayBeKey) ? new Unknown(sketch(dict)).child(sketch(key), whenAbsent) : undefined;
}

function isHashable(key: Value): boolean {
  return !Array.isArray(key) && !(key instanceof Dict);
}

function isIndexed(value: Value): boolean {
  const type = typeName(value);
  return type === "list" || type === "str" || type === "tuple" || type === "range";
}

/** Counts from the end if negative. It gives up where an unknown stretch lies on the way. */
export function at(sequence: Given, index: number): Given {
  const items = itemsOf(sequence);
  const step = index < 0 ? -1 : 1;
  for (let passed = index < 0 ? -1 : 0; passed !== index + step && passed * step <= items.length; passed += step)
    if (items.at(passed) instanceof More) notKnown();
  return items.at(index);
}

export function sliceOf(object: Value, from: Value, to: Value, by: Value): Value {
  if (!isIndexed(known(object))) raise(`'${typeName(object)}' object can't be sliced`);
  const items = allItemsOf(object);
  const step = by === null ? 1 : asInteger(by) || raise("slice step cannot be zero");
  const [low, high] = step < 0 ? [-1, items.length - 1] : [0, items.length];
  const bound = (index: number): number => Math.max(low, Math.min(high, index < 0 ? index + items.length : index));
  const start = from === null ? (step < 0 ? high : low) : bound(asInteger(from));
  const end = to === null ? (step < 0 ? low : high) : bound(asInteger(to));
  const part: Value[] = [];
  for (let index = start; step < 0 ? index > end : index < end; index += step) part.push(items[index] ?? null);
  if (typeof object === "string") return part.join("");
  return object instanceof Sequence ? new Sequence(object.type, part) : part;
}
