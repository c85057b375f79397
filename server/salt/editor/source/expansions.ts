import { overlaps, type Range } from "../../../base/text/span.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Rendering } from "../../render/rendering.ts";
import { documentsOf } from "../../tree/documents.ts";
import type { Source } from "./document.ts";
import { SILENT } from "./mask.ts";

export function hasJinja({ masked }: Source, { start, end }: Range): boolean {
  const text = masked.slice(start, end);
  return hasUnknown(text) || text.includes(SILENT);
}

export function writtenAt({ template }: Source, { start, end }: Range): string {
  return template.text.slice(start, end);
}

/**
 * What a stretch of an SLS file comes out as, on any host and in any turn of a loop.
 * Where that is not wholly known, the Jinja as it is written stands in, so that two like spellings still match.
 */
export function expansionsOf(workspace: Workspace, source: Source, range: Range): string[] {
  const written = writtenAt(source, range);
  if (!hasJinja(source, range)) return [written];
  const renderings = source.path.endsWith(".sls") ? documentsOf(workspace, source.path) : [];
  const texts = renderings.flatMap(({ rendering }) => renderedFrom(rendering, source.path, range));
  const spelling = written.replace(/\{\{-?\s*(.*?)\s*-?\}\}/g, "{{ $1 }}");
  return [...new Set(texts.length === 0 ? [spelling] : texts.map((text) => (hasUnknown(text) ? spelling : text)))];
}

function renderedFrom({ map, text }: Rendering, path: string, range: Range): string[] {
  const texts: string[] = [];
  let previous: Range | undefined;
  for (const { start, end, source, via, verbatim } of map.segments) {
    const touches = (span: typeof via): boolean => span?.path === path && overlaps(span, range);
    const origin = touches(source) ? source : touches(via) ? via : undefined;
    if (origin) {
      const isCut = verbatim && origin === source;
      const from = isCut ? start + Math.max(0, range.start - source.start) : start;
      const to = isCut ? end - Math.max(0, source.end - range.end) : end;
      const continues = previous && (previous.start < origin.start || (origin === via && previous.start === via.start));
      // One stretch of text can end the range in one turn of a loop only, so a step back begins a new turn.
      texts.push((continues ? texts.pop() : "") + text.slice(from, to));
    }
    previous = origin;
  }
  return texts.filter(Boolean);
}
