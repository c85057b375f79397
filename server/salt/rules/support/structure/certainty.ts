import { getOrAdd } from "../../../../base/collections.ts";
import type { Range } from "../../../../base/text/span.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { Segment } from "../../../../syntax/jinja/run/source-map.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { perRendering } from "../../../tree/per-rendering.ts";

/** The same for one piece of a template, in every rendering that emits it. */
function keyOf({ source, via }: Segment): string {
  return `${source.start}\0${via?.start}\0${source.path}`;
}

function segmentsIn({ rendering }: SlsDocument, { start, end }: Range): Segment[] {
  const segments: Segment[] = [];
  let segment = rendering.map.segmentAt(start);
  while (segment && segment !== segments.at(-1)) {
    segments.push(segment);
    segment = segment.end < end ? rendering.map.segmentAt(segment.end) : undefined;
  }
  return segments;
}

/** For each piece of the template that a rendering emits, the values that it came out as. */
const emittedBy = perRendering((document): Map<string, Set<string>> => {
  const texts = new Map<string, Set<string>>();
  for (const segment of document.rendering.map.segments) {
    const values = getOrAdd(texts, keyOf(segment), () => new Set<string>());
    if (!segment.verbatim) values.add(document.rendering.text.slice(segment.start, segment.end));
  }
  return texts;
});

/** Names the character of the template that wrote an offset. */
export function originOf(document: SlsDocument, offset: number): string {
  const segment = document.rendering.map.segmentAt(offset);
  return segment ? `${segment.verbatim ? offset - segment.start : ""}\0${keyOf(segment)}` : "";
}

/** Whether `other` emits the pieces of the template with which these ranges of `document` begin. */
export function emitsToo(
  workspace: Workspace,
  other: SlsDocument,
  document: SlsDocument,
  ranges: readonly Range[],
): boolean {
  return ranges.every(({ start }) => {
    const segment = document.rendering.map.segmentAt(start);
    return segment !== undefined && emittedBy(workspace, other).has(keyOf(segment));
  });
}

/**
 * The conditions on unknown data under which a rendering holds this text. Gives `undefined` if the text itself is
 * unknown, or is a default that real data may replace. `siblings` are all the renderings of the file.
 */
export function conditionsOf(
  workspace: Workspace,
  document: SlsDocument,
  ranges: readonly Range[],
  siblings: readonly SlsDocument[],
): Set<string> | undefined {
  const { text, map, guessed, hosts } = document.rendering;
  if (ranges.some(({ start, end }) => hasUnknown(text.slice(start, end)))) return undefined;
  const conditions = new Set<string>();
  if (!guessed) return conditions;
  const blanks = map.guessedValues.filter(({ start, end }) => start === end);
  if (blanks.some((blank) => ranges.some(({ start, end }) => start <= blank.start && blank.start < end)))
    return undefined;
  const rivals = siblings.filter(
    (other) => other !== document && other.rendering.hosts.some((host) => hosts.includes(host)),
  );
  for (const segment of ranges.flatMap((range) => segmentsIn(document, range))) {
    const elsewhere = rivals.map((rival) => emittedBy(workspace, rival).get(keyOf(segment)));
    const value = text.slice(segment.start, segment.end);
    if (!segment.verbatim && elsewhere.some((values) => values && !values.has(value))) return undefined;
    if (segment.guess) conditions.add(`${segment.guess.path}\0${segment.guess.start}`);
    else if (elsewhere.includes(undefined)) conditions.add(`${document.path}\0${elsewhere.map(Boolean)}`);
  }
  return conditions;
}
