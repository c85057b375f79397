import { UNKNOWN } from "../../../base/text/unknown.ts";
import { spendOnText } from "../values/budget.ts";
import { allItemsOf, asDict, asExactText, asInteger, asNumber, type Given, numberOf } from "../values/coerce.ts";
import { notKnown, raise } from "../values/failure.ts";
import { floatText, repr, str, withTwoDigitExponent } from "../values/print.ts";
import { Unknown } from "../values/unknown.ts";
import { Dict, Float, type Keywords, typeName, type Value } from "../values/value.ts";
import { attributeOf, itemOf, lookUp } from "./access.ts";
import { pad } from "./text.ts";

interface Style {
  readonly type: string;
  readonly width: number;
  readonly precision: number | undefined;
  /** `=` puts the fill between the sign and the digits. */
  readonly align: string;
  readonly fill: string;
  readonly sign: string;
  readonly prefixed: boolean;
  readonly grouping?: string;
}

const PERCENT_FIELD = /%(?:\(([^)]*)\))?([-+ #0]*)(\d*)(?:\.(\d*))?([\s\S]?)/g;
const BRACE_FIELD = /\{\{|\}\}|\{([^{}!:]*)(?:!([rsa]))?(?::((?:[^{}]|\{[^{}]*\})*))?\}|[{}]/g;
const BRACE_STYLE = /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([a-zA-Z%])?$/su;
const RADIXES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, n: 10, x: 16, X: 16, o: 8, b: 2 };

/** Python's `text % values`. */
export function percentFormat(text: string, values: Value): string {
  const args = typeName(values) === "tuple" ? allItemsOf(values) : [values];
  let used = 0;
  const field = (
    _: string,
    key: string | undefined,
    flags: string,
    width: string,
    places: Given,
    type: string,
  ): string => {
    if (type === "%") return "%";
    if (values instanceof Unknown) return UNKNOWN;
    if (type === UNKNOWN || type === "*") notKnown();
    const value = key === undefined ? args[used++] : lookUp(asDict(values), key, null);
    if (value === undefined) raise("not enough arguments for format string");
    const isText = type === "s" || type === "r" || type === "a";
    const zeroFilled = flags.includes("0") && !flags.includes("-") && !isText;
    const style: Style = {
      type: isText ? "s" : type || raise("incomplete format"),
      width: Number(width),
      precision: places === undefined ? undefined : Number(places),
      align: flags.includes("-") ? "<" : zeroFilled ? "=" : ">",
      fill: zeroFilled ? "0" : " ",
      sign: flags.includes("+") ? "+" : flags.includes(" ") ? " " : "",
      prefixed: flags.includes("#"),
    };
    if (value instanceof Unknown) return UNKNOWN;
    if (isText) return formatted(type === "s" ? str(value) : repr(value), style);
    return formatted("diu".includes(type) ? Math.trunc(asNumber(value)) : value, style);
  };
  const result = text.replace(PERCENT_FIELD, field);
  const isMapping = values instanceof Dict || Array.isArray(values) || values instanceof Unknown;
  if (used < args.length && !isMapping) raise(`not all arguments converted when formatting "${asExactText(text)}"`);
  return result;
}

/** Python's `text.format(…)`. */
export function braceFormat(text: string, args: readonly Value[], keywords: Keywords): string {
  let next = 0;
  const field = (whole: string, name?: string, conversion?: string, spec?: string): string => {
    if (name === undefined) return whole.length === 2 ? whole.charAt(0) : raise(`single '${whole}' in format string`);
    const [head = "", ...steps] = name.split(/(?=[.[])/);
    let value = head === "" ? args[next++] : /^\d+$/.test(head) ? args[Number(head)] : keywords.get(head);
    if (value === undefined) raise(`the format string asks for {${head}}, which was not given`);
    for (const step of steps) {
      const key = step.slice(1, -1);
      value =
        step[0] === "." ? attributeOf(value, step.slice(1)) : itemOf(value, /^\d+$/.test(key) ? Number(key) : key);
    }
    if (value instanceof Unknown) return UNKNOWN;
    if (conversion) value = conversion === "s" ? str(value) : repr(value);
    const printed = spec ? formatted(value, styleOf(spec.replace(BRACE_FIELD, field), value)) : str(value);
    spendOnText(printed.length);
    return printed;
  };
  return text.replace(BRACE_FIELD, field);
}

function styleOf(spec: string, value: Value): Style {
  const [, fill, align, sign = "", prefixed, zero, width, grouping, places, type = ""] =
    BRACE_STYLE.exec(asExactText(spec)) ?? raise(`invalid format specifier "${spec}"`);
  const isNumber = numberOf(value) !== undefined;
  if (typeof value !== "string" && !isNumber) raise(`'${typeName(value)}' takes no format specifier`);
  if (isNumber && type === "s") raise("a number can't be formatted as 's'");
  return {
    type: type || (value instanceof Float ? "" : isNumber ? "d" : "s"),
    width: Number(width),
    precision: places === undefined ? undefined : Number(places),
    align: align ?? (isNumber ? (zero ? "=" : ">") : "<"),
    fill: fill ?? zero ?? " ",
    sign: sign === "-" ? "" : sign,
    prefixed: prefixed !== undefined,
    grouping,
  };
}

function formatted(value: Value, style: Style): string {
  const { type, width, align, fill } = style;
  let lead = "";
  let body: string;
  if (type === "s")
    body = style.precision === undefined ? str(value) : [...asExactText(str(value))].slice(0, style.precision).join("");
  else if (type === "c")
    body = typeof value === "string" ? value : String.fromCodePoint(Math.abs(asInteger(value)) % 0x110000);
  else {
    const number = asNumber(value);
    lead =
      (number < 0 || Object.is(number, -0) ? "-" : style.sign) +
      (style.prefixed && "xXob".includes(type) ? `0${type}` : "");
    body = digits(type in RADIXES ? Math.abs(asInteger(value)) : Math.abs(number), style);
    if (style.grouping)
      body = body.replace(/^\d+/, (whole) =>
        BigInt(whole)
          .toLocaleString("en-GB")
          .replaceAll(",", style.grouping ?? ""),
      );
    if (type !== type.toLowerCase()) body = body.toUpperCase();
  }
  spendOnText(body.length);
  if (align === "=") return lead + pad(body, width - lead.length, ">", fill);
  return pad(lead + body, width, align as "<" | ">" | "^", fill);
}

function digits(size: number, { type, precision }: Style): string {
  const radix = RADIXES[type];
  if (radix) return pad(size.toString(radix), precision ?? 0, ">", "0");
  if (!Number.isFinite(size) || (type === "" && precision === undefined)) return floatText(size);
  const places = precision ?? 6;
  if (places > 50 || size >= 1e21 || type === "") notKnown();
  if (type === "%") return `${fixed(size * 100, places)}%`;
  if (type === "f" || type === "F") return fixed(size, places);
  if (type === "e" || type === "E") return withTwoDigitExponent(size.toExponential(places));
  if (type !== "g" && type !== "G") raise(`unsupported format character '${type}'`);
  const significant = places || 1;
  const scientific = size.toExponential(significant - 1);
  const exponent = Number(scientific.split("e")[1]);
  const text = exponent < -4 || exponent >= significant ? scientific : fixed(size, significant - 1 - exponent);
  return withTwoDigitExponent(text.replace(/(\.\d*?)0*(?=e|$)/, "$1").replace(/\.(?=e|$)/, ""));
}

/** `toFixed`, but an exact tie goes to the even digit, as in Python. */
export function fixed(value: number, places: number): string {
  const long = value.toFixed(Math.min(100, places + 40));
  const cut = long.indexOf(".") + 1 + places;
  const kept = long.slice(0, places === 0 ? cut - 1 : cut);
  return /^50*$/.test(long.slice(cut)) && /[02468]$/.test(kept) ? kept : value.toFixed(places);
}
