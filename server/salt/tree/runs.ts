// A Salt tree on disk: its roots, the renderings of its files, what includes what, and the top file.
// This file puts those together into the runs in which a file is judged.

import { getOrAdd, reachable } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { Series } from "../catalog/series.ts";
import type { Run, SlsDocument } from "../compile/model.ts";
import type { Host } from "../render/rendering.ts";
import { documentsOf } from "./documents.ts";
import { filesReaching, includedBy } from "./include-graph.ts";
import { placeOf, type SlsFile, type Tree } from "./layout.ts";
import { filesOfInclude, IncludeCache, isolatedRunOf, type Job, runsOfJob } from "./load.ts";
import { type Highstate, highstatesOf, topFileOf } from "./top.ts";

/** The series that the minions run; both where no version is set. 3007 compiles and orders as 3006 does. */
export function seriesOf(workspace: Workspace, path: string): Series[] {
  const { saltVersion } = settingsFor(workspace, path);
  if (saltVersion === undefined) return ["3006", "3008"];
  return [Number.parseInt(saltVersion, 10) >= 3008 ? "3008" : "3006"];
}

function isApplied({ role }: SlsDocument): boolean {
  return role === "state" || role === "orchestration" || role === "reactor";
}

/** A file applied alone, once for each of its renderings. */
function jobsOf(workspace: Workspace, path: string): Job[] {
  const place = placeOf(workspace, path);
  return documentsOf(workspace, path).flatMap((document, index) =>
    isApplied(document)
      ? {
          tree: place.tree,
          entry: path,
          files: [place],
          hosts: document.rendering.hosts,
          pinned: new Map([[path, index]]),
        }
      : [],
  );
}

export function jobOfHighstate(workspace: Workspace, tree: Tree, { document, hosts, includes }: Highstate): Job {
  const found = includes.map((include) => filesOfInclude(workspace, tree, include));
  const open = document.open || found.some((files) => files.length === 0);
  return { tree, entry: document.path, files: found.flat(), hosts, open };
}

/** The file applied alone. Each of its renderings is in a run, with the files that it includes on the same host. */
export const runsOf = query(unkeptRunsOf);

/** The same, for one look at them: where every file includes half the tree, their states would fill the memory. */
export function unkeptRunsOf(workspace: Workspace, path: string): readonly Run[] {
  return jobsOf(workspace, path).flatMap((job) => runsOfJob(workspace, job));
}

/** Each of a file's renderings with none of its includes. Unlike its runs, these cost the same however much it includes. */
export const isolatedRunsOf = query((workspace, path): readonly Run[] => {
  const { tree } = placeOf(workspace, path);
  return documentsOf(workspace, path)
    .filter(isApplied)
    .map((document) => isolatedRunOf(workspace, tree, document));
});

/** The runs that a tree's top file gives. */
export const highstateRunsOf = query((workspace, tree): readonly Run[] =>
  highstatesOf(workspace, tree).flatMap((highstate) =>
    runsOfJob(workspace, jobOfHighstate(workspace, tree, highstate)),
  ),
);

/**
 * The runs of the file alone, of each file that leads to it, and the highstates that do.
 * `aspectOf` says what the caller looks at in a rendering, or `undefined` for nothing. Renderings multiply, so of the
 * outer runs only enough are given for each aspect to meet each rendering of each other file, on each host.
 */
export function runsReaching(
  workspace: Workspace,
  path: string,
  aspectOf: (document: SlsDocument) => unknown = (document) => document,
): Run[] {
  const own = runsOf(workspace, path);
  if (own.length === 0) return [];
  const { tree } = placeOf(workspace, path);
  const top = topFileOf(workspace, tree);
  const reaching = filesReaching(workspace, path);
  const outerJobs = (entry: string): Job[] =>
    entry === top
      ? highstatesOf(workspace, tree).map((highstate) => jobOfHighstate(workspace, tree, highstate))
      : jobsOf(workspace, entry);
  const jobs = [...reaching]
    .slice(1)
    .flatMap(outerJobs)
    .filter(({ files }) => files.some((file) => reaching.has(file.path)));
  const cache = new IncludeCache(workspace, tree);
  const coverageOf = new Map<unknown, PairCoverage>();
  const aspects = new PairCoverage();
  const chosen = documentsOf(workspace, path).flatMap((document, index) => {
    const aspect = aspectOf(document);
    if (aspect === undefined || !aspects.add([aspect], document.rendering.hosts)) return [];
    return { document, index, met: getOrAdd(coverageOf, aspect, () => new PairCoverage()) };
  });
  const outer = jobs.flatMap((job) =>
    chosen.flatMap(({ document, index, met }) =>
      runsThrough(workspace, cache, job, document, index, reaching).filter((run) =>
        met.add([run.entry, ...run.documents], run.hosts),
      ),
    ),
  );
  return [...own, ...outer];
}

/** The hosts on which each of some things has been seen. */
class PairCoverage {
  private readonly seenOn = new Map<Host, Set<unknown>>();

  /** Whether any of it is new. */
  add(things: readonly unknown[], hosts: readonly Host[]): boolean {
    let isNew = false;
    for (const host of hosts) {
      const seen = getOrAdd(this.seenOn, host, () => new Set());
      const { size } = seen;
      for (const thing of things) seen.add(thing);
      isNew ||= seen.size > size;
    }
    return isNew;
  }
}

/** A job's runs that load one rendering of a file, also where a pillar must switch an include on. */
function runsThrough(
  workspace: Workspace,
  cache: IncludeCache,
  job: Job,
  { path, rendering }: SlsDocument,
  index: number,
  reaching: ReadonlySet<string>,
): Run[] {
  const loads = (run: Run): boolean => run.documents.some((document) => document.path === path);
  const hosts = job.hosts.filter((host) => rendering.hosts.includes(host));
  const pinned = new Map([...(job.pinned ?? []), [path, index]]);
  return runsOfJob(workspace, { ...job, hosts, pinned }, cache).flatMap((run) => {
    if (loads(run)) return [run];
    const detour = pinsLeadingOn(workspace, job, run, reaching);
    if (detour.length === 0) return [];
    return runsOfJob(workspace, { ...job, hosts: run.hosts, pinned: new Map([...detour, ...pinned]) }, cache).filter(
      loads,
    );
  });
}

/** For the files between a job and its goal: a rendering for the run's hosts that goes on, where the first does not. */
function pinsLeadingOn(workspace: Workspace, job: Job, run: Run, reaching: ReadonlySet<string>): [string, number][] {
  const onTheWay = (files: readonly SlsFile[]): string[] =>
    files.map(({ path }) => path).filter((path) => reaching.has(path));
  const between = reachable(onTheWay(job.files), (path) => onTheWay(includedBy(workspace, path)));
  return [...between].flatMap((path): [string, number][] => {
    const documents = documentsOf(workspace, path);
    const fits = ({ rendering }: SlsDocument): boolean => run.hosts.every((host) => rendering.hosts.includes(host));
    const goesOn = ({ includes }: SlsDocument): boolean =>
      includes.some((include) => filesOfInclude(workspace, job.tree, include).some((file) => reaching.has(file.path)));
    const index = documents.findIndex((document) => fits(document) && goesOn(document));
    return index > documents.findIndex(fits) ? [[path, index]] : [];
  });
}
