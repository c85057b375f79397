import type { Span } from "../../../base/text/span.ts";
import type { Doubt } from "../guess/doubt.ts";
import { checkLength, spend } from "../values/budget.ts";
import type { GuessedValue, Segment } from "./source-map.ts";

/** Rendered text, with where each stretch of it was written. */
export class Output {
  text = "";
  readonly segments: Segment[] = [];
  readonly guessedValues: GuessedValue[] = [];
  /** The doubts of the values that were printed. */
  doubt: Doubt | undefined;

  write(text: string, source: Span, verbatim: boolean, guess: Span | undefined, via?: Span): void {
    if (text === "") return;
    const start = this.text.length;
    checkLength(start + text.length);
    spend(1);
    this.text += text;
    const end = this.text.length;
    const last = this.segments.at(-1);
    const continues =
      verbatim && last?.verbatim && last.source.end === source.start && last.source.path === source.path;
    if (continues && last.guess === guess && last.via === via)
      this.segments[this.segments.length - 1] = { ...last, end, source: { ...last.source, end: source.end } };
    else this.segments.push({ start, end, source, verbatim, via, guess });
  }

  /** Adds what a macro, a block or another template wrote, which the tag at `via` led to. */
  splice(other: Output, via: Span, guess: Span | undefined): void {
    const shift = this.text.length;
    checkLength(shift + other.text.length);
    spend(other.segments.length);
    this.text += other.text;
    for (const { start, end, source, verbatim, guess: own } of other.segments)
      this.segments.push({ start: start + shift, end: end + shift, source, verbatim, via, guess: own ?? guess });
    for (const { start, end, tag } of other.guessedValues)
      this.guessedValues.push({ start: start + shift, end: end + shift, tag });
  }

  /**
   * The same origins for a text that differs from this one in white space alone, as `indent` and `trim` leave it.
   * Each line is a stretch of its own, and the white space between them comes from `tag`.
   */
  respaced(text: string, tag: Span): Output | undefined {
    if (text === this.text) return this;
    const result = new Output();
    for (const { start, end, source, verbatim, guess } of this.segments) {
      for (const { 0: line, index } of this.text.slice(start, end).matchAll(/\S(?:.*\S)?/g)) {
        let at = result.text.length;
        while (/\s/.test(text[at] ?? "")) at++;
        if (!text.startsWith(line, at)) return undefined;
        const from = source.start + index;
        const origin = verbatim ? { path: source.path, start: from, end: from + line.length } : source;
        result.write(text.slice(result.text.length, at), tag, false, guess);
        result.write(line, origin, verbatim, guess);
      }
    }
    result.write(text.slice(result.text.length), tag, false, undefined);
    return result;
  }
}
