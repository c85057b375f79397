import { isDeepStrictEqual } from "node:util";
import { sameItems } from "../../base/collections.ts";
import { basename, join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { masterFor } from "../../config/settings/master.ts";
import { foldersAround, holds, PROJECT_MARKS, SHARED_FOLDER } from "../../config/settings/project.ts";
import { holdsOnlySettings, PILLAR_FOLDER } from "./pillar-roots.ts";
import { referencesOf } from "./references.ts";

/** Only a file root holds these. */
const ROOT_MARKS = ["FORMULA", "_states", "_modules", "_grains", "_renderers", "_returners", "_beacons", "_runners"];
export const USUAL_ROOT_NAMES = ["salt", "states"];
export const FORMULA_FOLDER = /-formula$/;

export interface Discovery {
  readonly root: string;
  readonly isPillar: boolean;
}

const holdsSls = query((workspace, folder): boolean =>
  [...workspace.list(folder).keys()].some((name) => name.endsWith(".sls")),
);

/** A state file may be called `top.sls`, too. */
export const hasTopFile = query((workspace, folder): boolean => {
  const path = join(folder, "top.sls");
  if (!workspace.isFile(path)) return false;
  const text = workspace.file(path)?.text ?? "";
  return /^["']?base["']?:/m.test(text) || !/^( +|\S+: +)(pkg|file|cmd|service|test)\.[a-z_]+:?(\s|$)/m.test(text);
});

/**
 * The candidates that surely belong to one project: up to the open folder or else the repository, and on for as
 * long as SLS files continue. Nothing outside the last of them is ever walked.
 */
function projectOf(workspace: Workspace, candidates: readonly string[]): string[] {
  const open = candidates.findIndex(
    (folder) => workspace.options.folders.includes(folder) && !SHARED_FOLDER.test(folder),
  );
  let top = Math.max(0, open >= 0 ? open : candidates.findIndex((folder) => holds(workspace, folder, PROJECT_MARKS)));
  const continues = (folder: string | undefined, parent: string | undefined): boolean =>
    folder !== undefined &&
    parent !== undefined &&
    (holds(workspace, folder, ["init.sls"]) || holdsSls(workspace, parent));
  while (continues(candidates[top], candidates[top + 1])) top++;
  return candidates.slice(0, top + 1);
}

/** For each folder, how many references from the files below it lead to a file when it is taken as their root. */
const votesIn = query((workspace, project): ReadonlyMap<string, number> => {
  const votes = new Map<string, number>();
  for (const path of filesUnder(workspace, project)) {
    const references = path.endsWith(".sls") ? referencesOf(workspace, path) : [];
    if (references.length === 0) continue;
    for (const folder of foldersAround(workspace, parentOf(path) ?? path)) {
      const count = resolvingFrom(workspace, folder, references);
      if (count > 0) votes.set(folder, (votes.get(folder) ?? 0) + count);
    }
  }
  return votes;
}, isDeepStrictEqual);

export function resolvingFrom(workspace: Workspace, folder: string, references: readonly string[]): number {
  const entries = workspace.list(folder);
  const exists = (path: string): boolean =>
    path.endsWith("/") ? workspace.isFolder(join(folder, path.slice(0, -1))) : workspace.isFile(join(folder, path));
  return references.filter((path) => entries.has(path.split("/", 1)[0] ?? "") && exists(path)).length;
}

/** The top-level keys of a folder's top file. */
const environmentsIn = query((workspace, folder): readonly string[] => {
  const text = hasTopFile(workspace, folder) ? workspace.file(join(folder, "top.sls"))?.text : undefined;
  return text?.match(/(?<=^["']?)[\w.-]+(?=["']?:)/gm) ?? [];
}, sameItems);

/** The top file that makes a folder the root of an environment: it lies above that folder, or in `base` beside it. */
export const topOfEnvironment = query((workspace, folder): string | undefined => {
  const parent = parentOf(folder);
  if (!parent) return undefined;
  const places = holds(workspace, parent, ["base"]) ? [parent, join(parent, "base")] : [parent];
  const home = places.find((place) => environmentsIn(workspace, place).includes(basename(folder)));
  if (home === undefined) return undefined;
  const top = join(home, "top.sls");
  const references = referencesOf(workspace, top);
  const rival = home === parent ? resolvingFrom(workspace, parent, references) : 0;
  return resolvingFrom(workspace, folder, references) > rival ? top : undefined;
});

/** The nearest top file marks the root. Module folders do too, unless the files there refer to a marked folder further out. */
function markedRoot(workspace: Workspace, candidates: readonly string[]): string | undefined {
  const hasTop = (folder: string): boolean =>
    hasTopFile(workspace, folder) ||
    (folder !== candidates.at(-1) && topOfEnvironment(workspace, folder) !== undefined);
  const isMarked = (folder: string): boolean => hasTop(folder) || holds(workspace, folder, ROOT_MARKS);
  const inner = candidates.find(isMarked);
  if (inner === undefined || hasTop(inner) || holds(workspace, inner, ["FORMULA"])) return inner;
  const outer = candidates.slice(candidates.indexOf(inner) + 1).find(isMarked);
  const votes = (folder: string): number => votesIn(workspace, inner).get(folder) ?? 0;
  return outer !== undefined && votes(outer) > votes(inner) ? outer : inner;
}

/**
 * The roots of the environment that a folder is a root of, if one of them has a top file. The master's configuration lists
 * them, and a folder `base` goes with a top file beside it that names its files.
 */
export const rootsServedWith = query((workspace, folder): readonly string[] => {
  const { fileRoots, pillarRoots } = masterFor(workspace, folder);
  const hasTop = (root: string): boolean => hasTopFile(workspace, root);
  const listed = [...fileRoots, ...pillarRoots].find(({ found }) => found.includes(folder) && found.some(hasTop));
  if (listed) return listed.found;
  const parent = parentOf(folder) ?? folder;
  const base = join(parent, "base");
  if (!PILLAR_FOLDER.test(basename(parent)) || !workspace.isFolder(base) || hasTop(base)) return [];
  const others =
    folder === base ? [...workspace.list(parent).keys()].sort().map((name) => join(parent, name)) : [folder];
  const own = others.find(
    (root) => hasTop(root) && resolvingFrom(workspace, base, referencesOf(workspace, join(root, "top.sls"))) > 0,
  );
  return own === undefined ? [] : [own, base];
}, sameItems);

/** With no marks: where most references resolve, or else where trees usually begin. */
function likelyRoot(workspace: Workspace, candidates: readonly string[], project: readonly string[]): string {
  const top = project.at(-1) ?? "/";
  const isUsual = (folder: string): boolean =>
    (USUAL_ROOT_NAMES.includes(basename(folder)) || FORMULA_FOLDER.test(folder)) &&
    !holds(workspace, folder, ["init.sls"]) &&
    (folder === top || !holdsSls(workspace, parentOf(folder) ?? folder));
  const usual = project.findLast(isUsual) ?? top;
  const votes = votesIn(workspace, top);
  return candidates.reduce(
    (best, folder) => ((votes.get(folder) ?? 0) > (votes.get(best) ?? 0) ? folder : best),
    usual,
  );
}

/** The root of the files in a folder, where no setting names it. */
export const discoverRoot = query((workspace, folder): Discovery => {
  const candidates = foldersAround(workspace, folder);
  const marked =
    markedRoot(workspace, candidates) ?? candidates.find((each) => rootsServedWith(workspace, each).length > 0);
  const pillar = candidates.find((candidate) => PILLAR_FOLDER.test(basename(candidate)));
  if (marked === undefined) {
    const project = projectOf(workspace, candidates);
    if (pillar !== undefined && candidates.indexOf(pillar) <= project.length) return { root: pillar, isPillar: true };
    return { root: likelyRoot(workspace, candidates, project), isPillar: false };
  }
  // Pillar has no modules of its own.
  const mayBePillar = !holds(workspace, marked, ROOT_MARKS) && !USUAL_ROOT_NAMES.includes(basename(marked));
  if (pillar === undefined) return { root: marked, isPillar: mayBePillar && holdsOnlySettings(workspace, marked) };
  if (pathBelow(pillar, marked) === undefined) {
    return parentOf(pillar) === marked ? { root: pillar, isPillar: true } : { root: marked, isPillar: false };
  }
  // It begins close below the folder that is named for it.
  const isNear = candidates.indexOf(pillar) - candidates.indexOf(marked) <= 2;
  return { root: marked, isPillar: isNear && mayBePillar };
}, isDeepStrictEqual);
