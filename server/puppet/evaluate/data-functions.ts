import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { compareVersions } from "../../base/versions/version.ts";
import { flatten, type Hash, isHash, isList, isUncertain, textOf, type Value } from "./values.ts";

/** Gives `undefined` where it can't tell the result. The first argument is never wholly unknown. */
type DataFunction = (...args: Value[]) => Value;

const onText =
  (change: (text: string) => Value): DataFunction =>
  (value) =>
    typeof value === "string" ? change(value) : undefined;

const same: DataFunction = (value) => value;

const sizeOf = (value: Value): number | undefined => {
  if (isHash(value)) return value.size;
  return isList(value) || (typeof value === "string" && !hasUnknown(value)) ? value.length : undefined;
};

const onTexts =
  (change: (texts: string[], ...rest: Value[]) => Value): DataFunction =>
  (list, ...rest) =>
    isList(list) && !list.some((it) => typeof it === "object") ? change(list.map(textOf), ...rest) : undefined;
const shellWord = (value: Value): string => textOf(value).replace(/[^\w\-.,:+/@=\uFDD0]/g, "\\$&");

/** The functions of Puppet and its stdlib that only make one value of others. */
export const DATA_FUNCTIONS: Readonly<Record<string, DataFunction>> = {
  sensitive: same,
  unwrap: same,
  string: textOf,
  array: (value, wraps) => (isList(value) ? value : wraps === true ? [value] : undefined),
  downcase: onText((text) => text.toLowerCase()),
  upcase: onText((text) => text.toUpperCase()),
  strip: onText((text) => text.trim()),
  chomp: onText((text) => text.replace(/\n$/, "")),
  str2bool: (value) => (isUncertain(value) ? undefined : /^(1|t|y|true|yes)$/i.test(textOf(value))),
  bool2str: (value, yes = "true", no = "false") => (value ? yes : no),
  size: sizeOf,
  length: sizeOf,
  empty: (value) => (isUncertain(value) ? undefined : value === undefined || sizeOf(value) === 0),
  keys: (value) => (isHash(value) ? [...value.keys()] : undefined),
  values: (value) => (isHash(value) ? [...value.values()] : undefined),
  flatten: (...values) => flatten(values),
  concat: (...values) => values.flatMap((value) => (isList(value) ? value : [value])),
  any2array: (...values) => flatten(values),
  unique: (value) => (isList(value) ? [...new Set(value)] : undefined),
  union: (...lists) => (lists.every(isList) ? [...new Set(lists.flat())] : undefined),
  sort: onTexts((texts) => texts.sort()),
  reverse: (list) => (isList(list) ? list.toReversed() : undefined),
  prefix: onTexts((texts, start) => texts.map((text) => textOf(start) + text)),
  suffix: onTexts((texts, end) => texts.map((text) => text + textOf(end))),
  delete: without,
  delete_undef_values: (value) => (isList(value) ? value.filter((it) => it !== undefined) : value),
  has_key: (hash, key) => (isHash(hash) && !isUncertain(key) ? hash.has(textOf(key)) : undefined),
  pick: (...values) => values.find((value) => value !== undefined && value !== ""),
  merge: (...values) => (values.every(isHash) ? new Map(values.flatMap((hash) => [...hash])) : undefined),
  deep_merge: (...values) => (values.every(isHash) ? values.reduce(deepMerge) : undefined),
  versioncmp(...versions) {
    const [a = "", b = ""] = versions.map(textOf);
    // Puppet orders suffixes, and 1.0 against 1.0.0, in its own way.
    return /^[\d.]+$/.test(a + b) ? (a === b ? 0 : compareVersions(a, b) || undefined) : undefined;
  },
  split: (value, separator) =>
    /^[ ,:;/]$/.test(textOf(separator)) ? textOf(value).split(textOf(separator)) : undefined,
  basename: onText((text) => text.split(/[/\\]/).at(-1)),
  shell_escape: shellWord,
  shell_join: (value) => flatten(value).map(shellWord).join(" "),
  shellquote: (...values) => flatten(values).map(shellWord).join(" "),
  sprintf(format, ...values) {
    const fill = (field: string): string => {
      if (field === "%%") return "%";
      const value = values.shift();
      return /^%[sd]$/.test(field) ? textOf(value) : UNKNOWN;
    };
    return textOf(format).replace(/%[^a-z%]{0,20}[a-z%]/gi, fill);
  },
};

/** A list without some items, or a hash without some keys. */
export function without(whole: Value, unwanted: Value): Value {
  const gone = isHash(unwanted) ? [...unwanted.keys()] : flatten(unwanted);
  if (gone.some(isUncertain)) return undefined;
  if (isHash(whole)) return new Map([...whole].filter(([key]) => !gone.includes(key)));
  return isList(whole) ? whole.filter((item) => !gone.includes(item)) : undefined;
}

function deepMerge(base: Hash, over: Hash): Hash {
  const merged = new Map(base);
  for (const [key, value] of over) {
    const old = base.get(key);
    merged.set(key, isHash(old) && isHash(value) ? deepMerge(old, value) : value);
  }
  return merged;
}
