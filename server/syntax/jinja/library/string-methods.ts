import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { allItemsOf, asExactText, asInteger, asText, type Given, given, isTrue } from "../values/coerce.ts";
import { notKnown, raise } from "../values/failure.ts";
import { joined } from "../values/print.ts";
import { Unknown } from "../values/unknown.ts";
import { Sequence, tuple, type Value } from "../values/value.ts";
import { sliceOf } from "./access.ts";
import { type Builtin, builtin, type Library } from "./builtin.ts";
import { braceFormat } from "./format.ts";
import { capitalize, center, pad, replace, reversed, split, splitLines, strip, withUnknownStretches } from "./text.ts";

/** A method that does the same to a string's known parts whatever the unknown ones hold. */
function method(parameters: string, run: (text: string, args: readonly Given[]) => Value): Builtin {
  return builtin(`self ${parameters}`, ([self, ...args]) => run(asText(self), args));
}

function exactMethod(parameters: string, run: (text: string, args: readonly Given[]) => Value): Builtin {
  return builtin(`self ${parameters}`, ([self, ...args]) => run(asExactText(self), args));
}

const matches = (pattern: RegExp): Builtin => exactMethod("", (text) => pattern.test(text));

function finder(fromRight: boolean, mustFind: boolean): Builtin {
  return exactMethod("sub start end", (text, [sub, start = null, end = null]) => {
    const skipped = start === null ? "" : asText(sliceOf(text, 0, start, null));
    const part = asText(sliceOf(text, start, end, null));
    const index = fromRight ? part.lastIndexOf(asExactText(sub)) : part.indexOf(asExactText(sub));
    if (index >= 0) return [...(skipped + part.slice(0, index))].length;
    return mustFind ? raise("substring not found") : -1;
  });
}

function affixTest(turn: (text: string) => string): Builtin {
  return method("affix start end", (whole, [affix, start = null, end = null]) => {
    const text = turn(start === null && end === null ? whole : asText(sliceOf(whole, start, end, null)));
    const affixes = (affix instanceof Sequence ? affix.items : [affix]).map((item) => turn(asExactText(item)));
    if (affixes.some((item) => text.startsWith(item))) return true;
    const head = text.slice(0, text.indexOf(UNKNOWN));
    return hasUnknown(text) && affixes.some((item) => item.startsWith(head)) && notKnown();
  });
}

function partition(fromRight: boolean): Builtin {
  return exactMethod("sep", (text, [separator]) => {
    const by = asExactText(separator) || raise("empty separator");
    const index = fromRight ? text.lastIndexOf(by) : text.indexOf(by);
    if (index < 0) return fromRight ? tuple("", "", text) : tuple(text, "", "");
    return tuple(text.slice(0, index), by, text.slice(index + by.length));
  });
}

const titleCase = (text: string): string => text.replace(/[\p{Lu}\p{Ll}]+/gu, capitalize);
const swapCase = (letter: string): string =>
  letter === letter.toUpperCase() ? letter.toLowerCase() : letter.toUpperCase();

export const STRING_METHODS: Library = {
  lower: method("", (text) => text.toLowerCase()),
  casefold: method("", (text) => text.toLowerCase()),
  upper: method("", (text) => text.toUpperCase()),
  capitalize: method("", capitalize),
  title: method("", titleCase),
  swapcase: method("", (text) => text.replace(/\p{L}/gu, swapCase)),
  strip: method("chars", (text, [characters]) => strip(text, characters, "both")),
  lstrip: method("chars", (text, [characters]) => strip(text, characters, "left")),
  rstrip: method("chars", (text, [characters]) => strip(text, characters, "right")),
  replace: method("old new count", (text, [old, by, count]) =>
    replace(text, asExactText(old), by instanceof Unknown ? UNKNOWN : asText(by), count),
  ),
  split: method("sep maxsplit", (text, [separator, count]) => split(text, separator, count, false)),
  rsplit: method("sep maxsplit", (text, [separator, count]) => split(text, separator, count, true)),
  splitlines: method("keepends", (text, [keepEnds]) => withUnknownStretches(splitLines(text, isTrue(keepEnds)))),
  join: method("iterable", (text, [items]) =>
    joined(
      allItemsOf(items).map((item) => (item instanceof Unknown ? UNKNOWN : asText(item))),
      text,
    ),
  ),
  format: builtin("self * **", ([self, ...args], { keywords }) => braceFormat(asText(self), args.map(given), keywords)),
  startswith: affixTest((text) => text),
  endswith: affixTest(reversed),
  removeprefix: exactMethod("prefix", (text, [prefix]) =>
    text.startsWith(asExactText(prefix)) ? text.slice(asText(prefix).length) : text,
  ),
  removesuffix: exactMethod("suffix", (text, [suffix]) =>
    text.endsWith(asExactText(suffix)) ? text.slice(0, text.length - asText(suffix).length) : text,
  ),
  find: finder(false, false),
  rfind: finder(true, false),
  index: finder(false, true),
  rindex: finder(true, true),
  count: exactMethod("sub", (text, [sub]) =>
    sub === "" ? [...text].length + 1 : text.split(asExactText(sub)).length - 1,
  ),
  partition: partition(false),
  rpartition: partition(true),
  ljust: method("width fillchar", (text, [width, fill = " "]) => pad(text, asInteger(width), "<", asText(fill))),
  rjust: method("width fillchar", (text, [width, fill = " "]) => pad(text, asInteger(width), ">", asText(fill))),
  center: exactMethod("width fillchar", (text, [width, fill]) => center(text, asInteger(width), fill)),
  zfill: exactMethod("width", (text, [width]) => {
    const sign = /^[-+]?/.exec(text)?.[0] ?? "";
    return sign + pad(text.slice(sign.length), asInteger(width) - sign.length, ">", "0");
  }),
  isdigit: matches(/^\p{Nd}+$/u),
  isdecimal: matches(/^\p{Nd}+$/u),
  isnumeric: matches(/^\p{N}+$/u),
  isalpha: matches(/^\p{L}+$/u),
  isalnum: matches(/^[\p{L}\p{N}]+$/u),
  isspace: matches(/^\s+$/),
  isascii: matches(/^\p{ASCII}*$/u),
  isidentifier: matches(/^[\p{L}_][\p{L}\p{N}_]*$/u),
  islower: exactMethod("", (text) => text === text.toLowerCase() && text !== text.toUpperCase()),
  isupper: exactMethod("", (text) => text === text.toUpperCase() && text !== text.toLowerCase()),
  istitle: exactMethod("", (text) => text === titleCase(text) && text !== text.toLowerCase()),
  encode: builtin("* **", notKnown),
  expandtabs: builtin("* **", notKnown),
  translate: builtin("* **", notKnown),
  format_map: builtin("* **", notKnown),
};
