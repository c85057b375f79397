import { spend } from "./budget.ts";
import { Unknown } from "./unknown.ts";
import { Dict, Float, Instance, Sequence, type Value } from "./value.ts";

/** A template's value for plain JavaScript data. Values that are a template's already are kept. */
export function fromPlain(data: unknown): Value {
  if (typeof data === "number") return Number.isInteger(data) ? data : new Float(data);
  if (typeof data === "string" || typeof data === "boolean") return data;
  if (typeof data !== "object" || data === null) return null;
  if (Array.isArray(data)) return data.map(fromPlain);
  if ([Unknown, Dict, Float, Sequence, Instance].some((type) => data instanceof type)) return data as Value;
  const entries = data instanceof Map ? [...data] : Object.entries(data);
  return new Dict(entries.map(([key, value]) => [fromPlain(key), fromPlain(value)]));
}

/** Python's `deepcopy`: what was one object in the original is one object in the copy. */
export function deepCopy<T extends Value>(value: T, copies = new Map<Value, Value>()): T {
  if (typeof value !== "object" || value === null) return value;
  const earlier = copies.get(value);
  if (earlier) return earlier as T;
  const copyOf = (item: Value): Value => deepCopy(item, copies);
  let copy: Value = value;
  if (Array.isArray(value)) copy = value.map(copyOf);
  else if (value instanceof Dict) copy = value.copy(copyOf);
  else if (value instanceof Sequence)
    copy = new Sequence(value.type, value.items.map(copyOf), value.shown, value.fields);
  spend(Array.isArray(value) ? value.length / 4 : 1);
  copies.set(value, copy);
  return copy as T;
}
