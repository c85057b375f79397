/** The columns of a terminal. A pipe or a file has no edge, so its lines stay whole. */
export function widthOf(stream: NodeJS.WriteStream): number {
  return (stream.isTTY && stream.columns) || Number.POSITIVE_INFINITY;
}

/** Breaks a line between words only, so that an id or a path can be copied. A longer word gets a line to itself. */
export function wrap(line: string, width: number, indent = " ".repeat(line.search(/\S|$/) + 2)): string[] {
  const lines: string[] = [];
  for (const piece of line.match(/ *\S+/g) ?? [""]) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(piece);
    else if (last.length + piece.length <= width) lines[lines.length - 1] += piece;
    else lines.push(indent + piece.trimStart());
  }
  return lines;
}

/** Lines that are printable already, as text for a stream. */
export function fitted(lines: readonly string[], width: number): string {
  return `${lines.flatMap((line) => (line.length > width ? wrap(line, width) : line)).join("\n")}\n`;
}
