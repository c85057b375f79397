import { createHash } from "node:crypto";
import { attributeOf } from "../../syntax/jinja/library/access.ts";
import { awareBuiltin, type Builtin, builtin, Callable, type Library } from "../../syntax/jinja/library/builtin.ts";
import { updated } from "../../syntax/jinja/library/collection-methods.ts";
import { safeInHtml, toJson } from "../../syntax/jinja/library/json.ts";
import { operate } from "../../syntax/jinja/library/operators.ts";
import { typeTest } from "../../syntax/jinja/library/tests.ts";
import { floatOf, textFilter } from "../../syntax/jinja/library/value-filters.ts";
import { spend } from "../../syntax/jinja/values/budget.ts";
import {
  allItemsOf,
  asDict,
  asExactText,
  asInteger,
  asNumber,
  asText,
  type Given,
  given,
  isTrue,
  itemsOf,
  known,
} from "../../syntax/jinja/values/coerce.ts";
import { compare, distinct, includes, sorted } from "../../syntax/jinja/values/compare.ts";
import { raise } from "../../syntax/jinja/values/failure.ts";
import { joined, str } from "../../syntax/jinja/values/print.ts";
import {
  Dict,
  Float,
  Instance,
  NO_KEYWORDS,
  Sequence,
  tuple,
  typeName,
  type Value,
} from "../../syntax/jinja/values/value.ts";
import { foundOr, pathOf, traverse } from "./data.ts";
import { doubleQuoted, singleQuoted, toYaml } from "./dump.ts";
import type { SaltEnvironment } from "./environment.ts";
import { loadYaml } from "./load.ts";
import { search, substitute } from "./regex.ts";

const REGEX_PARAMETERS = "txt rgx ignorecase multiline";
const isCollection = (value: Value): boolean =>
  Array.isArray(value) || value instanceof Dict || value instanceof Sequence;
const loaded = (value: Given): string => (value instanceof Instance ? value.print() : asText(value));
const load = builtin("value", ([value], { runtime }) =>
  loadYaml(loaded(value), (runtime.environment as SaltEnvironment).exhaustive),
);

function digest(algorithm: string): Builtin {
  return builtin("instr", ([text]) => createHash(algorithm).update(asExactText(text)).digest("hex"));
}

/** With no group in the pattern, 3006 gives an empty tuple and 3008 the whole match. */
function matcher(anchored: boolean, givesWholeMatch: boolean): Builtin {
  return builtin(REGEX_PARAMETERS, (args) => {
    const match = search(args, anchored);
    if (!match) return null;
    return tuple(...(match.length === 1 && givesWholeMatch ? match : match.slice(1)).map((group) => group ?? null));
  });
}

function extreme(sign: number): Builtin {
  return builtin("obj", ([value]) => {
    const [first = raise("the sequence is empty"), ...others] = allItemsOf(value);
    return others.reduce((best, item) => (compare(item, best) * sign > 0 ? item : best), first);
  });
}

/** Lists keep their order, while strings and tuples become sets. */
function setOperation(pick: (a: Value, b: Value) => readonly Value[]): Builtin {
  return builtin("lst1 lst2", ([a = null, b = a]) => {
    const items = distinct(pick(a, b));
    const isHashable = (value: Value): boolean => typeof value === "string" || typeName(value) === "tuple";
    return isHashable(a) && isHashable(b) ? new Sequence("set", items) : items;
  });
}

const shared = (a: Value, b: Value, wanted: boolean): Value[] =>
  allItemsOf(a).filter((item) => includes(b, item) === wanted);

function flatten(data: Given, levels: number, keepsNulls: boolean): Value[] {
  return itemsOf(data).flatMap((item) => {
    spend(1);
    if (!keepsNulls && (item === null || item === "None" || item === "null")) return [];
    return isCollection(item) && levels >= 1 ? flatten(item, levels - 1, keepsNulls) : [item];
  });
}

/** The filters that change the value at a path, making the mappings on the way. */
function atPath(change: (old: Value, value: Value) => Value): Builtin {
  return builtin("in_dict keys value delimiter ordered_dict", ([root, keys, value, delimiter]) => {
    const path = [...pathOf(asText(keys), delimiter)];
    const last = path.pop() ?? "";
    let dict = asDict(root);
    for (const key of path) {
      if (!(dict.get(key) instanceof Dict)) dict.set(key, new Dict());
      dict = asDict(dict.get(key));
    }
    dict.set(last, change(dict.get(last) ?? null, given(value)));
    return given(root);
  });
}

function joinPaths(parts: readonly Given[]): string {
  return joined(parts.map(str), "/")
    .replace(/\/+/g, "/")
    .replace(/(?<=.)\/$/, "");
}

export const SALT_FILTERS: Library = {
  load_yaml: load,
  load_json: load,
  load_text: builtin("value", ([value]) => (value instanceof Instance ? value.print() : given(value))),
  yaml: builtin("value flow_style", ([value, flow = true]) =>
    toYaml(given(value), flow === null ? null : isTrue(flow)),
  ),
  json: builtin("value sort_keys indent", ([value, sortKeys = true, indent]) =>
    toJson(given(value), { sortKeys: isTrue(sortKeys), asciiOnly: false, indent }),
  ),
  tojson: builtin("val indent sort_keys ensure_ascii", ([value, indent, sortKeys, asciiOnly = true]) =>
    safeInHtml(toJson(given(value), { sortKeys: isTrue(sortKeys), asciiOnly: isTrue(asciiOnly), indent })),
  ),
  yaml_dquote: textFilter("", doubleQuoted),
  yaml_squote: textFilter("", singleQuoted),
  yaml_encode: builtin("data", ([value = null]) => {
    if (isCollection(value)) raise("yaml_encode() only works with scalars");
    return typeof value === "string" ? doubleQuoted(value) : toYaml(value, true);
  }),
  dict_to_sls_yaml_params: builtin("value flow_style", ([value, flow]) => {
    const items = asDict(value)
      .entries()
      .map((entry) => new Dict([entry]));
    return toYaml(items, isTrue(flow));
  }),
  quote: builtin("txt", ([value]) => {
    const text = isTrue(value) ? asText(value) : "";
    return /^[\w@%+=:,./\uFDD0-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`;
  }),
  skip: awareBuiltin("data", () => ""),
  sequence: builtin("data", ([value = null]) =>
    ["list", "tuple", "set", "dict"].includes(typeName(value)) ? value : [value],
  ),
  to_bool: builtin("val", ([value = null]) => {
    if (typeof value === "string") return /^(yes|1|true)$/i.test(asExactText(value));
    if (typeof value === "number" || typeof value === "boolean") return Number(value) > 0;
    return (Array.isArray(known(value)) || value instanceof Dict) && isTrue(value);
  }),
  to_num: builtin("text", ([value]) => {
    const number = floatOf(value);
    if (number === undefined) return given(value);
    return typeof value === "string" && /[.e]/i.test(value) ? new Float(number) : Math.trunc(number);
  }),
  is_list: typeTest("list"),
  is_iter: typeTest("list", "tuple", "dict", "set", "range", "generator", "dict_keys", "dict_values", "dict_items"),
  contains_whitespace: builtin("text", ([text]) => /\s/.test(asExactText(text))),
  regex_search: matcher(false, true),
  regex_match: matcher(true, true),
  regex_replace: builtin("txt rgx val ignorecase multiline", substitute),
  regex_escape: builtin("value", ([text]) => asText(text).replace(/[()[\]{}?*+\-|^$\\.&~#\s]/g, "\\$&")),
  min: extreme(-1),
  max: extreme(1),
  avg: builtin("lst", ([value]) => {
    if (!Array.isArray(value)) return new Float(asNumber(value));
    return operate(
      "/",
      allItemsOf(value).reduce((sum, item) => operate("+", sum, item), 0),
      value.length,
    );
  }),
  unique: setOperation(itemsOf),
  union: setOperation((a, b) => [...itemsOf(a), ...itemsOf(b)]),
  intersect: setOperation((a, b) => shared(a, b, true)),
  difference: setOperation((a, b) => shared(a, b, false)),
  symmetric_difference: setOperation((a, b) => [...shared(a, b, false), ...shared(b, a, false)]),
  sorted_ignorecase: builtin("to_sort", ([value]) => sorted(allItemsOf(value), (item) => asText(item).toLowerCase())),
  exactly_one_true: builtin("iterable", ([value]) => allItemsOf(value).filter(isTrue).length === 1),
  exactly_n_true: builtin(
    "iterable amount",
    ([value, count = 1]) => allItemsOf(value).filter(isTrue).length === asInteger(count),
  ),
  substring_in_list: builtin("string_to_search list_to_search", ([part = null, list]) =>
    allItemsOf(list).some((item) => includes(item, part)),
  ),
  flatten: builtin("data levels preserve_nulls", ([data, levels = null, keepsNulls]) =>
    flatten(data, levels === null ? Number.POSITIVE_INFINITY : asInteger(levels), isTrue(keepsNulls)),
  ),
  traverse: awareBuiltin("data key default delimiter", ([data, key, fallback, delimiter], { runtime }) =>
    foundOr(traverse(given(data), pathOf(key, delimiter)), fallback, null, runtime.guesser),
  ),
  set_dict_key_value: atPath((_, value) => value),
  update_dict_key_value: atPath((old, value) => updated(asDict(old ?? new Dict()), value, NO_KEYWORDS)),
  append_dict_key_value: atPath((old, value) => operate("+", old ?? [], [value])),
  extend_dict_key_value: atPath((old, value) => operate("+", old ?? [], [...itemsOf(value)])),
  method_call: builtin("obj f_name * **", ([object = null, name, ...args], { keywords, runtime }) => {
    const method = attributeOf(object, asExactText(name));
    return method instanceof Callable ? method.call(args.map(given), keywords, runtime) : null;
  }),
  path_join: builtin("*", joinPaths),
  base64_encode: builtin("instr", ([text]) => Buffer.from(asExactText(text)).toString("base64")),
  base64_decode: builtin("instr", ([text]) => Buffer.from(asExactText(text), "base64").toString()),
  md5: digest("md5"),
  sha1: digest("sha1"),
  sha256: digest("sha256"),
  sha512: digest("sha512"),
};

export const SALT_3006_FILTERS: Library = {
  ...SALT_FILTERS,
  regex_search: matcher(false, false),
  regex_match: matcher(true, false),
};

export const SALT_TESTS: Library = {
  list: typeTest("list"),
  match: builtin(REGEX_PARAMETERS, (args) => search(args, true) !== null),
};
