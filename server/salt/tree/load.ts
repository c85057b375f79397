import { isDeepStrictEqual } from "node:util";
import { getOrAdd, lazy } from "../../base/collections.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Series } from "../catalog/series.ts";
import { stateCatalog } from "../catalog/states.ts";
import { type Compiled, compile } from "../compile/compile.ts";
import type { Include, Loaded, Run, RunOrder, SlsDocument } from "../compile/model.ts";
import { orderStates } from "../order/order.ts";
import type { Host } from "../render/rendering.ts";
import { customStatesIn } from "./custom-states.ts";
import { documentsIn } from "./documents.ts";
import { findSls, type SlsFile, type Tree } from "./layout.ts";

/** What to apply, and for which hosts. */
export interface Job {
  readonly tree: Tree;
  readonly entry: string;
  readonly files: readonly SlsFile[];
  readonly hosts: readonly Host[];
  /** More is applied than `files`. */
  readonly open?: boolean;
  /** Which rendering to take of these files. Of every other, each host gets its first. */
  readonly pinned?: ReadonlyMap<string, number>;
}

/** A run, with the job that gives it. */
export interface JobRun extends Run {
  readonly job: Job;
}

const filesOfName = query(findSls, isDeepStrictEqual);

/** The files that an entry of `include` or of a top file loads. Other environments are not known. */
export function filesOfInclude(workspace: Workspace, tree: Tree, { sls, saltenv }: Include): readonly SlsFile[] {
  if (sls === undefined || (saltenv !== undefined && saltenv !== "base")) return [];
  return filesOfName(workspace, tree, sls);
}

/** What has been looked up in a tree, for the length of one query: its jobs load the same files over and over. */
export class IncludeCache {
  private readonly documents = new Map<SlsFile, readonly SlsDocument[]>();
  private readonly includes = new Map<SlsDocument, { readonly files: readonly SlsFile[]; readonly open: boolean }>();

  constructor(
    protected readonly workspace: Workspace,
    protected readonly tree: Tree,
  ) {}

  documentsOf(file: SlsFile): readonly SlsDocument[] {
    return getOrAdd(this.documents, file, () => documentsIn(this.workspace, this.tree, file));
  }

  /** `open` if one of its includes finds no file. */
  includedBy(document: SlsDocument): { readonly files: readonly SlsFile[]; readonly open: boolean } {
    return getOrAdd(this.includes, document, () => {
      const found = document.includes.map((include) => filesOfInclude(this.workspace, this.tree, include));
      return { files: found.flat(), open: found.some((files) => files.length === 0) };
    });
  }
}

/** The runs of a job: one for each group of its hosts that gets the same renderings. */
export function runsOfJob(workspace: Workspace, job: Job, cache = new IncludeCache(workspace, job.tree)): JobRun[] {
  const runs: JobRun[] = [];
  for (let { hosts } = job; hosts.length > 0; ) {
    const loaded = load(cache, job, hosts);
    runs.push(Object.assign(new LoadedRun(workspace, job, loaded), { job }));
    hosts = hosts.filter((host) => !loaded.hosts.includes(host));
  }
  return runs;
}

/** One rendering with none of its includes, which stands for every run that it can be in. `others` come after it. */
export function isolatedRunOf(workspace: Workspace, tree: Tree, document: SlsDocument, ...others: SlsDocument[]): Run {
  const documents = [document, ...others];
  const loaded = {
    documents,
    numbered: documents,
    loadedThrough: documents.map(() => 0),
    hosts: document.rendering.hosts,
    open: true,
  };
  return new LoadedRun(workspace, { tree, entry: document.path }, loaded, true);
}

interface Load extends Loaded {
  readonly hosts: readonly Host[];
  readonly open: boolean;
}

interface Frame {
  readonly document: SlsDocument | undefined;
  readonly place: number;
  readonly files: Iterator<SlsFile>;
}

/** Loads a job for the first of `candidates`, and finds which of the others get the same. */
function load(cache: IncludeCache, job: Job, candidates: readonly Host[]): Load {
  let hosts = candidates;
  let open = job.open ?? false;
  const choose = (file: SlsFile): SlsDocument | undefined => {
    const all = cache.documentsOf(file);
    if (all.length < 2) return all[0];
    const index = job.pinned?.get(file.path);
    if (index !== undefined && index < all.length) return all[index];
    const firstFor = (host: Host | undefined): SlsDocument | undefined =>
      all.find(({ rendering }) => host !== undefined && rendering.hosts.includes(host));
    const chosen = firstFor(hosts[0]);
    if (hosts.length > 1) hosts = hosts.filter((host) => firstFor(host) === chosen);
    return chosen;
  };
  const documents: SlsDocument[] = [];
  const numbered: SlsDocument[] = [];
  const loadedThrough: number[] = [];
  const seen = new Set<string>();
  const stack: Frame[] = [{ document: undefined, place: -1, files: job.files.values() }];
  for (let frame = stack.at(-1); frame; frame = stack.at(-1)) {
    const { done, value: file } = frame.files.next();
    if (done) {
      stack.pop();
      if (!frame.document) continue;
      numbered.push(frame.document);
      loadedThrough[frame.place] = documents.length - frame.place - 1;
    } else if (!seen.has(file.sls)) {
      seen.add(file.sls);
      const document = choose(file);
      open ||= document?.open ?? true;
      if (!document) continue;
      const included = cache.includedBy(document);
      open ||= included.open;
      stack.push({ document, place: documents.length, files: included.files.values() });
      documents.push(document);
      loadedThrough.push(0);
    }
  }
  return { documents, numbered, loadedThrough, hosts, open };
}

/** Compiled when its states are first asked for. It is a class, since objects with getters of their own are slow. */
class LoadedRun implements Run {
  readonly entry: string;
  readonly documents: readonly SlsDocument[];
  readonly hosts: readonly Host[];
  readonly open: boolean;
  private readonly custom: ReturnType<typeof customStatesIn>;
  private readonly compiled: () => Compiled;
  private readonly orders: Partial<Record<Series, RunOrder>> = {};

  constructor(
    workspace: Workspace,
    { tree, entry }: Pick<Job, "tree" | "entry">,
    loaded: Load,
    readonly isIsolated = false,
  ) {
    this.entry = entry;
    this.documents = loaded.documents;
    this.hosts = loaded.hosts;
    this.open = loaded.open;
    this.custom = customStatesIn(workspace, tree);
    this.compiled = lazy(() => compile(loaded));
  }

  get states(): Run["states"] {
    return this.compiled().states;
  }

  get dangling(): Run["dangling"] {
    return this.compiled().dangling;
  }

  order(series: Series): RunOrder {
    const watches = (module: string): boolean =>
      (this.custom.get(module) ?? stateCatalog[series].functionsOf(module))?.has("mod_watch") ?? false;
    this.orders[series] ??= orderStates(this.states, series, watches);
    return this.orders[series];
  }
}
