import { UNKNOWN } from "../../../base/text/unknown.ts";
import { spend, spendOnText, stepsTaken } from "./budget.ts";
import { type Given, given } from "./coerce.ts";
import { isOptional } from "./derive.ts";
import { raise } from "./failure.ts";
import { Unknown } from "./unknown.ts";
import { Dict, Float, Instance, Sequence, Undefined, type Value } from "./value.ts";

/** Python's `str`. */
export function str(value: Given): string {
  if (typeof value === "string") return value;
  if (value instanceof Undefined) return value.quiet ? "" : raise(value.reason);
  return value instanceof Instance ? value.print() : repr(given(value));
}

/** Python's `repr`. */
export function repr(value: Value): string {
  spend(1);
  if (typeof value === "string") return quoted(value);
  if (typeof value === "number") return String(value);
  if (typeof value === "boolean") return value ? "True" : "False";
  if (value === null) return "None";
  if (value instanceof Unknown || value instanceof Instance) return UNKNOWN;
  if (value instanceof Float) return floatText(value.value);
  if (value instanceof Undefined) return "Undefined";
  if (value instanceof Dict) return reprOfDict(value);
  const items = (Array.isArray(value) ? value : value.items).filter((item) => !isOptional(item));
  const inside = joined(items.map(repr));
  if (!(value instanceof Sequence)) return `[${inside}]`;
  if (value.type === "tuple") return `(${inside}${items.length === 1 ? "," : ""})`;
  // The order of a set's items differs from one Python process to the next.
  if (value.type === "set") return items.length > 1 ? UNKNOWN : inside ? `{${inside}}` : "set()";
  return value.type === "generator" ? UNKNOWN : (value.shown ?? `${value.type}([${inside}])`);
}

function reprOfDict(dict: Dict): string {
  const original = dict.unreadOriginal;
  const earlier = original?.printed;
  if (earlier) {
    spend(earlier.steps);
    return earlier.text;
  }
  const before = stepsTaken();
  const text = `{${joined((original ?? dict).entries().map(([key, item]) => `${repr(key)}: ${repr(item)}`))}}`;
  if (original) original.printed = { text, steps: stepsTaken() - before };
  return text;
}

/** Joins texts, unless the result would be over the budget. */
export function joined(parts: readonly string[], separator = ", "): string {
  spendOnText(parts.reduce((length, part) => length + part.length + separator.length, 0));
  return parts.join(separator);
}

export function floatText(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
  if (value === 0) return Object.is(value, -0) ? "-0.0" : "0.0";
  const size = Math.abs(value);
  if (size >= 1e16 || size < 1e-4) return withTwoDigitExponent(value.toExponential());
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

export function withTwoDigitExponent(text: string): string {
  return text.replace(/e([+-])(\d)$/, "e$10$2");
}

const NEEDS_NO_ESCAPE = /^[ !#-&(-[\]-~]*$/;
const NEEDS_ESCAPE = /[\\'"]|(?![ \uFDD0])[\p{C}\p{Z}]/gu;
const ESCAPES: Readonly<Record<string, string>> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function quoted(text: string): string {
  spendOnText(text.length);
  if (NEEDS_NO_ESCAPE.test(text)) return `'${text}'`;
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const body = text.replace(NEEDS_ESCAPE, (character) => {
    if (character === "'" || character === '"') return character === quote ? `\\${quote}` : character;
    return ESCAPES[character] ?? codeEscape(character);
  });
  return quote + body + quote;
}

/** `\xe9`, `\u20ac` or `\U0001f600`. */
export function codeEscape(character: string): string {
  const hex = (character.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
