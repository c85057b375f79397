import { append, reachable } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Run, SlsDocument } from "../compile/model.ts";
import type { Host } from "../render/rendering.ts";
import { documentsOf } from "./documents.ts";
import { filesReaching, includedBy } from "./include-graph.ts";
import { placeOf, type SlsFile, type Tree } from "./layout.ts";
import { IncludeCache, type Job, type JobRun, runsOfJob } from "./load.ts";
import { highstateJobsOf, jobsOf, runsOf } from "./runs.ts";
import { topFileOf } from "./top.ts";

/**
 * The runs of the file alone, of each file that leads to it, and the highstates that do. The outer runs are those for the
 * renderings that are `wanted`.
 */
export function runsReaching(
  workspace: Workspace,
  path: string,
  wanted: (document: SlsDocument) => boolean = () => true,
): JobRun[] {
  const runs = [...runsOf(workspace, path)];
  if (runs.length === 0) return runs;
  const approach = new Approach(workspace, path);
  const goals = documentsOf(workspace, path)
    .map((document, index) => ({ document, index }))
    .filter(({ document }) => wanted(document));
  for (const job of approach.outerJobs()) {
    for (const { document, index } of goals) runs.push(...approach.runsThrough(job, document, index));
  }
  return runs;
}

/** The places of a tree's highstates in their list, by each file that they name. */
const highstatesByFile = query((workspace, tree): ReadonlyMap<string, readonly number[]> => {
  const places = new Map<string, number[]>();
  for (const [place, { files }] of highstateJobsOf(workspace, tree).entries())
    for (const { path } of files) append(places, path, place);
  return places;
});

/** The ways that lead to one file, through `include` and the top file. */
class Approach {
  private readonly tree: Tree;
  /** The file itself comes first. */
  private readonly onTheWay: ReadonlySet<string>;
  private readonly cache: IncludeCache;

  constructor(
    private readonly workspace: Workspace,
    private readonly path: string,
  ) {
    this.tree = placeOf(workspace, path).tree;
    this.onTheWay = filesReaching(workspace, path);
    this.cache = new IncludeCache(workspace, this.tree);
  }

  /** The jobs that apply a file on the way, the nearest first. */
  outerJobs(): Job[] {
    const top = topFileOf(this.workspace, this.tree);
    const entries = [...this.onTheWay].slice(1);
    return entries.flatMap((entry) => (entry === top ? this.highstateJobs() : jobsOf(this.workspace, entry)));
  }

  /** A job's runs that load one rendering of the file, also where a pillar must switch an include on. */
  runsThrough(job: Job, { rendering }: SlsDocument, index: number): JobRun[] {
    const runsWith = (hosts: readonly Host[], detour: readonly Pin[]): JobRun[] => {
      const pinned = new Map([...detour, ...(job.pinned ?? []), [this.path, index]]);
      return runsOfJob(this.workspace, { ...job, hosts, pinned }, this.cache);
    };
    const arrives = (run: Run): boolean => run.documents.some(({ path }) => path === this.path);
    const hosts = job.hosts.filter((host) => rendering.hosts.includes(host));
    return runsWith(hosts, []).flatMap((run) => {
      if (arrives(run)) return [run];
      const detour = this.detourOf(job, run.hosts);
      return detour.length > 0 ? runsWith(run.hosts, detour).filter(arrives) : [];
    });
  }

  private highstateJobs(): Job[] {
    const jobs = highstateJobsOf(this.workspace, this.tree);
    const byFile = highstatesByFile(this.workspace, this.tree);
    const places = new Set([...this.onTheWay].flatMap((path) => byFile.get(path) ?? []));
    return [...places].sort((a, b) => a - b).map((place) => jobs[place] as Job);
  }

  /** For the files between a job and the goal: a rendering for these hosts that goes on, where the first does not. */
  private detourOf(job: Job, hosts: readonly Host[]): Pin[] {
    const ahead = (files: readonly SlsFile[]): string[] =>
      files.map(({ path }) => path).filter((path) => this.onTheWay.has(path));
    const fits = ({ rendering }: SlsDocument): boolean => hosts.every((host) => rendering.hosts.includes(host));
    const goesOn = (document: SlsDocument): boolean => ahead(this.cache.includedBy(document).files).length > 0;
    const pins: Pin[] = [];
    for (const path of reachable(ahead(job.files), (file) => ahead(includedBy(this.workspace, file)))) {
      const documents = documentsOf(this.workspace, path);
      const index = documents.findIndex((document) => fits(document) && goesOn(document));
      if (index > documents.findIndex(fits)) pins.push([path, index]);
    }
    return pins;
  }
}

/** A file, and which of its renderings to take. */
type Pin = readonly [path: string, index: number];
