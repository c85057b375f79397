import { hasUnknown, UNKNOWN } from "../../text/unknown.ts";
import { flatten, isHash, isList, isUncertain, textOf, type Value } from "./values.ts";

/** Gives `undefined` where it can't tell the result. The first argument is never wholly unknown. */
type DataFunction = (...args: Value[]) => Value;

const MAX_JOINED = 1_000_000;

const onText =
  (change: (text: string) => Value): DataFunction =>
  (value) =>
    typeof value === "string" ? change(value) : undefined;

const same: DataFunction = (value) => value;

const sizeOf = (value: Value): number | undefined => {
  if (isHash(value)) return value.size;
  return isList(value) || (typeof value === "string" && !hasUnknown(value)) ? value.length : undefined;
};

const shellWord = (value: Value): string => textOf(value).replace(/[^\w\-.,:+/@=\uFDD0]/g, "\\$&");

/** The functions of Puppet and its stdlib that only make one value of others. */
export const DATA_FUNCTIONS: Readonly<Record<string, DataFunction>> = {
  sensitive: same,
  unwrap: same,
  string: textOf,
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
  delete_undef_values: (value) => (isList(value) ? flatten(value) : value),
  pick: (...values) => values.find((value) => value !== undefined && value !== ""),
  merge: (...values) => (values.every(isHash) ? new Map(values.flatMap((hash) => [...hash])) : undefined),
  join(value, separator) {
    const items = flatten(value).map(textOf);
    return items.length * textOf(separator).length > MAX_JOINED ? undefined : items.join(textOf(separator));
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
