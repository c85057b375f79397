import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import type { Host } from "./hosts.ts";

/** A value that only a real run knows. Those with the same id are the same value. */
export class Unknown {
  constructor(
    readonly id: string,
    /** Set where the value follows from the kind of host. */
    readonly onHost?: (host: Host) => Value,
  ) {}
}

/** A data type, a resource type, or with a title a reference to one resource. */
export class Type {
  constructor(
    /** In small letters. */
    readonly name: string,
    readonly title?: string,
  ) {}
}

export class Pattern {
  constructor(readonly source: string) {}
}

/** Stands for the resources that a collector finds, which are known only once all are declared. */
export class Collection {
  readonly members = new Set<Type>();
}

export type Hash = ReadonlyMap<string, Value>;
export type Value =
  string | number | boolean | undefined | readonly Value[] | Hash | Unknown | Type | Pattern | Collection;

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isHash(value: Value): value is Hash {
  return value instanceof Map;
}

export function isUncertain(value: Value): boolean {
  return value instanceof Unknown || (typeof value === "string" && hasUnknown(value));
}

/** The items of nested lists, or a lone value as a list of one, without `undef`. */
export function flatten(value: Value): Value[] {
  return isList(value) ? value.flatMap(flatten) : value === undefined ? [] : [value];
}

/** The value as a string interpolates it. */
export function textOf(value: Value): string {
  return typeof value === "object" ? UNKNOWN : String(value ?? "");
}

/**
 * Tells values apart, so that the same question about them gets the same answer.
 * Past the first `length` characters, it may leave parts out.
 */
export function identify(value: Value, length = Number.POSITIVE_INFINITY): string {
  if (value instanceof Unknown) return `?${value.id}`;
  if (value instanceof Type) return `${value.name}[${value.title}]`;
  if (value instanceof Pattern) return `/${value.source}/`;
  if (isHash(value)) return `{${identify([...value], length)}}`;
  if (!isList(value)) return String(JSON.stringify(typeof value === "string" ? value.slice(0, length) : value));
  let text = "";
  for (const item of value) if (text.length < length) text += `${text && ","}${identify(item, length - text.length)}`;
  return `[${text}]`;
}

const MAX_ID = 200;

/** What an operation gives when Belay can't work it out. */
export function unknownResult(operation: string, ...operands: Value[]): Unknown {
  return new Unknown(`${operation}${identify(operands, MAX_ID).slice(0, MAX_ID)}`);
}

const MAX_WEIGHT = 200_000;
const weights = new WeakMap<object, number>();

/** A few lines can double a value again and again. One that has grown too large or deep counts as unknown. */
export function bounded(value: Value): Value {
  return weightOf(value) > MAX_WEIGHT ? new Unknown("large") : value;
}

function weightOf(value: Value): number {
  if (typeof value === "string") return 1 + value.length;
  if (!isList(value) && !isHash(value)) return 1;
  let weight = weights.get(value);
  if (weight !== undefined) return weight;
  weight = 1;
  for (const item of value.values()) weight += weightOf(item);
  weight *= 1.1;
  // Weighing a small value again is quicker than keeping its weight.
  if (weight > 200) weights.set(value, weight);
  return weight;
}
