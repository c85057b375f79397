import { append, getOrAdd } from "../../base/collections.ts";
import { forRecentTexts } from "../../base/text/recent.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Script, Task } from "../../syntax/commands/read.ts";
import { onSearchPath, pathKey } from "../../syntax/commands/words/paths.ts";
import type { Run, State } from "../compile/model.ts";
import { familyHeadOf, familyOf } from "../tree/include-graph.ts";
import { outlineOf } from "../tree/outline.ts";
import { isolatedRunsOf } from "../tree/runs.ts";
import { textsArgument } from "./arguments.ts";
import { sourceText } from "./sources.ts";

interface Delivery {
  readonly run: Run;
  readonly state: State;
  /** The rest of the path, where the state delivers a folder above it. */
  readonly below: string;
}

/** Each path that a state could name to put a file at `key`, with what then lies below it. A bare name is on PATH. */
const waysTo = forRecentTexts(100_000, (key) => {
  const ways: { readonly name: string; readonly below: string }[] = [];
  for (const whole of key.includes("/") ? [key] : onSearchPath(key)) {
    for (let end = whole.length; end > 0; end = whole.lastIndexOf("/", end - 1))
      ways.push({ name: whole.slice(0, end), below: whole.slice(end) });
  }
  return ways;
});

const deliveries = new WeakMap<Run, ReadonlyMap<string, State>>();

/** The state of a run that puts a file at a path of the host, by itself or with its folder. */
function deliveryIn(run: Run, key: string): Delivery | undefined {
  const byPath = getOrAdd(deliveries, run, () => {
    const files = run.states.filter(({ module, fun }) => module === "file" && (fun === "managed" || fun === "recurse"));
    return new Map(files.map((state) => [pathKey(state.name), state]));
  });
  for (const { name, below } of byPath.size > 0 ? waysTo(key) : []) {
    const state = byPath.get(name);
    if (state && (state.fun === "recurse") === (below !== "")) return { run, state, below };
  }
  return undefined;
}

const fileStatesIn = query((workspace, head): ReadonlyMap<string, readonly string[]> => {
  const holders = new Map<string, string[]>();
  for (const path of familyOf(workspace, head)) {
    for (const { module, name } of outlineOf(workspace, path).named)
      if (module === "file") append(holders, pathKey(name), path);
  }
  return holders;
});

/** All that the files of a family may put at a path. */
const possibleFiles = query(
  (workspace, headAndKey): readonly HostFile[] => {
    const [head = "", key = ""] = headAndKey.split("\0");
    const holders = fileStatesIn(workspace, head);
    const files: HostFile[] = [];
    for (const path of new Set(waysTo(key).flatMap(({ name }) => holders.get(name) ?? []))) {
      for (const delivery of isolatedRunsOf(workspace, path).flatMap((draft) => deliveryIn(draft, key) ?? [])) {
        const file = fileOf(workspace, delivery);
        if (!files.some((other) => isSameFile(other, file))) files.push(file);
      }
    }
    return files;
  },
  (a, b) => a.length === b.length && a.every((file, index) => isSameFile(file, b[index])),
);

function fileOf(workspace: Workspace, { run, state, below }: Delivery): HostFile {
  const sources = textsArgument(state, "source").map((source) => source + below);
  const contents = textsArgument(state, "contents");
  const script = contents.length > 0 ? { text: contents.join("\n") } : sourceText(workspace, run, state, sources);
  return { script, source: sources[0] };
}

/** What a file of the host holds, and where it comes from. */
export interface HostFile {
  readonly script: Script | undefined;
  readonly source: string | undefined;
  /** In place of both, where the name of a Windows task was looked up. */
  readonly task?: Task;
}

/** What the commands of `reader` find at a path. Only a draft can give several answers: it has all its family's files. */
export function filesAt(workspace: Workspace, run: Run, reader: State, path: string): readonly HostFile[] {
  if (path.startsWith("salt://")) return [{ script: sourceText(workspace, run, reader, [path]), source: undefined }];
  const key = pathKey(path);
  if (run.isIsolated) return possibleFiles(workspace, `${familyHeadOf(workspace, run.entry)}\0${key}`);
  const delivery = deliveryIn(run, key);
  return delivery ? [fileOf(workspace, delivery)] : [];
}

export function isSameFile(a: HostFile | undefined, b: HostFile | undefined): boolean {
  return (
    a?.task?.line === b?.task?.line &&
    a?.source === b?.source &&
    a?.script?.path === b?.script?.path &&
    a?.script?.text === b?.script?.text
  );
}
