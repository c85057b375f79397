import type { YamlScalar } from "./node.ts";

/** Salt and Ansible both read YAML 1.1 through PyYAML, but differ on octal numbers, tags and repeated keys. */
export type Dialect = "salt" | "ansible";

const WORDS = new Map<string, boolean | null>([
  ["", null],
  ["~", null],
]);
for (const [word, value] of Object.entries({
  yes: true,
  true: true,
  on: true,
  no: false,
  false: false,
  off: false,
  null: null,
})) {
  for (const form of [word, word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1)]) WORDS.set(form, value);
}

const INTEGER = /^[-+]?(0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(:[0-5]?\d)*)$/;
const FLOAT = /^([-+]?\d[\d_]*\.[\d_]*([eE][-+]\d+)?|\.\d[\d_]*([eE][-+]\d+)?|[-+]?\d[\d_]*(:[0-5]?\d)+\.[\d_]*)$/;
const INFINITY = /^[-+]?\.(inf|Inf|INF)$/;
const NOT_A_NUMBER = /^\.(nan|NaN|NAN)$/;

/** The type that PyYAML gives an unquoted scalar. Dates stay text, as they do in Salt. */
export function typePlain(text: string, dialect: Dialect): Pick<YamlScalar, "value" | "isFloat"> {
  const word = text.length <= 5 ? WORDS.get(text) : undefined;
  if (word !== undefined) return { value: word, isFloat: false };
  if (text.charCodeAt(0) > 0x39) return { value: text, isFloat: false };
  const sign = text.startsWith("-") ? -1 : 1;
  if (INTEGER.test(text)) return { value: sign * integer(text, dialect) || 0, isFloat: false };
  if (FLOAT.test(text)) return { value: sign * sexagesimal(digitsOf(text)), isFloat: true };
  if (INFINITY.test(text)) return { value: sign * Number.POSITIVE_INFINITY, isFloat: true };
  if (NOT_A_NUMBER.test(text)) return { value: Number.NaN, isFloat: true };
  return { value: text, isFloat: false };
}

function integer(text: string, dialect: Dialect): number {
  const digits = digitsOf(text);
  if (/^0[bx]/.test(digits)) return Number(digits);
  // Salt strips leading zeros, so that a mode of 0644 stays 644. A sign hides them from it.
  const isOctal = digits.startsWith("0") && (dialect === "ansible" || !text.startsWith("0"));
  return isOctal ? Number.parseInt(digits, 8) : sexagesimal(digits);
}

function digitsOf(text: string): string {
  return text.replace(/^[-+]|_/g, "");
}

function sexagesimal(digits: string): number {
  return digits.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
}
