import { join } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { hasAbsentFormulas } from "../../../tree/formulas.ts";
import { rootsOfTree } from "../../../tree/layout.ts";
import type { Subject } from "../file-rule.ts";

/** Whether a root-relative path lies in a folder that this tree, and so no formula, fills. */
export function ownsFolder({ workspace, place }: Subject, relative: string): boolean {
  if (relative.startsWith(".")) return true;
  const [folder = "", ...below] = relative.split("/");
  const holdsStates = (path: string): boolean =>
    workspace.isFolder(path) && filesUnder(workspace, path).some((file) => file.endsWith(".sls"));
  const folders = below.length > 0 ? rootsOfTree(place.tree).map((root) => join(root, folder)) : [];
  // A folder may only add to a formula of the same name.
  return folders.some(holdsStates) && !hasAbsentFormulas(workspace, place.tree);
}
