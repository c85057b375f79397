import { createHash } from "node:crypto";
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
  const items: Value[] = [];
  addItems(value, items);
  return items;
}

function addItems(value: Value, items: Value[]): void {
  if (isList(value)) for (const item of value) addItems(item, items);
  else if (value !== undefined) items.push(value);
}

/** The value as a string interpolates it. */
export function textOf(value: Value): string {
  return typeof value === "object" ? UNKNOWN : String(value ?? "");
}

/** Tells values apart, so that the same question about them gets the same answer. */
export function identify(value: Value): string {
  if (typeof value !== "object") return typeof value === "string" ? `"${value}"` : String(value);
  if (value instanceof Unknown) return `?${value.id}`;
  if (value instanceof Type) return `${value.name}[${value.title}]`;
  if (value instanceof Pattern) return `/${value.source}/`;
  let text = "";
  if (isHash(value)) for (const [key, item] of value) text += `"${key}":${identify(item)},`;
  else if (isList(value)) for (const item of value) text += `${identify(item)},`;
  return isHash(value) ? `{${text}}` : `[${text}]`;
}

/** A longer id is replaced by its digest, or ids that are made of ids could double. */
const SHORT_ID = 200;

/** What an operation gives when Belay can't work it out. */
export function unknownResult(operation: string, ...operands: Value[]): Unknown {
  const id = operation + identify(operands);
  return new Unknown(id.length > SHORT_ID ? createHash("sha1").update(id).digest("hex") : id);
}

/** Whether any part of it is unknown. */
export function holdsUnknown(value: Value): boolean {
  if (isHash(value)) return holdsUnknown([...value]);
  return isList(value) ? value.some(holdsUnknown) : isUncertain(value);
}

/**
 * Whether a function or defined type that is running is entered once more. Known data is followed to its end.
 * Unknown data has none, so with that the arguments must shrink, after the first turn.
 */
export function recursesOn(args: Value, running: readonly Value[]): boolean {
  if (running.length === 0) return true;
  const id = identify(args);
  if (running.some((earlier) => identify(earlier) === id)) return false;
  return running.length === 1 || !holdsUnknown(args) || id.length < identify(running.at(-1)).length;
}
