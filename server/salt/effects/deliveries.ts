import { append } from "../../base/collections.ts";
import { forRecentTexts } from "../../base/text/recent.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Script } from "../../syntax/commands/read.ts";
import { onSearchPath, pathKey } from "../../syntax/commands/words/paths.ts";
import type { Run, State } from "../compile/model.ts";
import { familyHeadOf, familyOf } from "../tree/include-graph.ts";
import { namesFolderOfTree, resolveSaltUrl } from "../tree/layout.ts";
import { outlineOf } from "../tree/outline.ts";
import { runsReaching } from "../tree/runs-reaching.ts";
import { textsArgument } from "./arguments.ts";
import { needsRealRuns, standInsOf } from "./isolation.ts";
import { sourceTexts } from "./sources.ts";

/** What a file of the host holds, and where it comes from. */
export interface HostFile {
  readonly script: Script | undefined;
  readonly source: string | undefined;
}

export function isSameFile(a: HostFile | undefined, b: HostFile | undefined): boolean {
  return a?.source === b?.source && a?.script?.path === b?.script?.path && a?.script?.text === b?.script?.text;
}

/** The files that the states of a run put on its hosts, where its commands can find them. */
export class DeliveredFiles {
  private byPath: ReadonlyMap<string, State> | undefined;

  constructor(
    readonly workspace: Workspace,
    readonly run: Run,
  ) {}

  /** What the commands of `reader` find at a path. Only an isolated run gives several: it has its whole family's files. */
  at(path: string, reader: State): readonly HostFile[] {
    const { workspace, run } = this;
    if (path.startsWith("salt://"))
      return sourceTexts(workspace, run, reader, [path], "script").map((script) => ({ script, source: undefined }));
    const key = pathKey(path);
    return run.isIsolated ? possibleFiles(workspace, familyHeadOf(workspace, run.entry), key) : this.ownAt(key);
  }

  /** What the run's own states put at a path, by itself or with its folder. */
  ownAt(key: string): HostFile[] {
    this.byPath ??= new Map(this.run.states.filter(delivers).map((state) => [pathKey(state.name), state]));
    for (const { name, below } of this.byPath.size > 0 ? waysTo(key) : []) {
      const state = this.byPath.get(name);
      if (state && (state.fun === "recurse") === (below !== "")) return this.filesOf(state, below);
    }
    return [];
  }

  /** The folder that a state copies is in the tree, and has no such file. */
  private lacks(state: State, below: string): boolean {
    const { path } = state.declaration.document;
    return textsArgument(state, "source").every(
      (url) => namesFolderOfTree(this.workspace, path, url) && !resolveSaltUrl(this.workspace, path, url + below),
    );
  }

  private filesOf(state: State, below: string): HostFile[] {
    const sources = textsArgument(state, "source").map((source) => source + below);
    if (below !== "" && this.lacks(state, below)) return [];
    const contents = textsArgument(state, "contents");
    const scripts =
      contents.length > 0
        ? [{ text: contents.join("\n") }]
        : sourceTexts(this.workspace, this.run, state, sources, "script");
    return (scripts.length > 0 ? scripts : [undefined]).map((script) => ({ script, source: sources[0] }));
  }
}

function delivers({ module, fun }: State): boolean {
  return module === "file" && (fun === "managed" || fun === "recurse");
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

/** The files of a family with a `file` state for each path. */
const fileStatesIn = query((workspace, head): ReadonlyMap<string, readonly string[]> => {
  const holders = new Map<string, string[]>();
  for (const path of familyOf(workspace, head)) {
    for (const { module, name } of outlineOf(workspace, path).named)
      if (module === "file") append(holders, pathKey(name), path);
  }
  return holders;
});

/** Enough runs to show all that a file delivers. */
const deliveriesOf = query((workspace, path): readonly DeliveredFiles[] => {
  const standIns = standInsOf(workspace, path);
  const isUnclear = (state: State): boolean => state.module === "file" && needsRealRuns(workspace, state);
  const real = standIns.some(({ states }) => states.some(isUnclear)) ? runsReaching(workspace, path) : [];
  return [...standIns, ...real].map((run) => new DeliveredFiles(workspace, run));
});

/** All that the files of a family may put at a path. */
const possibleFiles = query(
  (workspace, head, key: string): readonly HostFile[] => {
    const holders = fileStatesIn(workspace, head);
    const files: HostFile[] = [];
    for (const path of new Set(waysTo(key).flatMap(({ name }) => holders.get(name) ?? []))) {
      for (const file of deliveriesOf(workspace, path).flatMap((delivered) => delivered.ownAt(key)))
        if (!files.some((other) => isSameFile(other, file))) files.push(file);
    }
    return files;
  },
  (a, b) => a.length === b.length && a.every((file, index) => isSameFile(file, b[index])),
);
