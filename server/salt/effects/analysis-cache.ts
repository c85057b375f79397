import { getOrAdd } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { type Dialect, readSaltCall, type ScriptAnalysis, type Task } from "../../syntax/commands/read.ts";
import type { State } from "../compile/model.ts";
import type { SaltCall } from "./calls.ts";
import { type HostFile, isSameFile } from "./deliveries.ts";

/** All that a call can learn of its host. */
export interface Surroundings {
  readonly dialect: Dialect | undefined;
  findFile(path: string): HostFile | undefined;
  findTask(name: string): Task | undefined;
}

/** An analysis with what it learnt of its host. It holds wherever that is the same. */
interface Recorded {
  readonly analysis: ScriptAnalysis;
  readonly dialect: Dialect | undefined;
  readonly files: readonly (readonly [path: string, HostFile | undefined])[];
  readonly tasks: readonly (readonly [name: string, Task | undefined])[];
}

/** Each edit of a script adds an analysis to the calls that run it, so the oldest are dropped. */
const MOST_KEPT = 12;

/** The analyses of a file's calls. An edit to the file empties it. */
const recordedIn = query((workspace, path): Map<string, Recorded[]> => {
  workspace.file(path);
  return new Map();
});

/** A state is in many runs and nearly always does the same in each, so its call is read again only where it may not. */
export function analyse(
  workspace: Workspace,
  state: State,
  call: SaltCall,
  surroundings: Surroundings,
): ScriptAnalysis {
  if (workspace.options.exhaustive) return record(call, surroundings).analysis;
  const kept = getOrAdd(recordedIn(workspace, state.declaration.document.path), JSON.stringify(call), () => []);
  const known = kept.find((recorded) => holdsIn(recorded, surroundings));
  if (known) return known.analysis;
  const fresh = record(call, surroundings);
  kept.unshift(fresh);
  kept.splice(MOST_KEPT);
  return fresh.analysis;
}

function holdsIn({ dialect, files, tasks }: Recorded, surroundings: Surroundings): boolean {
  return (
    dialect === surroundings.dialect &&
    files.every(([path, file]) => isSameFile(file, surroundings.findFile(path))) &&
    tasks.every(([name, task]) => task?.line === surroundings.findTask(name)?.line)
  );
}

function record({ fun, args, kwargs }: SaltCall, { dialect, findFile, findTask }: Surroundings): Recorded {
  const files = new Map<string, HostFile | undefined>();
  const tasks = new Map<string, Task | undefined>();
  const analysis = readSaltCall(fun, args, kwargs, {
    dialect,
    findScript: (path) => getOrAdd(files, path, findFile)?.script,
    sourceOf: (path) => getOrAdd(files, path, findFile)?.source,
    findTask: (name) => getOrAdd(tasks, name, findTask),
  });
  return { analysis, dialect, files: [...files], tasks: [...tasks] };
}
