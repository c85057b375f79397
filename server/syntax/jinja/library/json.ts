import { UNKNOWN } from "../../../base/text/unknown.ts";
import { spend } from "../values/budget.ts";
import { asInteger, type Given, known } from "../values/coerce.ts";
import { sorted } from "../values/compare.ts";
import { isOptional } from "../values/derive.ts";
import { raise } from "../values/failure.ts";
import { floatText, joined } from "../values/print.ts";
import { Unknown } from "../values/unknown.ts";
import { Dict, Float, Sequence, typeName, type Value } from "../values/value.ts";
import { pad } from "./text.ts";

export interface JsonStyle {
  readonly sortKeys: boolean;
  readonly asciiOnly: boolean;
  readonly indent: Given;
}

/** Python's `json.dumps`. */
export function toJson(root: Value, { sortKeys, asciiOnly, indent = null }: JsonStyle): string {
  const step = indent === null ? undefined : typeof indent === "string" ? indent : pad("", asInteger(indent), "<");
  const quote = (text: string): string =>
    asciiOnly ? JSON.stringify(text).replace(/[^ -~\uFDD0]/g, unitEscape) : JSON.stringify(text);
  const print = (value: Value, margin: string): string => {
    spend(1);
    if (value instanceof Unknown) return UNKNOWN;
    if (typeof value === "string") return quote(value);
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof Float) return Number.isFinite(value.value) ? floatText(value.value) : String(value.value);
    const inner = margin + (step ?? "");
    const wrap = (open: string, parts: string[], close: string): string =>
      step === undefined || parts.length === 0
        ? open + joined(parts) + close
        : `${open}\n${inner}${joined(parts, `,\n${inner}`)}\n${margin}${close}`;
    if (value instanceof Dict) {
      const keyText = (key: Value): string => quote(typeof key === "string" ? key : print(key, ""));
      const entries = sortKeys ? sortedEntries(value) : value.entries();
      return wrap(
        "{",
        entries.map(([key, item]) => `${keyText(key)}: ${print(item, inner)}`),
        "}",
      );
    }
    return wrap(
      "[",
      serialItems(value).map((item) => print(item, inner)),
      "]",
    );
  };
  return print(root, "");
}

/** A dict's entries by key, or as they are if a key is unknown. */
export function sortedEntries(dict: Dict): [Value, Value][] {
  return dict.hasUnknownKey ? dict.entries() : sorted(dict.entries(), ([key]) => key);
}

/** The items of a list or a tuple, which are all the sequences that JSON and YAML take. */
export function serialItems(value: Value): Value[] {
  const items = Array.isArray(value)
    ? value
    : value instanceof Sequence && value.type === "tuple"
      ? value.items
      : undefined;
  return items?.filter((item) => !isOptional(item)) ?? raise(`a '${typeName(known(value))}' can't be serialized`);
}

export function safeInHtml(json: string): string {
  return json.replace(/[<>&']/g, unitEscape);
}

function unitEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}
