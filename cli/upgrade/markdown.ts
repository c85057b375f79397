import { printable } from "../../server/base/text/words.ts";

/** Any text as itself. Besides Markdown's own marks, a tracker makes links and mentions of `@`, `#`, `://` and `www.`. */
export function markdownText(text: string): string {
  return printable(text)
    .replace(/[\\`*_[\]<>|&~$!#]/g, "\\$&")
    .replace(/(?<!\w)@|:(?=\/\/)|(?<=www)\./gi, (mark) => `${mark}<!---->`);
}

export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |\n`;
  return [header, header.map(() => "---"), ...rows.map((row) => row.map(markdownText))].map(line).join("");
}
