import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import { Compiler } from "../evaluate/compiler.ts";
import { WINDOWS_HOSTS } from "../evaluate/hosts.ts";
import { inEveryWorld, type World } from "../evaluate/world.ts";
import { keyOf, type Unit, unitsAt } from "../project/outline.ts";
import { Project } from "../project/project.ts";
import { Run } from "./run.ts";

/** Shared among a tree's units. Each role of a large site compiles the same base again, in every world. */
const STEPS_FOR_TREE = 30_000_000;

interface Compiled {
  readonly runs: readonly Run[];
  /** The keys of the classes and defined types that are part of any of them. */
  readonly reached: ReadonlySet<string>;
  /** The note for a limit that kept one of them from a part of the code. */
  readonly limit?: Problem;
}

/** The runs that start from one node, class or defined type. */
export function compile(workspace: Workspace, entry: Unit): Compiled {
  const project = new Project(workspace, entry.path);
  const unixRuns: Run[] = [];
  const reached = new Set<string>();
  let limit: Problem | undefined;
  let stepsLeft = STEPS_FOR_TREE / project.size;
  const runIn = (world: World, isThorough: boolean): Run => {
    const compiler = new Compiler(project, world, entry, isThorough);
    limit = compiler.compile() ?? limit;
    stepsLeft -= compiler.budget.steps;
    for (const unit of compiler.reached) reached.add(keyOf(unit));
    return new Run(compiler.catalog, project, world.hosts, world.hosts === WINDOWS_HOSTS ? unixRuns : undefined);
  };
  const runToJudgeIn = (world: World): Run => {
    const quick = runIn(world, false);
    // After a restart of the server, any module's files count.
    const run = quick.steps.some((it) => it.effectsOn("puppet-server", "restart").length > 0)
      ? runIn(world, true)
      : quick;
    if (!run.onUnix) unixRuns.push(run);
    return run;
  };
  const runs = inEveryWorld(runToJudgeIn, () => stepsLeft < 0);
  return { runs, reached, limit };
}

/**
 * Makes a function that judges a manifest in every run that reaches it. A class that the tree declares is judged only
 * as it is declared there; any other is judged alone, with its defaults. Each run is judged once for all its files.
 */
export function inRunsReaching<T>(judge: (compiled: Compiled) => T): (workspace: Workspace, path: string) => T[] {
  const verdictOn = query((workspace, key) => {
    const entry = unitsAt(workspace, key.slice(key.indexOf(" ") + 1)).find((unit) => keyOf(unit) === key);
    const compiled = entry ? compile(workspace, entry) : { runs: [], reached: new Set<string>() };
    return { verdict: judge(compiled), reached: compiled.reached };
  });
  return (workspace, path) => {
    const covered = new Set<string>();
    const project = new Project(workspace, path);
    return project.unitsLeadingHere().flatMap((unit) => {
      if (covered.has(keyOf(unit)) || !project.mayMatter(unit)) return [];
      const { verdict, reached } = verdictOn(workspace, keyOf(unit));
      for (const key of reached) covered.add(key);
      return [verdict];
    });
  };
}
