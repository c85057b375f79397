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
  else if (value instanceof Dict) copy = value.lazyCopy() ?? value.copy(copyOf);
  else if (value instanceof Sequence) copy = value.copy(copyOf);
  spend(Array.isArray(value) ? value.length / 4 : 1);
  copies.set(value, copy);
  return copy as T;
}

/**
 * Readies values that will never change again for being copied often. It does not look into `foreign`.
 * It refuses if they hold anything but data.
 */
export function freeze(roots: readonly Value[], foreign?: Dict): boolean {
  const holders = new Map<Value, number>(foreign ? [[foreign, 1]] : []);
  const partsOf = (value: Value): readonly Value[] => {
    if (value instanceof Dict)
      return value.unreadOriginal || value === foreign ? [] : value.entries().map(([, item]) => item);
    return Array.isArray(value) ? value : value instanceof Sequence ? value.items : [];
  };
  const isCollection = (value: Value): boolean =>
    Array.isArray(value) || value instanceof Dict || value instanceof Sequence;
  const count = (value: Value): boolean => {
    if (!isCollection(value)) return !(value instanceof Instance);
    const earlier = holders.get(value) ?? 0;
    holders.set(value, earlier + 1);
    return earlier > 0 || partsOf(value).every(count);
  };
  const marked = new Set<Value>();
  /** Marks the trees in a value, and says whether it is one that has a single holder. */
  const mark = (value: Value): boolean => {
    if (!isCollection(value)) return true;
    if (value === foreign || marked.has(value)) return false;
    marked.add(value);
    const isTree = partsOf(value).map(mark).every(Boolean);
    if (value instanceof Dict) value.isFrozenTree = isTree;
    return isTree && holders.get(value) === 1;
  };
  if (!roots.every(count)) return false;
  for (const root of roots) mark(root);
  return true;
}
