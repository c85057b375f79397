/** Drops the first line break and the common indentation of a text written inside code, and ends it with a line break. */
export function dedent(text: string): string {
  const lines = text.replace(/^\n/, "").trimEnd().split("\n");
  // A text that starts right after its quote has a first line with no indentation to measure.
  const measured = text.startsWith("\n") ? lines : [];
  const width = Math.min(...measured.filter((line) => line.trim()).map((line) => line.search(/[^ ]/)));
  return `${lines.map((line) => (Number.isFinite(width) ? line.slice(width) : line)).join("\n")}\n`;
}
