/** Offsets in UTF-16 units, the end excluded. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

/** A range in the text of a `SourceFile`. */
export interface Span extends Range {
  readonly path: string;
}

/** Replaces a span. `text` uses `\n`; the file's own line ends are put in when it is applied. */
export interface Edit {
  readonly at: Span;
  readonly text: string;
}

export function contains(outer: Range, offset: number): boolean {
  return outer.start <= offset && offset <= outer.end;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

/** They overlap, or one ends where the other starts. */
export function touches(a: Range, b: Range): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function insertion(path: string, offset: number, text: string): Edit {
  return { at: { path, start: offset, end: offset }, text };
}
