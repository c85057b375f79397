import { getOrAdd } from "../../base/collections.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { type Dialect, readSaltCall, type ScriptAnalysis } from "../../syntax/commands/read.ts";
import type { Run, State } from "../compile/model.ts";
import { callsOf, type SaltCall } from "./calls.ts";
import { filesAt, type HostFile, isSameFile } from "./deliveries.ts";

/** A reading holds wherever the paths that it looked at hold the same. */
interface Kept {
  readonly analysis: ScriptAnalysis;
  readonly dialect: Dialect | undefined;
  readonly found: readonly (readonly [path: string, HostFile | undefined])[];
}

/** A state is in many runs, and nearly always does the same in each. An edit to its file drops what is kept for it. */
const keptByFile = new WeakMap<object, Map<string, Kept[]>>();
const keptByCall = new WeakMap<SaltCall, Kept[]>();
const MOST_KEPT = 12;
/** A Windows task is looked up, and kept track of, like a file whose path starts with this. */
const TASK = "\0task:";

/** What a call does in a run: one reading, or in a draft one for each script that it might find. */
export function analysesOf(
  workspace: Workspace,
  state: State,
  run: Run,
  call: SaltCall,
  followsTasks = true,
): ScriptAnalysis[] {
  const { document } = state.declaration;
  // Salt's own service code is judged as such on every platform, so only what differs there learns of Windows.
  const isCmd = !call.fun.startsWith("service.") && run.hosts.every((host) => host === "Windows");
  const kept = getOrAdd(keptByCall, call, () => {
    const table = getOrAdd(keptByFile, workspace.file(document.path) ?? document, () => new Map<string, Kept[]>());
    return getOrAdd(table, JSON.stringify(call), (): Kept[] => []);
  });
  const dialect = isCmd ? "cmd" : undefined;
  const analyses: ScriptAnalysis[] = [];
  for (let choice = 0, choices = 1; choice < choices; choice++) {
    const find = (path: string): HostFile | undefined => {
      if (path.startsWith(TASK)) return followsTasks ? taskIn(workspace, run, path.slice(TASK.length)) : undefined;
      const files = filesAt(workspace, run, state, path);
      choices = Math.max(choices, files.length);
      return files[choice] ?? files[0];
    };
    let match = kept.find(
      (each) => each.dialect === dialect && each.found.every(([path, file]) => isSameFile(file, find(path))),
    );
    if (!match) {
      match = read(call, dialect, find);
      kept.length = Math.min(kept.unshift(match), MOST_KEPT);
    }
    analyses.push(match.analysis);
  }
  return analyses;
}

function taskIn(workspace: Workspace, run: Run, name: string): HostFile | undefined {
  const task = run.states
    .flatMap((state) => callsOf(state).flatMap((call) => analysesOf(workspace, state, run, call, false)))
    .findLast(({ tasks }) => tasks.has(name))
    ?.tasks.get(name);
  return task && { script: undefined, source: undefined, task };
}

function read(
  { fun, args, kwargs }: SaltCall,
  dialect: Dialect | undefined,
  find: (path: string) => HostFile | undefined,
): Kept {
  const found = new Map<string, HostFile | undefined>();
  const look = (path: string): HostFile | undefined => {
    if (!found.has(path)) found.set(path, find(path));
    return found.get(path);
  };
  const analysis = readSaltCall(fun, args, kwargs, {
    dialect,
    findScript: (path) => look(path)?.script,
    sourceOf: (path) => look(path)?.source,
    findTask: (name) => look(TASK + name)?.task,
  });
  return { analysis, dialect, found: [...found] };
}
