import ansible from "../../../snippets/ansible.json" with { type: "json" };
import puppet from "../../../snippets/puppet.json" with { type: "json" };
import sls from "../../../snippets/sls.json" with { type: "json" };
import slsUpgrade from "../../../snippets/sls-upgrade.json" with { type: "json" };
import type { SourceFile } from "../../base/text/source-file.ts";
import type { Range } from "../../base/text/span.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Completion } from "../../salt/editor/completion/suggestion.ts";
import { isManifestOrPlays, type Unit, unitsAt } from "./snippet-places.ts";

export interface Snippet {
  readonly title: string;
  /** What is typed to get it. */
  readonly prefix: string;
  readonly description: string;
  readonly unit: Unit;
  /** In snippet syntax. */
  readonly text: string;
}

type Written = Record<string, { prefix: string; description: string; body: string[]; isPlay?: boolean }>;

function read(file: Written, unit: Unit): Snippet[] {
  return Object.entries(file).map(([title, { prefix, description, body, isPlay }]) => ({
    title,
    prefix,
    description,
    unit: isPlay ? "play" : unit,
    text: body.join("\n"),
  }));
}

const SNIPPETS = [...read({ ...sls, ...slsUpgrade }, "state"), ...read(puppet, "resource"), ...read(ansible, "task")];

/** The snippets whose prefix begins with the one word of a line, if they can stand there. */
export function snippetCompletion(workspace: Workspace, path: string, offset: number): Completion | undefined {
  const file = workspace.file(path);
  if (!file || file.text.slice(offset, file.endOfLine(offset)).trim()) return undefined;
  const line = { start: file.startOfLine(offset), end: offset };
  const [, indent, dash = "", word = ""] = /^([ \t]*)(- +)?([\w-]*)$/.exec(file.text.slice(line.start, offset)) ?? [];
  const named = SNIPPETS.filter(({ prefix }) => prefix.startsWith(word));
  if (indent === undefined || named.length === 0) return undefined;
  if (!path.endsWith(".sls") && !isManifestOrPlays(path, withoutLine(file, line))) return undefined;
  const units = unitsAt(workspace, path, line, indent);
  const fitting = named.filter(({ unit, text }) => units.includes(unit) && (!dash || text.startsWith("- ")));
  if (fitting.length === 0) return undefined;
  return {
    replaces: { start: line.start + indent.length, end: offset },
    isClosed: true,
    suggestions: fitting.map(({ title, prefix, description, text }) => ({
      label: dash + prefix,
      kind: "snippet",
      detail: title,
      documentation: description,
      snippet: text,
    })),
  };
}

function withoutLine({ text }: SourceFile, { start, end }: Range): string {
  return text.slice(0, start) + text.slice(end);
}

/** A snippet whose `text` is indented and spaced to replace `at`. */
export interface PlacedSnippet<Place = Range> extends Snippet {
  readonly at: Place;
}

/** Each try reads the file anew, so far from the cursor only its top level is tried. */
const MAX_INNER_TRIES = 200;

/** Each snippet for a file, at the first place from an offset on where it cuts nothing in two. */
export function placedSnippets(workspace: Workspace, path: string, offset: number): PlacedSnippet[] {
  const file = workspace.file(path);
  const gaps = new Map<Unit, Gap>();
  let tries = 0;
  for (const gap of file ? gapsFrom(file, offset) : []) {
    const isTopLevel = !gap.indent && !/[ \t]/.test(file?.text[gap.at.start] ?? "");
    if (++tries > MAX_INNER_TRIES && !isTopLevel) continue;
    const units = unitsAt(workspace, path, gap.at, gap.indent);
    for (const unit of units) if (!gaps.has(unit)) gaps.set(unit, gap);
    // Only after a task in a play is there more to look for: the place for a play.
    if (units.length > 0 && (!gap.indent || !units.includes("task"))) break;
  }
  return SNIPPETS.flatMap((snippet) => {
    const gap = gaps.get(snippet.unit);
    if (!gap) return [];
    return { ...snippet, at: gap.at, text: gap.before + snippet.text.replace(/^(?=.)/gm, gap.indent) + gap.after };
  });
}

/** Where lines can be put, with the line breaks that set them apart. */
interface Gap {
  readonly at: Range;
  readonly indent: string;
  readonly before: string;
  readonly after: string;
}

/** Each blank line and each start of a line, with each indentation that the lines above it have opened. */
function* gapsFrom(file: SourceFile, offset: number): Iterable<Gap> {
  const { text } = file;
  const indents: string[] = [""];
  for (let start = 0; start <= text.length; start = file.endOfLine(start) + 1) {
    const end = file.endOfLine(start);
    const line = text.slice(start, end);
    const indent = /^[ \t]*/.exec(line)?.[0] ?? "";
    const isBlank = indent === line;
    if (isBlank ? end >= offset : start >= offset) {
      const gap = { at: { start, end: isBlank ? end : start }, before: "", after: isBlank ? "" : "\n\n" };
      for (const each of new Set(isBlank && line ? [indent, ...indents] : [...indents, indent]))
        yield { ...gap, indent: each };
    }
    if (isBlank) continue;
    while ((indents[0]?.length ?? -1) >= indent.length && indents.length > 1) indents.shift();
    indents.unshift(...(/[:{]\s*$/.test(line) ? [`${indent}  `, indent] : [indent]));
    if (end === text.length)
      for (const each of indents) yield { at: { start: end, end }, indent: each, before: "\n\n", after: "\n" };
  }
}
