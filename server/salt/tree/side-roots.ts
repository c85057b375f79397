// The roots that a project keeps beside its main one, where no setting lists them.

import { sameItems } from "../../base/collections.ts";
import { basename, join, parentOf } from "../../base/workspace/paths.ts";
import { foldersIn } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { foldersAround, holds } from "../../config/settings/project.ts";
import {
  discoverRoot,
  FORMULA_FOLDER,
  hasTopFile,
  resolvingFrom,
  topOfEnvironment,
  USUAL_ROOT_NAMES,
} from "./discover.ts";
import { PILLAR_FOLDER } from "./pillar-roots.ts";
import { referencesOf } from "./references.ts";

/** A root together with those that are served beside it, in the order in which they are searched. */
export const withSideRoots = query((workspace, root): readonly string[] => {
  const parent = parentOf(root) ?? root;
  const home = basename(parent) === "formulas" ? (parentOf(parent) ?? parent) : parent;
  const roots = foldersAround(workspace, root).includes(home) ? rootsIn(workspace, home) : [];
  return roots.includes(root) ? roots : [root];
}, sameItems);

/** A folder's main root, then the folders that complete its top file, then its formulas. */
const rootsIn = query((workspace, home): readonly string[] => {
  const children = foldersIn(workspace, home);
  const withTop = children.filter((each) => hasTopFile(workspace, each) && !discoverRoot(workspace, each).isPillar);
  const main =
    children.find((folder) => USUAL_ROOT_NAMES.includes(basename(folder))) ??
    (withTop.length === 1 ? withTop[0] : undefined);
  if (main === undefined) return [];
  const formulas = children
    .flatMap((folder) =>
      basename(folder) === "formulas" ? foldersIn(workspace, folder) : FORMULA_FOLDER.test(folder) ? folder : [],
    )
    .filter((folder) => FORMULA_FOLDER.test(folder) || holds(workspace, folder, ["FORMULA"]));
  const completing = withTop.includes(main) ? children.filter((each) => completes(workspace, each, main)) : [];
  return [...new Set([main, ...completing, ...formulas])];
}, sameItems);

/** It has SLS files that the main root's top file applies, and that this root lacks. A copy would have some of the others too. */
function completes(workspace: Workspace, folder: string, main: string): boolean {
  if (hasTopFile(workspace, folder) || PILLAR_FOLDER.test(basename(folder))) return false;
  const applied = referencesOf(workspace, join(main, "top.sls"));
  const here = applied.filter((path) => resolvingFrom(workspace, folder, [path]) > 0);
  return here.length > 0 && resolvingFrom(workspace, main, here) === 0 && !topOfEnvironment(workspace, folder);
}
