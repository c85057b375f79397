import type { Range } from "../../../base/text/span.ts";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { Template } from "../../../syntax/jinja/syntax/ast.ts";
import { walk } from "../../../syntax/jinja/syntax/walk.ts";

/** Stands for a character of Jinja that writes nothing, and so adds nothing to a line's indentation. */
export const SILENT = "\uFDD1";

/** A template's text with its Jinja blotted out. Offsets stay as they are, and every branch is kept. */
export function masked({ text, tags, body }: Template): string {
  const captures: Range[] = [];
  walk(body, (node) => {
    if (node.kind === "set-block" && node.close) captures.push(node);
  });
  const blots = [...captures.map(({ start, end }) => ({ start, end, kind: "capture" })), ...tags];
  let result = "";
  for (const { start, end, kind } of blots.sort((a, b) => a.start - b.start)) {
    if (start < result.length) continue;
    result += text.slice(result.length, start) + (kind === "output" ? UNKNOWN : SILENT).repeat(end - start);
  }
  return result + text.slice(result.length);
}
