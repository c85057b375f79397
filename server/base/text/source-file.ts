import type { Edit } from "./span.ts";

/** Both count from 0; `character` is in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

const BOM = "\uFEFF";

/** A file as every parser sees it: no BOM, and `\n` line ends. Only this class knows how it was saved. */
export class SourceFile {
  readonly text: string;
  private starts: number[] | undefined;

  /** `path` is absolute, with `/`. `saved` is the text with its BOM and line ends. */
  constructor(
    readonly path: string,
    readonly saved: string,
  ) {
    const body = saved.startsWith(BOM) ? saved.slice(1) : saved;
    this.text = body.includes("\r") ? body.replace(/\r\n?/g, "\n") : body;
  }

  get lineEnd(): string {
    return /\r\n?|\n/.exec(this.saved)?.[0] ?? "\n";
  }

  get lineCount(): number {
    return this.lineStarts().length;
  }

  position(offset: number): Position {
    const starts = this.lineStarts();
    const clamped = Math.max(0, Math.min(offset, this.text.length));
    let low = 0;
    let high = starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= clamped) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: clamped - (starts[low] ?? 0) };
  }

  offset({ line, character }: Position): number {
    const start = this.lineStarts()[line];
    return start === undefined ? this.text.length : Math.min(start + character, this.endOfLine(start));
  }

  line(number: number): string {
    const start = this.offset({ line: number, character: 0 });
    return this.text.slice(start, this.endOfLine(start));
  }

  startOfLine(offset: number): number {
    return offset === 0 ? 0 : this.text.lastIndexOf("\n", offset - 1) + 1;
  }

  /** The offset of the line's `\n`, or of the end of the file. */
  endOfLine(offset: number): number {
    const end = this.text.indexOf("\n", offset);
    return end < 0 ? this.text.length : end;
  }

  /** The text to save after edits that don't overlap. All else keeps its bytes. */
  edited(edits: readonly Edit[]): string {
    const savedStarts = [this.saved.startsWith(BOM) ? 1 : 0];
    for (const match of this.saved.matchAll(/\r\n?|\n/g)) savedStarts.push(match.index + match[0].length);
    const savedOffset = (offset: number): number => {
      const { line, character } = this.position(offset);
      return (savedStarts[line] ?? 0) + character;
    };
    let result = "";
    let copied = 0;
    for (const { at, text } of edits.toSorted((a, b) => a.at.start - b.at.start || a.at.end - b.at.end)) {
      result += this.saved.slice(copied, savedOffset(at.start)) + text.replaceAll("\n", this.lineEnd);
      copied = savedOffset(at.end);
    }
    return result + this.saved.slice(copied);
  }

  private lineStarts(): number[] {
    if (!this.starts) {
      this.starts = [0];
      for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1)) this.starts.push(at + 1);
    }
    return this.starts;
  }
}
