import { reachable } from "../../../base/collections.ts";
import { MAX_DEPTH, spend } from "./budget.ts";
import { Unknown } from "./unknown.ts";
import { Dict, Float, Instance, LiveDict, Sequence, type Stored, Unread, type Value } from "./value.ts";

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
  else if (value instanceof Dict) copy = value.lazyCopy() ?? value.copy(copyOf, copies);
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

/** The lists and dicts that some values hold, at any depth, less `foreign`. */
export function collectionsIn(roots: readonly Value[], foreign: Dict): Set<Value> {
  const own = (values: readonly Value[]): Value[] => values.filter((value) => isCollection(value) && value !== foreign);
  return reachable(own(roots), (value) => own(partsOf(value)));
}

function isCollection(value: Value): boolean {
  return Array.isArray(value) || value instanceof Dict || value instanceof Sequence;
}

/** A copy that nobody has read holds nothing of its own yet. */
function partsOf(value: Value): readonly Value[] {
  if (value instanceof Dict)
    return value.unreadOriginal || value instanceof LiveDict
      ? []
      : value.stored().map(([, item]) => (item instanceof Unread ? item.source : item));
  return Array.isArray(value) ? value : value instanceof Sequence ? value.items : [];
}

/** Whether no template could tell two values apart. Unlike `==` it takes unknowns by their ids, and never fails. */
export function isSameData(
  a: Stored | undefined,
  b: Stored | undefined,
  depth = 0,
  compared?: Map<Stored, Stored>,
): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (a.constructor !== b.constructor || depth > MAX_DEPTH) return false;
  // Data may hold one part many times over, or hold itself.
  const pairs = compared ?? new Map<Stored, Stored>();
  if (pairs.get(a) === b) return true;
  pairs.set(a, b);
  const same = (one: Stored | undefined, other: Stored | undefined): boolean =>
    isSameData(one, other, depth + 1, pairs);
  if (a instanceof Unknown) return a.id === (b as Unknown).id;
  if (a instanceof Unread) return a.key === (b as Unread).key;
  if (a instanceof Float) return a.value === (b as Float).value;
  if (a instanceof Instance) return same(a.data, (b as Instance).data);
  if (a instanceof Sequence) return same(a.items as Value[], (b as Sequence).items as Value[]);
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, index) => same(item, b[index]));
  if (!(a instanceof Dict && b instanceof Dict) || a instanceof LiveDict) return true;
  if (!same(a.rest, b.rest)) return false;
  return (
    ((a.unreadOriginal ?? a) === (b.unreadOriginal ?? b) && a.hasSameMergeAs(b)) ||
    same(a.stored() as Value, b.stored() as Value)
  );
}
