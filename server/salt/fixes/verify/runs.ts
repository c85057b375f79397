// Whether a fix changes only what it meant to. Each run that reaches an edited file is compiled before and after the
// edits, on the same hosts and with the same answers to unknown conditions, and the two are compared.

import { getOrAdd, sameItems } from "../../../base/collections.ts";
import { basename, parentOf } from "../../../base/workspace/paths.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import type { Fix, Objection } from "../../../model/fix.ts";
import type { SlsDocument } from "../../compile/model.ts";
import { StepCache } from "../../effects/step.ts";
import { documentsLike } from "../../tree/documents.ts";
import { placeOf, type SlsFile, slsFilesIn } from "../../tree/layout.ts";
import { IncludeCache, type JobRun, runsOfJob } from "../../tree/load.ts";
import { runsReaching } from "../../tree/runs-reaching.ts";
import { Declared } from "./declared.ts";
import { deferredTooFar } from "./deferrals.ts";
import { Pairing } from "./pairing.ts";
import { changedRequisites, newCycles } from "./requisites.ts";
import { changedStates } from "./states.ts";
import { tellingRuns } from "./telling-runs.ts";

/** The files that share a run with a file, and the orchestrations that may apply one of those. */
export const filesRunWith = query((workspace, path): readonly string[] => {
  const paths = new Set<string>();
  for (const { documents } of runsReaching(workspace, path)) for (const document of documents) paths.add(document.path);
  return paths.size === 0 ? [] : [...paths, ...filesMatching(workspace, path, /\bsalt\.state\b/)];
}, sameItems);

/** Notes the runs that fixes reach. The result compares them with what they are once the edits have been made. */
export function watchRuns(workspace: Workspace, fixes: readonly Fix[]): () => Objection[] {
  const paths = fixes.flatMap(({ edits, intent }) => (intent ? edits.map(({ at }) => at.path) : []));
  const edited = [...workspace.namesOf(paths)].filter((path) => path.endsWith(".sls"));
  const rendered = new Set(edited.flatMap((path) => [path, ...importersOf(workspace, path)]));
  const declared = new Declared(workspace, fixes);
  const isChangedIn =
    (path: string) =>
    ({ declarations, extensions }: SlsDocument): boolean =>
      !edited.includes(path) || [...declarations, ...extensions].some((each) => declared.for(each).length > 0);
  const runs = [...rendered].flatMap((path) =>
    tellingRuns(workspace, path, runsReaching(workspace, path, isChangedIn(path)), declared),
  );
  // What the states do is read from the files as they are now, such as a script that a fix edits.
  const before = new StepCache(workspace);
  for (const run of runs) for (const state of run.states) if (declared.touches(state)) before.step(state, run).effects;

  return () => {
    const after = new StepCache(workspace);
    const counterparts = new Map<SlsDocument, readonly SlsDocument[]>();
    const objections = new Map<string, Objection>();
    for (const run of runs) {
      const job = { ...run.job, hosts: run.hosts, pinned: undefined };
      for (const later of runsOfJob(workspace, job, new Replay(workspace, run, counterparts))) {
        if (sameItems(textsOf(run), textsOf(later))) continue;
        const pairing = new Pairing(before.stepsOf(run), after.stepsOf(later), declared);
        for (const compare of [changedStates, deferredTooFar, changedRequisites, newCycles])
          for (const objection of compare(pairing)) getOrAdd(objections, objection.reason, () => objection);
      }
    }
    return [...objections.values()];
  };
}

/** Loads the files of an earlier run as they are now, each under the answers that it had there. */
class Replay extends IncludeCache {
  private readonly earlier: ReadonlyMap<string, SlsDocument>;

  constructor(
    workspace: Workspace,
    { job, documents }: JobRun,
    private readonly counterparts: Map<SlsDocument, readonly SlsDocument[]>,
  ) {
    super(workspace, job.tree);
    this.earlier = new Map(documents.map((document) => [document.sls, document]));
  }

  override documentsOf(file: SlsFile): readonly SlsDocument[] {
    const { workspace, tree } = this;
    const earlier = this.earlier.get(file.sls);
    if (!earlier) return super.documentsOf(file);
    return getOrAdd(this.counterparts, earlier, () => documentsLike(workspace, tree, earlier));
  }
}

function textsOf({ documents }: JobRun): string[] {
  return documents.map(({ rendering }) => rendering.text);
}

/** The files whose Jinja may import or include a file, and so write states from its text. */
function importersOf(workspace: Workspace, path: string): string[] {
  const name = basename(path) === "init.sls" ? `${basename(parentOf(path) ?? "")}/init.sls` : basename(path);
  const importing = filesMatching(workspace, path, /\{%[-+]?\s*(from|import|include|extends)\b[^%]*\.sls/);
  return importing.filter((each) => workspace.file(each)?.text.includes(name));
}

function filesMatching(workspace: Workspace, beside: string, pattern: RegExp): string[] {
  const paths = slsFilesIn(workspace, placeOf(workspace, beside).tree);
  return paths.filter((path) => pattern.test(workspace.file(path)?.text ?? ""));
}
