import type { Dialect, ScriptAnalysis, Task } from "../../syntax/commands/read.ts";
import type { State } from "../compile/model.ts";
import { analyse } from "./analysis-cache.ts";
import { callsOf, type SaltCall } from "./calls.ts";
import type { DeliveredFiles, HostFile } from "./deliveries.ts";
import { mayRunOnWindowsAlone } from "./isolation.ts";

/**
 * What a call does in a run. That is one analysis, but an isolated run stands for many runs, and so gets one for each
 * shell that the call might meet and for each script that it might find.
 */
export function analysesOf(state: State, call: SaltCall, files: DeliveredFiles, followsTasks = true): ScriptAnalysis[] {
  const findTask = (name: string): Task | undefined => (followsTasks ? taskIn(files, name) : undefined);
  const analyses: ScriptAnalysis[] = [];
  for (const dialect of dialectsOf(call, files)) {
    // Turn n takes the n-th file that each path may hold. Reading one script can bring further paths to light.
    for (let turn = 0, turns = 1; turn < turns; turn++) {
      const findFile = (path: string): HostFile | undefined => {
        const possible = files.at(path, state);
        turns = Math.max(turns, possible.length);
        return possible[turn] ?? possible[0];
      };
      analyses.push(analyse(files.workspace, state, call, { dialect, findFile, findTask }));
    }
  }
  return analyses;
}

/** `undefined` leaves the shell to be told from the command. */
function dialectsOf({ fun }: SaltCall, { workspace, run }: DeliveredFiles): (Dialect | undefined)[] {
  // Salt's own service code is judged as such on every platform.
  if (fun.startsWith("service.") || !run.hosts.includes("Windows")) return [undefined];
  if (run.hosts.length === 1) return ["cmd"];
  return run.isIsolated && mayRunOnWindowsAlone(workspace, run.entry) ? [undefined, "cmd"] : [undefined];
}

/** The Windows task of that name that the run creates last. */
function taskIn(files: DeliveredFiles, name: string): Task | undefined {
  return files.run.states
    .flatMap((state) => callsOf(state).flatMap((call) => analysesOf(state, call, files, false)))
    .findLast(({ tasks }) => tasks.has(name))
    ?.tasks.get(name);
}
