// The edits that fixes make to manifests and scripts. This file has those of attributes, which the others build on.

import type { SourceFile } from "../../base/text/source-file.ts";
import { type Edit, insertion, type Range } from "../../base/text/span.ts";
import type { Attribute, ResourceBody } from "../syntax/ast.ts";

export type NewAttribute = readonly [name: string, value: string];

export function replacement({ path }: SourceFile, { start, end }: Range, text: string): Edit {
  return { at: { path, start, end }, text };
}

/** The blanks before an offset, or `undefined` if other text stands there. */
export function indentAt(file: SourceFile, offset: number): string | undefined {
  const before = file.text.slice(file.startOfLine(offset), offset);
  return before.trim() === "" ? before : undefined;
}

/** Gives a resource further attributes after its last one, and keeps their arrows in line. */
export function addAttributes(file: SourceFile, body: ResourceBody, added: readonly NewAttribute[]): Edit[] {
  if (added.length === 0) return [];
  const last = body.attributes.at(-1);
  const inline = added.map(([name, value]) => `${name} => ${value}`).join(", ");
  if (!last) return [insertion(file.path, body.colon.end, ` ${inline}`)];
  const indent = indentAt(file, last.start);
  const [rest, comma] = /^[ \t]*(,?)[ \t]*(?:#.*)?$/.exec(file.text.slice(last.end, file.endOfLine(last.end))) ?? [];
  // A heredoc's text lies on the lines that follow, so nothing can go there.
  const opensHeredoc = file.text.slice(file.startOfLine(last.end), last.end).includes("@(");
  if (indent === undefined || rest === undefined || opensHeredoc)
    return [insertion(file.path, last.end, `, ${inline}`)];
  const column = nameWidth(file, last);
  const isAligned = body.attributes.every((it) => nameWidth(file, it) === column);
  const width = isAligned ? Math.max(column, ...added.map(([name]) => name.length + 1)) : 0;
  const padded = width > column ? body.attributes : [];
  const lines = added.map(([name, value]) => `\n${indent}${`${name} `.padEnd(width)}=> ${value}`).join(",");
  return [
    ...padded.map(({ start }) => insertion(file.path, start + column, " ".repeat(width - column))),
    replacement(file, { start: last.end, end: last.end + rest.length }, `${comma ? "" : ","}${rest}${lines}${comma}`),
  ];
}

export function renameAttribute(file: SourceFile, attribute: Attribute, name: string): Edit {
  const width = nameWidth(file, attribute);
  return replacement(file, { start: attribute.start, end: attribute.start + width }, `${name} `.padEnd(width));
}

/** Adds a reference to the value of `require` or `before`, unless that may be `undef`. */
export function addReference(file: SourceFile, { value }: Attribute, reference: string): Edit[] | undefined {
  if (value.kind === "array") {
    const last = value.items.at(-1);
    return [last ? insertion(file.path, last.end, `, ${reference}`) : insertion(file.path, value.start + 1, reference)];
  }
  if (value.kind !== "access" || value.target.kind !== "type") return undefined;
  return [insertion(file.path, value.start, "["), insertion(file.path, value.end, `, ${reference}]`)];
}

/** Takes an item or an attribute out of its list, with a comma beside it. A comment stays. */
export function removeItem(file: SourceFile, item: Range): Edit | undefined {
  const { text } = file;
  const comma = /^[ \t]*,[ \t]*/.exec(text.slice(item.end, file.endOfLine(item.end)))?.[0] ?? "";
  const end = item.end + comma.length;
  if (!comma && text.slice(end).trimStart().startsWith(",")) return undefined;
  const lineStart = file.startOfLine(item.start);
  const before = text.slice(lineStart, item.start);
  if (before.trim() === "" && text[end] === "\n") return replacement(file, { start: lineStart, end: end + 1 }, "");
  const leadingComma = comma ? "" : (/,[ \t]*$/.exec(before)?.[0] ?? "");
  return replacement(file, { start: item.start - leadingComma.length, end }, "");
}

/** From the start of an attribute to its arrow. */
function nameWidth(file: SourceFile, { start, operator }: Attribute): number {
  return file.text.indexOf(operator, start) - start;
}
