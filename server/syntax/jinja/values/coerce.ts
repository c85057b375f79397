import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { spend } from "./budget.ts";
import { notKnown, raise } from "./failure.ts";
import { More, Unknown } from "./unknown.ts";
import { Dict, Float, Sequence, typeName, Undefined, type Value } from "./value.ts";

/** An argument that may have been left out. Each function here gives up on an unknown, and raises on a wrong type. */
export type Given = Value | undefined;

/** Any value that is there, defined and not wholly unknown. */
export function known(value: Given): Value {
  if (value instanceof Unknown) return notKnown();
  if (value instanceof Undefined && !value.quiet) return raise(value.reason);
  return given(value);
}

export function given(value: Given): Value {
  return value === undefined ? raise("a required argument is missing") : value;
}

function wrongType(value: Given, wanted: string): never {
  // An empty default stands for the unknown data behind it too, which may be of any type.
  if (value instanceof Dict && value.rest && value.size === 0) notKnown();
  return raise(`expected ${wanted}, not '${typeName(known(value))}'`);
}

/** A string, perhaps with unknown parts. */
export function asText(value: Given): string {
  return typeof value === "string" ? value : wrongType(value, "a string");
}

export function asExactText(value: Given): string {
  const text = asText(value);
  return hasUnknown(text) ? notKnown() : text;
}

export function numberOf(value: Given): number | undefined {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  return value instanceof Float ? value.value : undefined;
}

export function asNumber(value: Given): number {
  return numberOf(value) ?? wrongType(value, "a number");
}

export function asInteger(value: Given): number {
  return typeof value === "number" || typeof value === "boolean" ? Number(value) : wrongType(value, "an integer");
}

/** Python's integers have no bound; past 2^53 ours would be wrong, so they are unknown. */
export function exactInteger(value: number): number {
  return Number.isSafeInteger(value) ? value + 0 : notKnown();
}

export function asDict(value: Given): Dict {
  return value instanceof Dict ? value : wrongType(value, "a mapping");
}

/** What a loop over the value meets, with a `More` for any that are not known. */
export function itemsOf(value: Given): readonly Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Sequence) return value.items;
  if (value instanceof Unknown) return [new More(value)];
  if (value instanceof Dict) return value.rest ? [...value.keys(), new More(value.rest, true)] : value.keys();
  if (typeof value === "string") {
    spend(value.length / 4);
    return hasUnknown(value) ? [new More(new Unknown(value))] : [...value];
  }
  return known(value) instanceof Undefined ? [] : raise(`'${typeName(given(value))}' object is not iterable`);
}

/** The items, where their number matters. Each may still be unknown. */
export function allItemsOf(value: Given): readonly Value[] {
  const items = itemsOf(value);
  spend(items.length / 4);
  return items.some((item) => item instanceof More) ? notKnown() : items;
}

export function lengthOf(value: Given): number {
  if (value instanceof Sequence && value.type === "generator") raise("object of type 'generator' has no len()");
  return allItemsOf(value).length;
}

/** Python's truth, or the unknown that it hangs on. */
export function truthOf(value: Value): boolean | Unknown {
  if (typeof value === "string") return value[0] === UNKNOWN && !/[^\uFDD0]/.test(value) ? new Unknown(value) : !!value;
  if (typeof value !== "object" || value === null) return Boolean(value);
  if (value instanceof Unknown) return value;
  if (value instanceof Float) return value.value !== 0;
  if (value instanceof Dict) return value.size > 0 || (value.rest ?? false);
  if (known(value) instanceof Undefined) return false;
  if (!Array.isArray(value) && !(value instanceof Sequence && value.type !== "generator")) return true;
  const items = itemsOf(value);
  return items.some((item) => !(item instanceof More)) || ((items[0] as More | undefined)?.collection ?? false);
}

/** The truth of a value; an argument that was left out is false. */
export function isTrue(value: Given): boolean {
  const truth = truthOf(value ?? false);
  return typeof truth === "boolean" ? truth : notKnown();
}
