import type { YamlScalar } from "../../../syntax/yaml/node.ts";
import { typePlain } from "../../../syntax/yaml/scalars.ts";

const TAG = /(\{\{.*?\}\})/s;

/** Changes a template's text, but not its `{{ … }}`. */
export function outsideTags(text: string, change: (piece: string) => string): string {
  return text
    .split(TAG)
    .map((piece, index) => (index % 2 === 0 ? change(piece) : piece))
    .join("");
}

export function withoutTags(text: string): string {
  return text.replace(new RegExp(TAG, "gs"), "");
}

/** Text as it must be typed inside a scalar of some style. */
export function escapedFor(style: YamlScalar["style"], text: string): string {
  if (style === "single") return outsideTags(text, (piece) => piece.replaceAll("'", "''"));
  return style === "double" ? outsideTags(text, (piece) => JSON.stringify(piece).slice(1, -1)) : text;
}

/** One line of YAML that reads back as this text, quoted only if it has to be. */
export function scalarFor(text: string, inFlow = false): string {
  const bare = text
    .split(TAG)
    .map((piece, index) => (index % 2 === 0 ? piece : "x"))
    .join("");
  const isPlain =
    !/^[\s\-?:,[\]{}#&*!|>'"%@`]|: |:$| #|\s$|\n/.test(bare) &&
    !(inFlow && /[,[\]{}]/.test(bare)) &&
    typePlain(bare, "salt").value === bare;
  if (isPlain) return text;
  return /['\n]/.test(bare) ? `"${escapedFor("double", text)}"` : `'${text}'`;
}

/** An argument whose value is a command of several lines, folded into one when Salt reads it. */
export function folded(name: string, lines: readonly string[]): string[] {
  return [`- ${name}: >-`, ...lines.map((line) => `    ${line}`)];
}

/** An argument whose value is any text. */
export function argumentFor(name: string, text: string): string[] {
  const scalar = scalarFor(text);
  if (scalar === text || /^\s/.test(text)) return [`- ${name}: ${scalar}`];
  return [`- ${name}: |-`, ...text.split("\n").map((line) => line && `    ${line}`)];
}
