/** The text of a scalar and where it ends, or `undefined` where PyYAML would reject it. */
export type Scanned = { readonly text: string; readonly end: number } | undefined;

const BLOCK_PLAIN = /(?:[^ \t\n:]+|:(?=[^ \t\n])|[ \t]+(?=[^ \t\n#:]|:[^ \t\n]))/y;
const FLOW_PLAIN = /(?:[^ \t\n:,[\]{}]+|:(?=[^ \t\n,[\]{}])|[ \t]+(?=[^ \t\n#:,[\]{}]|:[^ \t\n,[\]{}]))/y;
const LINE_BREAKS = /[ \t]*\n[ \t\n]*/y;
const DOCUMENT_MARKER = /(?:---|\.\.\.)(?![^ \t\n])/y;
const BLOCK_HEADER = /[|>](?:([-+])([1-9])?|([1-9])([-+])?)?[ \t]*(?:#.*)?(?=\n|$)/y;

const ESCAPES: Readonly<Record<string, string>> = {
  "0": "\0",
  a: "\x07",
  b: "\b",
  t: "\t",
  "\t": "\t",
  n: "\n",
  v: "\v",
  f: "\f",
  r: "\r",
  e: "\x1B",
  " ": " ",
  '"': '"',
  "/": "/",
  "\\": "\\",
  N: "\x85",
  _: "\xA0",
  L: "\u2028",
  P: "\u2029",
};

export function matchEnd(pattern: RegExp, text: string, offset: number): number | undefined {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

export function isDocumentMarker(text: string, offset: number): boolean {
  return (offset === 0 || text[offset - 1] === "\n") && matchEnd(DOCUMENT_MARKER, text, offset) !== undefined;
}

/** Where the part of a plain scalar that lies on one line ends. */
export function endOfPlainLine(text: string, start: number, inFlow: boolean): number {
  const piece = inFlow ? FLOW_PLAIN : BLOCK_PLAIN;
  let end = start;
  piece.lastIndex = start;
  while (piece.test(text)) end = piece.lastIndex;
  return end;
}

/** A plain scalar goes on over lines that are indented past `indent`, or over any line inside brackets. */
export function scanPlain(text: string, start: number, indent: number, inFlow: boolean): Scanned {
  let end = endOfPlainLine(text, start, inFlow);
  let value = text.slice(start, end);
  for (;;) {
    const next = matchEnd(LINE_BREAKS, text, end);
    if (next === undefined || text[next] === "#") break;
    const column = next - text.lastIndexOf("\n", next - 1) - 1;
    if ((!inFlow && column <= indent) || isDocumentMarker(text, next)) break;
    const lineEnd = endOfPlainLine(text, next, inFlow);
    if (lineEnd === next) break;
    const gap = text.slice(end, next);
    if (gap.includes("\n\t")) return undefined;
    value += folded(gap) + text.slice(next, lineEnd);
    end = lineEnd;
  }
  return end === start ? undefined : { text: value, end };
}

export function scanQuoted(text: string, start: number): Scanned {
  const single = text[start] === "'";
  const stop = single ? /''?/g : /\\[\s\S]|"/g;
  stop.lastIndex = start + 1;
  let match = stop.exec(text);
  while (match && match[0].length > 1) match = stop.exec(text);
  if (!match) return undefined;
  const body = text.slice(start + 1, match.index);
  if (/\n(---|\.\.\.)\s/.test(body)) return undefined;
  let valid = true;
  const special = single ? /''|[ \t\n]+/g : /\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|\n[ \t\n]*|.)|[ \t\n]+/g;
  const convert = (piece: string): string => {
    if (piece === "''") return "'";
    if (!piece.startsWith("\\")) return piece.includes("\n") ? folded(piece) : piece;
    if (piece[1] === "\n") return piece.slice(2).replace(/[ \t]/g, "");
    const code = Number.parseInt(piece.slice(2), 16);
    const character = code <= 0x10ffff ? String.fromCodePoint(code) : ESCAPES[piece.slice(1)];
    valid &&= character !== undefined;
    return character ?? "";
  };
  const value = /['\\\n]/.test(body) ? body.replace(special, convert) : body;
  return valid ? { text: value, end: match.index + 1 } : undefined;
}

/** A `|` or `>` scalar whose parent stands at column `indent`. */
export function scanBlock(text: string, start: number, indent: number): Scanned {
  BLOCK_HEADER.lastIndex = start;
  const header = BLOCK_HEADER.exec(text);
  if (!header) return undefined;
  const chomping = header[1] ?? header[4];
  const stated = header[2] ?? header[3];
  let width = stated ? Math.max(indent, 0) + Number(stated) : undefined;
  let leastWidth = Math.max(indent + 1, 1);
  let end = BLOCK_HEADER.lastIndex;
  let value = "";
  let breaks = 0;
  let lastLine: string | undefined;
  for (let at = end + 1; at < text.length; ) {
    let column = 0;
    while (text.charCodeAt(at + column) === 0x20 && column !== width) column++;
    const lineEnd = text.indexOf("\n", at + column);
    const line = text.slice(at + column, lineEnd < 0 ? undefined : lineEnd);
    if (line === "") {
      leastWidth = Math.max(leastWidth, column);
    } else {
      if (line.startsWith("\t") && column !== width) return undefined;
      width ??= Math.max(leastWidth, column);
      if (column < width) break;
      const joins = text[start] === ">" && lastLine !== undefined && !/^[ \t]/.test(lastLine) && !/^[ \t]/.test(line);
      value += (joins ? "\n".repeat(breaks - 1) || " " : "\n".repeat(breaks)) + line;
      breaks = 0;
      lastLine = line;
      end = at + column + line.length;
    }
    if (lineEnd < 0) break;
    breaks++;
    at = lineEnd + 1;
  }
  const kept = chomping === "+" ? breaks : chomping === "-" || lastLine === undefined ? 0 : Math.min(breaks, 1);
  return { text: value + "\n".repeat(kept), end };
}

/** One line break reads as a space, and each further one as a line break. */
function folded(gap: string): string {
  return gap.replace(/[ \t]/g, "").slice(1) || " ";
}
