import { getOrAdd } from "../../base/collections.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { readScript, type Script } from "../../syntax/commands/read.ts";
import { hasTags } from "../../syntax/jinja/syntax/lexer.ts";
import type { Run, State } from "../compile/model.ts";
import { renderText, templateOf } from "../render/render.ts";
import type { Rendering } from "../render/rendering.ts";
import { resolveSaltUrl, rootsOf } from "../tree/layout.ts";
import { keywordsOf, textsArgument } from "./arguments.ts";

/** A state can hand its templates a large map. Its arguments are made anew when its roots change. */
const keysOfState = new WeakMap<State["arguments"], Map<string, string>>();

/** The text of the first `salt://` source that the tree has, rendered if the state says that it is a template. */
export function sourceText(workspace: Workspace, run: Run, state: State, urls: readonly string[]): Script | undefined {
  const from = state.declaration.document.path;
  const path = urls.map((url) => resolveSaltUrl(workspace, from, url)).find((found) => found !== undefined);
  const file = path === undefined ? undefined : workspace.file(path);
  if (!file || !state.arguments.has("template") || !hasTags(file.text))
    return file && { text: file.text, path: file.path };
  const keys = getOrAdd(keysOfState, state.arguments, () => new Map<string, string>());
  const key = getOrAdd(keys, file.path, () => {
    const { defaults, context } = keywordsOf(state);
    return JSON.stringify([file.path, rootsOf(workspace, from), Object.assign({}, defaults, context)]);
  });
  const best = renderingsOf(workspace, key).find(({ hosts }) => hosts.some((host) => run.hosts.includes(host)));
  if (!best) return { text: withoutTags(workspace, file.path), path: file.path };
  return { text: best.text, path: file.path, locate: (range) => best.map.locate(range) };
}

/** The ways in which a template can come out, from the one that does the most as a script to the one that does least. */
const renderingsOf = query((workspace, key): readonly Rendering[] => {
  const [path, roots, context] = JSON.parse(key) as [string, string[], Record<string, unknown>];
  const sound = renderText(workspace, { path, roots, context }).filter(({ errors }) => errors.length === 0);
  const counts = new Map<string, number>();
  const doings = ({ text }: Rendering): number => getOrAdd(counts, text, () => readScript(text).effects.length);
  return sound.sort((a, b) => (a.text === b.text ? 0 : doings(b) - doings(a)));
});

/** For a template that doesn't render: each branch counts, and every offset is kept. */
const withoutTags = query((workspace, path): string => {
  const { text, tags } = templateOf(workspace, path);
  let result = "";
  for (const { kind, start, end } of tags) {
    const filler = kind === "output" ? UNKNOWN : " ";
    result += text.slice(result.length, start) + filler.repeat(end - start);
  }
  return result + text.slice(result.length);
});

/** The lines that a `file` state writes, as far as the tree shows them, less comments. */
export function linesWritten({ workspace, run, state }: { workspace: Workspace; run: Run; state: State }): string {
  if (state.module !== "file") return "";
  const given = ["contents", "text", "content", "repl"].flatMap((name) => textsArgument(state, name));
  const delivered = sourceText(workspace, run, state, textsArgument(state, "source"))?.text ?? "";
  return [...given, delivered].join("\n").replace(/^[ \t]*#.*/gm, "");
}
