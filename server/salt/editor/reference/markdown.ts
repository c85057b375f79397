import type { Range } from "../../../base/text/span.ts";
import { printable } from "../../../base/text/words.ts";

export interface Hover {
  readonly at: Range;
  readonly markdown: string;
}

const MAX_CODE_LENGTH = 300;

/** Text from a file as inline code, in which nothing can become a link or an image. */
export function code(text: string): string {
  const shown = printable(text.length > MAX_CODE_LENGTH ? `${text.slice(0, MAX_CODE_LENGTH)}…` : text);
  const longest = Math.max(0, ...(shown.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, pad] = longest > 0 ? ["`".repeat(longest + 1), " "] : ["`", ""];
  return `${fence}${pad}${shown || " "}${pad}${fence}`;
}

export function paragraphs(...texts: readonly (string | undefined)[]): string {
  return texts.filter(Boolean).join("\n\n");
}
