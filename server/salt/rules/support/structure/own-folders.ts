import { join } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { rootsOfTree } from "../../../tree/layout.ts";
import type { Subject } from "../file-rule.ts";

/** Whether a root-relative path lies in a folder that this tree, and so no formula, fills. */
export function ownsFolder({ workspace, place }: Subject, relative: string): boolean {
  if (relative.startsWith(".")) return true;
  const [folder = "", ...below] = relative.split("/");
  const holdsStates = (path: string): boolean =>
    workspace.isFolder(path) && filesUnder(workspace, path).some((file) => file.endsWith(".sls"));
  return below.length > 0 && rootsOfTree(place.tree).some((root) => holdsStates(join(root, folder)));
}
