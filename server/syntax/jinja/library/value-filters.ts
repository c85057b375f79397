import { hasUnknown } from "../../../base/text/unknown.ts";
import {
  allItemsOf,
  asExactText,
  asInteger,
  asNumber,
  asText,
  exactInteger,
  type Given,
  given,
  isTrue,
  known,
  numberOf,
  truthOf,
} from "../values/coerce.ts";
import { notKnown, raise } from "../values/failure.ts";
import { joined, repr, str } from "../values/print.ts";
import { Unknown } from "../values/unknown.ts";
import { Dict, Float, Sequence, Undefined, type Value } from "../values/value.ts";
import { attributeOf } from "./access.ts";
import { awareBuiltin, type Builtin, builtin, type Library } from "./builtin.ts";
import { orDefault } from "./collection-methods.ts";
import { fixed, percentFormat } from "./format.ts";
import { safeInHtml, toJson } from "./json.ts";
import { capitalize, center, pad, replace, splitLines, strip } from "./text.ts";

const FLOAT = /^\s*[-+]?(?:(?:\d+(?:_\d+)*(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?)\s*$/i;
const HTML_ESCAPES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&#34;",
  "'": "&#39;",
};

/** A filter that prints its subject first. */
export function textFilter(parameters: string, run: (text: string, args: readonly Given[]) => Value): Builtin {
  return builtin(`value ${parameters}`, ([value, ...args]) => run(str(value), args));
}

/** Python's `float`, or `undefined` where it would raise. */
export function floatOf(value: Given): number | undefined {
  if (typeof value !== "string") return numberOf(known(value));
  return FLOAT.test(asExactText(value)) ? Number(value.replaceAll("_", "")) : undefined;
}

function integerOf(value: Given, base: number): number | undefined {
  if (typeof value === "string" && base !== 10) {
    const digits = asExactText(value)
      .trim()
      .toLowerCase()
      .replace({ 2: "0b", 8: "0o", 16: "0x" }[base] ?? "", "");
    if (/^-?\w+$/.test(digits) && [...digits.replace("-", "")].every((digit) => Number.parseInt(digit, 36) < base))
      return exactInteger(Number.parseInt(digits, base));
  }
  const number = floatOf(value);
  return number === undefined ? undefined : exactInteger(Math.trunc(number));
}

const withDefault = awareBuiltin(
  "value default_value boolean",
  ([value = null, fallback = "", alsoFalse], { runtime }) => {
    if (value instanceof Undefined) return fallback;
    const truth = isTrue(alsoFalse) ? truthOf(value) : true;
    if (!(value instanceof Unknown)) return truth === false ? fallback : value;
    const { whenAbsent } = value.traits;
    const applies = whenAbsent instanceof Undefined || (whenAbsent !== undefined && truth !== true);
    return applies ? orDefault(value, fallback, runtime.guesser) : value;
  },
);

const escapeHtml = textFilter("", (text) => text.replace(/[&<>"']/g, (character) => HTML_ESCAPES[character] ?? ""));

function urlQuoted(value: Given): string {
  const text = asExactText(str(value));
  return Buffer.from(text)
    .toString("latin1")
    .replace(/[^\w.~/-]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`);
}

export const VALUE_FILTERS: Library = {
  default: withDefault,
  d: withDefault,
  string: awareBuiltin("value", ([value]) => (value instanceof Unknown ? value : str(value))),
  safe: textFilter("", (text) => text),
  escape: escapeHtml,
  e: escapeHtml,
  forceescape: escapeHtml,
  lower: textFilter("", (text) => text.toLowerCase()),
  upper: textFilter("", (text) => text.toUpperCase()),
  capitalize: textFilter("", capitalize),
  title: textFilter("", (text) => text.replace(/[^-\s({[<]+/g, capitalize)),
  trim: textFilter("chars", (text, [characters]) => strip(text, characters, "both")),
  center: textFilter("width", (text, [width = 80]) => center(asExactText(text), asInteger(width))),
  replace: textFilter("old new count", (text, [old, by, count]) =>
    replace(text, asExactText(str(old)), str(by), count),
  ),
  wordcount: textFilter("", (text) => asExactText(text).match(/[\p{L}\p{N}_]+/gu)?.length ?? 0),
  format: builtin("value * **", ([value, ...args], { keywords }) =>
    percentFormat(str(value), keywords.size > 0 ? new Dict(keywords) : new Sequence("tuple", args.map(given))),
  ),
  indent: builtin("s width first blank", ([value, width = 4, first, blank]) => {
    const margin = typeof width === "string" ? width : pad("", asInteger(width), "<");
    const indents = (line: string, index: number): boolean =>
      index === 0 ? isTrue(first) : line !== "" || isTrue(blank);
    return joined(
      splitLines(`${asText(value)}\n`).map((line, index) => (indents(line, index) ? margin + line : line)),
      "\n",
    );
  }),
  truncate: builtin("s length killwords end leeway", ([value, length = 255, killWords, end = "...", leeway]) => {
    const characters = [...asExactText(value)];
    const room = asInteger(length) - asText(end).length;
    if (room < 0) raise("truncate needs a length that holds its end");
    if (characters.length <= asInteger(length) + asInteger(leeway ?? 5)) return given(value);
    const kept = characters.slice(0, room).join("");
    return (isTrue(killWords) || !kept.includes(" ") ? kept : kept.slice(0, kept.lastIndexOf(" "))) + asText(end);
  }),
  urlencode: builtin("value", ([value]) => {
    if (!(value instanceof Dict || Array.isArray(value))) return urlQuoted(value);
    const part = (item: Value): string => urlQuoted(item).replaceAll("/", "%2F").replaceAll("%20", "+");
    const pairs = value instanceof Dict ? value.entries() : allItemsOf(value);
    return joined(
      pairs.map((pair) => allItemsOf(pair).map(part).join("=")),
      "&",
    );
  }),
  tojson: builtin("value indent", ([value, indent]) =>
    safeInHtml(toJson(given(value), { sortKeys: true, asciiOnly: true, indent })),
  ),
  pprint: builtin("value", ([value = null]) => {
    const text = repr(value);
    return text.length > 80 || text.includes("{") || hasUnknown(text) ? notKnown() : text;
  }),
  attr: builtin("obj name", ([object = null, name]) => {
    const value = attributeOf(object, asExactText(name));
    const isKey = object instanceof Dict && object.get(asText(name)) === value;
    return isKey ? new Undefined(`'dict object' has no attribute '${name}'`) : value;
  }),
  int: builtin(
    "value default base",
    ([value, fallback = 0, base = 10]) => integerOf(value, asInteger(base)) ?? fallback,
  ),
  float: builtin("value default", ([value, fallback = new Float(0)]) => {
    const number = floatOf(value);
    return number === undefined ? fallback : new Float(number);
  }),
  abs: builtin("x", ([value]) =>
    value instanceof Float ? new Float(Math.abs(value.value)) : Math.abs(asInteger(value)),
  ),
  round: builtin("value precision method", ([value, precision = 0, method = "common"]) => {
    const number = asNumber(value);
    const places = asInteger(precision);
    if (method === "ceil" || method === "floor")
      return new Float((Math[method](number * 10 ** places) + 0) / 10 ** places);
    if (asExactText(method) !== "common") raise("method must be common, ceil or floor");
    if (places > 50) notKnown();
    const rounded =
      places < 0 ? Number(fixed(number / 10 ** -places, 0)) * 10 ** -places : Number(fixed(number, places));
    return value instanceof Float ? new Float(rounded) : rounded + 0;
  }),
  filesizeformat: builtin("value binary", ([value, binary]) => {
    const size = floatOf(value) ?? raise("filesizeformat needs a number");
    const base = isTrue(binary) ? 1024 : 1000;
    if (size < base) return size === 1 ? "1 Byte" : `${Math.trunc(size)} Bytes`;
    let power = 1;
    while (power < 8 && size >= base ** (power + 1)) power++;
    const unit = base === 1024 ? `${"KMGTPEZY"[power - 1]}iB` : `${"kMGTPEZY"[power - 1]}B`;
    return `${fixed(size / base ** power, 1)} ${unit}`;
  }),
};
