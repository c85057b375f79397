import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { spend, spendOnText } from "./budget.ts";
import { allItemsOf, asText, itemsOf, known, numberOf } from "./coerce.ts";
import { NOT_KNOWN, notKnown, raise } from "./failure.ts";
import { Dict, Instance, Sequence, typeName, Undefined, type Value } from "./value.ts";

/** Python's `==`. Like the rest of this file, it gives up unless what is known decides. */
export function equals(left: Value, right: Value): boolean {
  spend(0.25);
  if (typeof left === "string" && typeof right === "string") return textEquals(left, right);
  const a = known(left);
  const b = known(right);
  if (a === b) return true;
  const number = numberOf(a);
  if (number !== undefined) return number === numberOf(b);
  if (a instanceof Undefined) return b instanceof Undefined;
  if (a instanceof Dict && b instanceof Dict) {
    if (a.rest || b.rest || a.hasUnknownKey || b.hasUnknownKey) notKnown();
    const sameIn = ([key, value]: [Value, Value]): boolean => {
      const other = b.get(key);
      return other !== undefined && equals(value, other);
    };
    return a.size === b.size && a.entries().every(sameIn);
  }
  if (!areAlike(a, b)) return false;
  const ours = allItemsOf(a);
  const theirs = allItemsOf(b);
  if (ours.length !== theirs.length) return false;
  const isOrdered = Array.isArray(a) || typeName(a) === "tuple" || typeName(a) === "range";
  return ours.every((item, index) => (isOrdered ? equals(item, theirs[index] ?? null) : includes(b, item)));
}

function areAlike(a: Value, b: Value): boolean {
  return Array.isArray(a) ? Array.isArray(b) : a instanceof Sequence && b instanceof Sequence && a.type === b.type;
}

function textEquals(a: string, b: string): boolean {
  spendOnText(Math.min(a.length, b.length));
  if (!hasUnknown(a) && !hasUnknown(b)) return a === b;
  return mayEqual(a, b) ? notKnown() : false;
}

/** Whether two strings could be the same once their unknown parts are filled in. */
export function mayEqual(a: string, b: string): boolean {
  if (!hasUnknown(a)) return hasUnknown(b) ? mayEqual(b, a) : a === b;
  const [head = "", ...middle] = a.split(UNKNOWN);
  const tail = middle.pop() ?? "";
  if (hasUnknown(b)) {
    const otherHead = b.slice(0, b.indexOf(UNKNOWN));
    const otherTail = b.slice(b.lastIndexOf(UNKNOWN) + 1);
    const headsAgree = head.startsWith(otherHead) || otherHead.startsWith(head);
    return headsAgree && (tail.endsWith(otherTail) || otherTail.endsWith(tail));
  }
  let at = head.length;
  for (const part of middle) {
    const found = b.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return b.startsWith(head) && b.endsWith(tail) && at <= b.length - tail.length;
}

/** Negative, zero or positive, as Python's `<` and `>` have it. */
export function compare(left: Value, right: Value): number {
  spend(0.25);
  const a = known(left);
  const b = known(right);
  if (typeof a === "string" && typeof b === "string") return compareText(a, b);
  const x = numberOf(a);
  const y = numberOf(b);
  if (x !== undefined && y !== undefined) return x === y ? 0 : x - y;
  if (!areAlike(a, b) || !(Array.isArray(a) || typeName(a) === "tuple"))
    raise(`'${typeName(a)}' and '${typeName(b)}' can't be compared by size`);
  const ours = itemsOf(a);
  const theirs = itemsOf(b);
  for (const [index, item] of ours.entries()) {
    const other = theirs[index];
    if (other !== undefined && !equals(item, other)) return compare(item, other);
  }
  return allItemsOf(a).length - allItemsOf(b).length;
}

function compareText(a: string, b: string): number {
  let at = 0;
  while (at < a.length && a[at] === b[at] && a[at] !== UNKNOWN) at++;
  spendOnText(at);
  if (a[at] === UNKNOWN || b[at] === UNKNOWN) notKnown();
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

/** Python's `in`. */
export function includes(container: Value, item: Value): boolean {
  if (typeof container === "string") {
    const part = asText(item);
    spendOnText(container.length);
    if (hasUnknown(part))
      return hasUnknown(container) || mayEqual(UNKNOWN + part + UNKNOWN, container) ? notKnown() : false;
    return container.includes(part) || (hasUnknown(container) && notKnown());
  }
  if (container instanceof Dict && !(typeof item === "string" && hasUnknown(item))) {
    if (container.get(item) !== undefined) return true;
    if (!container.rest && !container.hasUnknownKey) return false;
  }
  return container instanceof Instance ? notKnown() : indexIn(itemsOf(container), item, true) >= 0;
}

/** The position of the first item that equals `wanted`, or with `any`, of one that surely does. */
export function indexIn(items: readonly Value[], wanted: Value, any = false): number {
  let isUnsure = false;
  for (let index = 0; index < items.length; index++) {
    try {
      if (equals(items[index] ?? null, wanted)) return index;
    } catch (failure) {
      if (failure !== NOT_KNOWN || !any) throw failure;
      isUnsure = true;
    }
  }
  return isUnsure ? notKnown() : -1;
}

/** Python's `sorted`: stable, also in reverse. */
export function sorted<T>(items: readonly T[], keyOf: (item: T) => Value, reverse = false): T[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  keyed.sort((a, b) => (reverse ? compare(b.key, a.key) : compare(a.key, b.key)));
  return keyed.map(({ item }) => item);
}

/** The items without repeats. One that only may be a repeat stays. */
export function distinct(items: readonly Value[], keyOf: (item: Value) => Value = (item) => item): Value[] {
  const texts = new Set<string>();
  const others: Value[] = [];
  return items.filter((item) => {
    const key = keyOf(item);
    if (typeof key === "string") return hasUnknown(key) || texts.size < texts.add(key).size;
    try {
      return indexIn(others, key, true) < 0 && others.push(key) > 0;
    } catch (failure) {
      if (failure !== NOT_KNOWN) throw failure;
      return true;
    }
  });
}
