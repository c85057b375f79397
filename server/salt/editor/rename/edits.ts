import { type Edit, insertion } from "../../../base/text/span.ts";
import type { Source } from "../source/document.ts";
import { asScalar } from "../source/scalar.ts";
import type { Part } from "../source/sketch.ts";
import { namePartsOf } from "../states.ts";

export function respelt({ path, masked }: Source, { start, end }: Part, text: string): Edit {
  const quotes = Number(/["']/.test(masked[start - 1] ?? "") && masked[end] === masked[start - 1]);
  return { at: { path, start: start - quotes, end: end + quotes }, text: asScalar(text) };
}

/** Writes an id out as the `name` of a call that has none. */
export function keepingName({ path, masked }: Source, call: Part, id: string): Edit[] {
  if (call.kind === "item" || namePartsOf(call).length > 0) return [];
  const name = `name: ${asScalar(id)}`;
  const replacing = (start: number, end: number, text: string): Edit[] => [{ at: { path, start, end }, text }];
  const { parent, children, column } = call;
  const indent = (width: number): string => `\n${" ".repeat(width)}`;
  if (call.kind === "scalar") {
    if (call.inFlow || !parent) return replacing(call.start, call.end, `{${call.text}: [${name}]}`);
    const own = Math.max(column, parent.column + 2);
    return replacing(
      masked.indexOf(":", parent.end) + 1,
      call.blockEnd,
      `${indent(own)}${call.text}:${indent(own + 2)}- ${name}`,
    );
  }
  const afterColon = masked.indexOf(":", call.end) + 1;
  const [opening, closing] = /^ *\[( *\])?/.exec(masked.slice(afterColon)) ?? [];
  if (opening && (call.inFlow || !closing))
    return [insertion(path, afterColon + opening.indexOf("[") + 1, closing ? name : `${name}, `)];
  const item = `${indent(children[0]?.column ?? column + 2)}- ${name}`;
  if (opening) return replacing(afterColon, afterColon + opening.length, item);
  const comment = /^ +#.*/.exec(masked.slice(afterColon))?.[0] ?? "";
  return [insertion(path, afterColon + comment.length, item)];
}
