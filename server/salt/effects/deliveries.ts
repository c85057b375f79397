import { pathKey } from "../../commands/paths.ts";
import type { ReadOptions, Script } from "../../commands/read.ts";
import { UNKNOWN } from "../../text/unknown.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { getOrAdd } from "../compile/collections.ts";
import type { Run, State } from "../compile/model.ts";
import { templateOf } from "../render/render.ts";
import { resolveSaltUrl } from "../tree/layout.ts";
import { textsArgument } from "./arguments.ts";

const deliveries = new WeakMap<Run, ReadonlyMap<string, State>>();

/** The state of a run that puts a file at a path of the host, by itself or with its folder. */
function delivererOf(run: Run, path: string): { state: State; below: string } | undefined {
  const byPath = getOrAdd(deliveries, run, () => {
    const files = run.states.filter(({ module, fun }) => module === "file" && (fun === "managed" || fun === "recurse"));
    return new Map(files.map((state) => [pathKey(state.name), state]));
  });
  const key = pathKey(path);
  // A bare name is looked up on PATH.
  const candidates = key.includes("/")
    ? [key]
    : ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin"].map((folder) => `${folder}/${key}`);
  for (const candidate of candidates) {
    for (let end = candidate.length; end > 0; end = candidate.lastIndexOf("/", end - 1)) {
      const state = byPath.get(candidate.slice(0, end));
      if (state && (state.fun === "recurse") === end < candidate.length) return { state, below: candidate.slice(end) };
    }
  }
  return undefined;
}

/** The text of the first `salt://` source that the tree has. Jinja tags in a template stand for unknown text. */
export function sourceText(workspace: Workspace, state: State, urls: readonly string[]): Script | undefined {
  const from = state.declaration.document.path;
  const path = urls.map((url) => resolveSaltUrl(workspace, from, url)).find((found) => found !== undefined);
  const file = path === undefined ? undefined : workspace.file(path);
  return (
    file && { text: state.arguments.has("template") ? withoutTags(workspace, file.path) : file.text, path: file.path }
  );
}

/** Keeps every offset, so that a command can be pointed at. Each branch of the template counts. */
function withoutTags(workspace: Workspace, path: string): string {
  const { text, tags } = templateOf(workspace, path);
  let result = "";
  for (const { kind, start, end } of tags) {
    const filler = kind === "output" ? UNKNOWN : " ";
    result += text.slice(result.length, start) + filler.repeat(end - start);
  }
  return result + text.slice(result.length);
}

/** How the commands of `reader` learn what the files that they name hold, and where those come from. */
export function filesOfRun(
  workspace: Workspace,
  run: Run,
  reader: State,
): Pick<ReadOptions, "findScript" | "sourceOf"> {
  const sourcesOf = (path: string): string[] => {
    const found = delivererOf(run, path);
    return found ? textsArgument(found.state, "source").map((source) => source + found.below) : [];
  };
  return {
    sourceOf: (path) => sourcesOf(path)[0],
    findScript(path) {
      if (path.startsWith("salt://")) return sourceText(workspace, reader, [path]);
      const state = delivererOf(run, path)?.state;
      if (!state) return undefined;
      const contents = textsArgument(state, "contents");
      return contents.length > 0 ? { text: contents.join("\n") } : sourceText(workspace, state, sourcesOf(path));
    },
  };
}
