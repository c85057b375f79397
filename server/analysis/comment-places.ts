import type { SourceFile } from "../base/text/source-file.ts";
import type { Range } from "../base/text/span.ts";
import type { Workspace } from "../base/workspace/workspace.ts";
import { rendererOf, templateOf } from "../salt/render/template.ts";
import { hasTags } from "../syntax/jinja/syntax/lexer.ts";

/** Whether a file in which a rule finds something is run through Jinja as a whole. A playbook with tags is not. */
export function isJinja({ path, text }: SourceFile, rule: string): boolean {
  return hasTags(text) && (path.endsWith(".sls") ? rendererOf(text) === "jinja" : rule.startsWith("salt/"));
}

/** The lines around an offset that no comment can be put between. */
export function unbrokenLines(workspace: Workspace, file: SourceFile, rule: string, offset: number): Range {
  const ranges = isJinja(file, rule) ? templateOf(workspace, file.path).tags : shellContinuations(file);
  let [start, end] = [file.startOfLine(offset), file.endOfLine(offset)];
  for (const range of ranges.toReversed())
    if (range.start < start && start < range.end) start = file.startOfLine(range.start);
  for (const range of ranges) if (range.start <= end && end < range.end) end = file.endOfLine(range.end);
  return { start, end };
}

/** A backslash, the line break after it, and the start of the next line. */
function shellContinuations({ path, text }: SourceFile): Range[] {
  const breaks = path.endsWith(".sh") ? [...text.matchAll(/\\\n/g)] : [];
  return breaks.map(({ index }) => ({ start: index, end: index + 3 }));
}
