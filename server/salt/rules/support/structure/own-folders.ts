import { join } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { hasAbsentFormulas } from "../../../tree/formulas.ts";
import { rootsOfTree } from "../../../tree/layout.ts";
import type { Subject } from "../file-rule.ts";

/** In a top file, a folder with so few files and no init.sls looks like an addition to a formula. */
const MOST_ADDED = 2;

/** Whether a root-relative path lies in a folder that this tree, and so no formula, fills. */
export function ownsFolder({ workspace, place, documents }: Subject, relative: string): boolean {
  if (relative.startsWith(".")) return true;
  const [folder = "", ...below] = relative.split("/");
  const mostAdded = documents[0]?.role === "top" ? MOST_ADDED : 0;
  const isFilled = (path: string): boolean =>
    workspace.isFile(join(path, "init.sls")) ||
    (workspace.isFolder(path) &&
      filesUnder(workspace, path).filter((file) => file.endsWith(".sls")).length > mostAdded);
  const folders = below.length > 0 ? rootsOfTree(place.tree).map((root) => join(root, folder)) : [];
  // A folder may only add to a formula of the same name.
  return folders.some(isFilled) && !hasAbsentFormulas(workspace, place.tree);
}
