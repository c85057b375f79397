import { getOrAdd } from "../../base/collections.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { readScript, type Script } from "../../syntax/commands/read.ts";
import type { YamlNode } from "../../syntax/yaml/node.ts";
import type { Run, State } from "../compile/model.ts";
import { hostsOf, renderText, templateOf } from "../render/render.ts";
import type { Rendering } from "../render/rendering.ts";
import { placeOf, resolveSaltUrl, rootsOfTree, type Tree } from "../tree/layout.ts";
import { argumentOf, textsArgument, writtenData } from "./arguments.ts";

/** Of a script's renderings, the one that does the most counts. Of other text, it is the closest to an empty pillar. */
type Use = "script" | "text";

/**
 * The text of the first `salt://` source that the tree has, rendered if the state says that it is a template.
 * Only an isolated run gets several: the one that each of its hosts would get.
 */
export function sourceTexts(workspace: Workspace, run: Run, state: State, urls: readonly string[], use: Use): Script[] {
  const from = state.declaration.document.path;
  const path = urls.map((url) => resolveSaltUrl(workspace, from, url)).find((found) => found !== undefined);
  const file = path === undefined ? undefined : workspace.file(path);
  if (!file) return [];
  if (!state.arguments.has("template") || templateOf(workspace, file.path).tags.length === 0)
    return [{ text: file.text, path: file.path }];
  const { tree } = placeOf(workspace, from);
  const renderings = renderingsGiven(
    workspace,
    file.path,
    tree,
    use,
    argumentOf(state, "defaults"),
    argumentOf(state, "context"),
  );
  const groups = run.isIsolated ? run.hosts.map((host) => [host]) : [run.hosts];
  const chosen = groups.map((group) => renderings.find(({ hosts }) => hosts.some((host) => group.includes(host))));
  return [...new Set(chosen)].map((rendering) =>
    rendering
      ? { text: rendering.text, path: file.path, locate: (range) => rendering.map.locate(range) }
      : { text: withoutTags(workspace, file.path), path: file.path },
  );
}

/** A state can hand its templates a large map, so that is turned into data only once. */
const renderingsGiven = query(
  (workspace, path, tree: Tree, use: Use, defaults: YamlNode | undefined, context: YamlNode | undefined) => {
    const variables = Object.assign({}, defaults && writtenData(defaults), context && writtenData(context));
    return renderingsOf(workspace, path, tree, use, JSON.stringify(variables));
  },
);

/** The ways in which a template can come out, the one that counts first. */
const renderingsOf = query((workspace, path, tree: Tree, use: Use, variables: string): readonly Rendering[] => {
  const request = { path, roots: rootsOfTree(tree), context: JSON.parse(variables) };
  const isSound = ({ errors }: Rendering): boolean => errors.length === 0;
  if (use === "text" && !workspace.options.exhaustive) {
    const closest = renderText(workspace, { ...request, like: { hosts: hostsOf(workspace) } });
    if (closest.every(isSound)) return closest;
  }
  const sound = renderText(workspace, request).filter(isSound);
  if (use === "text") return sound;
  const counts = new Map<string, number>();
  const effectCount = ({ text }: Rendering): number => getOrAdd(counts, text, () => readScript(text).effects.length);
  return sound.sort((a, b) => (a.text === b.text ? 0 : effectCount(b) - effectCount(a)));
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
  const delivered = sourceTexts(workspace, run, state, textsArgument(state, "source"), "text").map(({ text }) => text);
  return [...given, ...delivered].join("\n").replace(/^[ \t]*#.*/gm, "");
}
