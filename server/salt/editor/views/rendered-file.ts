import type { Range, Span } from "../../../base/text/span.ts";
import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import type { Rendering } from "../../render/rendering.ts";
import { documentsOf } from "../../tree/documents.ts";
import { type Choice, type Chosen, choose } from "./choice.ts";

const UNKNOWN_MARK = "<unknown>";

/** A stretch of the rendered text, with the Jinja that is behind it. */
export interface Mark extends Range {
  readonly source: string;
}

export interface RenderedFile extends Chosen {
  readonly text: string;
  readonly unknowns: readonly Mark[];
  /** What a branch or loop on an unknown value wrote. */
  readonly guesses: readonly Mark[];
  /** With any, the text may stop short. */
  readonly errors: readonly string[];
}

/** The YAML that a file's Jinja yields, or `undefined` for a file that Belay doesn't render. */
export function renderedFile(workspace: Workspace, path: string, wanted: Choice): RenderedFile | undefined {
  const renderings = documentsOf(workspace, path).map(({ rendering }) => rendering);
  const found = choose(renderings, wanted);
  if (!found) return undefined;
  const { way, ...chosen } = found;
  return { ...chosen, ...marked(workspace, way), errors: way.errors.map(({ message }) => message) };
}

function marked(workspace: Workspace, rendering: Rendering): Pick<RenderedFile, "text" | "unknowns" | "guesses"> {
  const firstLineOf = ({ path, start, end }: Span): string =>
    workspace.file(path)?.text.slice(start, end).split("\n", 1)[0] ?? "";
  const unknowns: Mark[] = [];
  const guesses: Mark[] = [];
  let text = "";
  for (const segment of rendering.map.segments) {
    const start = text.length;
    const [known = "", ...rest] = rendering.text.slice(segment.start, segment.end).split(UNKNOWN);
    text += known;
    for (const after of rest) {
      unknowns.push({
        start: text.length,
        end: text.length + UNKNOWN_MARK.length,
        source: firstLineOf(segment.source),
      });
      text += UNKNOWN_MARK + after;
    }
    if (!segment.guess) continue;
    const source = firstLineOf(segment.guess);
    const joined = guesses.at(-1)?.end === start && guesses.at(-1)?.source === source ? guesses.pop() : undefined;
    guesses.push({ start: joined?.start ?? start, end: text.length, source });
  }
  return { text, unknowns, guesses };
}
