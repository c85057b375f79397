import { UNKNOWN } from "../../base/text/unknown.ts";
import { serialItems, sortedEntries } from "../../syntax/jinja/library/json.ts";
import { spend, spendOnText } from "../../syntax/jinja/values/budget.ts";
import { codeEscape, floatText, joined } from "../../syntax/jinja/values/print.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { Dict, Float, type Value } from "../../syntax/jinja/values/value.ts";

/** Text that YAML 1.1 would read as a null, a boolean, a number, a date or a merge key. */
const TYPED = new RegExp(
  `^(?:${[
    "|~|null|Null|NULL|<<|=",
    "yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF",
    "[-+]?(?:0b[01_]+|0[0-7_]*|0x[\\da-fA-F_]+|[1-9][\\d_]*(?::[0-5]?\\d)*)",
    "(?:[-+]?\\d[\\d_]*\\.[\\d_]*|\\.\\d[\\d_]*)(?:[eE][-+]\\d+)?|[-+]?\\d[\\d_]*(?::[0-5]?\\d)+\\.[\\d_]*",
    "[-+]?\\.(?:inf|Inf|INF)|\\.(?:nan|NaN|NAN)|\\d{4}-\\d\\d-\\d\\d|\\d{4}-\\d\\d?-\\d\\d?[Tt ]+\\d\\d?:\\d\\d:\\d\\d.*",
  ].join("|")})$`,
);
const NOT_PLAIN = /^(?:[-?:](?: |$)|[ #,[\]{}&*!|>'"%@`]|---|\.\.\.)|:(?: |$)| #| $/;
const NOT_PLAIN_IN_FLOW = /[,?[\]{}:]/;
const UNPRINTABLE = /[^ -~\xa0-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const ESCAPES: Readonly<Record<string, string>> = {
  "\0": "0",
  "\t": "t",
  "\n": "n",
  "\r": "r",
  "\x1b": "e",
  '"': '"',
  "\\": "\\",
};

/** What Salt's `yaml` filter writes, but with no long line folded. `flow` is `null` for flow style at the leaves only. */
export function toYaml(value: Value, flow: boolean | null): string {
  const isInline = (item: Value): boolean => {
    if (isScalar(item) || flow) return true;
    const children = item instanceof Dict ? item.entries().map(([, child]) => child) : serialItems(item);
    return children.length === 0 || (flow === null && children.every(isScalar));
  };
  const block = (item: Value, margin: string): string => {
    spend(1);
    if (isInline(item)) return inline(item, false);
    const entry = ([key, child]: [Value, Value]): string => {
      const inner = child instanceof Dict ? `${margin}  ` : margin;
      return `${inline(key, false)}:${isInline(child) ? " " : `\n${inner}`}${block(child, inner)}`;
    };
    const lines =
      item instanceof Dict
        ? sortedEntries(item).map(entry)
        : serialItems(item).map((child) => `- ${block(child, `${margin}  `)}`);
    return joined(lines, `\n${margin}`);
  };
  return block(value, "");
}

function isScalar(value: Value): boolean {
  return typeof value !== "object" || value === null || value instanceof Float || value instanceof Unknown;
}

function inline(value: Value, inFlow: boolean): string {
  spend(1);
  if (typeof value === "string") return stringText(value, inFlow);
  if (isScalar(value)) return scalarText(value);
  if (!(value instanceof Dict)) return `[${joined(serialItems(value).map((item) => inline(item, true)))}]`;
  return `{${joined(sortedEntries(value).map(([key, item]) => `${inline(key, true)}: ${inline(item, true)}`))}}`;
}

function scalarText(value: Value): string {
  if (value instanceof Unknown) return UNKNOWN;
  return value instanceof Float ? floatText(value.value).replace(/^(-?\d+)e/, "$1.0e") : String(value);
}

function stringText(text: string, inFlow: boolean): string {
  spendOnText(text.length);
  if (UNPRINTABLE.test(text)) return doubleQuoted(text);
  return TYPED.test(text) || NOT_PLAIN.test(text) || (inFlow && NOT_PLAIN_IN_FLOW.test(text))
    ? singleQuoted(text)
    : text;
}

export function singleQuoted(text: string): string {
  return `'${text.replaceAll("'", "''").replace(/\n+/g, "$&\n")}'`;
}

export function doubleQuoted(text: string): string {
  const escaped = (character: string): string =>
    `\\${
      ESCAPES[character] ??
      codeEscape(character)
        .slice(1)
        .replace(/(?<=.)[a-f]/g, (digit) => digit.toUpperCase())
    }`;
  return `"${text.replace(/["\\]|[^ -~\uFDD0]/gu, escaped)}"`;
}
