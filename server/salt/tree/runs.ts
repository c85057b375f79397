// A Salt tree on disk: its roots, the renderings of its files, what includes what, and the top file.
// This file puts those together into runs, and runs-reaching.ts finds the runs in which a file is judged.

import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { Series } from "../catalog/series.ts";
import type { Run, SlsDocument } from "../compile/model.ts";
import { isBefore3008 } from "../render/template.ts";
import { documentsOf } from "./documents.ts";
import { placeOf, type Tree } from "./layout.ts";
import { filesOfInclude, isolatedRunOf, type Job, type JobRun, runsOfJob } from "./load.ts";
import { type Highstate, highstatesOf } from "./top.ts";

/** The series that the minions run; both where no version is set. 3007 compiles and orders as 3006 does. */
export function seriesOf(workspace: Workspace, path: string): Series[] {
  const { saltVersion } = settingsFor(workspace, path);
  if (saltVersion === undefined) return ["3006", "3008"];
  return [Number.parseInt(saltVersion, 10) >= 3008 ? "3008" : "3006"];
}

/** Those, and the series of an upgrade in sight: a file has to work both before it and after. */
export function seriesToJudge(workspace: Workspace, path: string): Series[] {
  return isMovingTo3008(workspace, path) ? ["3006", "3008"] : seriesOf(workspace, path);
}

export function isMovingTo3008(workspace: Workspace, path: string): boolean {
  const { saltVersion = "3006", upgradeTo = saltVersion } = settingsFor(workspace, path);
  return isBefore3008(saltVersion) && !isBefore3008(upgradeTo);
}

function isApplied({ role }: SlsDocument): boolean {
  return role === "state" || role === "orchestration" || role === "reactor";
}

/** A file applied alone, once for each of its renderings. */
export function jobsOf(workspace: Workspace, path: string): Job[] {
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
export function unkeptRunsOf(workspace: Workspace, path: string): readonly JobRun[] {
  return jobsOf(workspace, path).flatMap((job) => runsOfJob(workspace, job));
}

/** Each of a file's renderings with none of its includes. Unlike its runs, these cost the same however much it includes. */
export const isolatedRunsOf = query((workspace, path): readonly Run[] => {
  const { tree } = placeOf(workspace, path);
  return documentsOf(workspace, path)
    .filter(isApplied)
    .map((document) => isolatedRunOf(workspace, tree, document));
});

export const highstateJobsOf = query((workspace, tree): readonly Job[] =>
  highstatesOf(workspace, tree).map((highstate) => jobOfHighstate(workspace, tree, highstate)),
);

/** The runs that a tree's top file gives. */
export const highstateRunsOf = query((workspace, tree): readonly Run[] =>
  highstateJobsOf(workspace, tree).flatMap((job) => runsOfJob(workspace, job)),
);
