import type { Range, Span } from "../../../base/text/span.ts";

/** A stretch of rendered text, and where it came from. */
export interface Segment extends Range {
  /** The template text or the `{{ … }}` tag that wrote it. */
  readonly source: Span;
  /** Copied from `source` character for character. */
  readonly verbatim: boolean;
  /** If a macro or an included template wrote it: the tag in the rendered file that led there. */
  readonly via?: Span;
  /** The innermost branch or loop that was entered on a guess about an unknown value. */
  readonly guess?: Span;
}

/** What a `{{ … }}` printed where real data may give something else, such as a default for pillar. It can be empty. */
export interface GuessedValue extends Range {
  readonly tag: Span;
}

/** Tells where each character of a rendering of the file at `path` was written. */
export class SourceMap {
  /** `segments` are in order, none is empty, and together they cover the rendered text. */
  constructor(
    readonly path: string,
    readonly segments: readonly Segment[],
    readonly guessedValues: readonly GuessedValue[] = [],
  ) {}

  /** The map of a text that no template changed. */
  static identity(path: string, length: number): SourceMap {
    return new SourceMap(path, [{ start: 0, end: length, source: { path, start: 0, end: length }, verbatim: true }]);
  }

  segmentAt(offset: number): Segment | undefined {
    let low = 0;
    let high = this.segments.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.segments[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return this.segments[low];
  }

  /** Where to point at a rendered range, always in the rendered file itself. */
  locate(range: Range): Span {
    const lastOffset = Math.max(range.start, range.end - 1);
    const first = this.placeOf(range.start);
    const last = this.placeOf(lastOffset);
    const end = range.end === range.start && first.end - first.start === 1 ? first.start : last.end;
    return { path: this.path, start: first.start, end: end < first.start ? first.end : end };
  }

  /** The source of a range that was typed in one piece, as it is rendered. Only such text is safe to edit. */
  exact(range: Range): Span | undefined {
    const segment = this.segmentAt(range.start);
    if (!segment?.verbatim || range.end > segment.end) return undefined;
    const shift = segment.source.start - segment.start;
    return { path: segment.source.path, start: range.start + shift, end: range.end + shift };
  }

  private placeOf(offset: number): Range {
    const segment = this.segmentAt(offset);
    if (!segment) return { start: 0, end: 0 };
    const { source } = segment;
    if (source.path !== this.path) return segment.via ?? { start: 0, end: 0 };
    if (!segment.verbatim) return source;
    const start = Math.min(source.start + offset - segment.start, source.end);
    return { start, end: Math.min(start + 1, source.end) };
  }
}
