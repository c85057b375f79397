import { join, parentOf } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import type { Workspace } from "../../../../base/workspace/workspace.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { hasAbsentFormulas } from "../../../tree/formulas.ts";
import { filesReaching, includesOf } from "../../../tree/include-graph.ts";
import { placeOf } from "../../../tree/layout.ts";
import { filesOfInclude } from "../../../tree/load.ts";
import { topFileOf } from "../../../tree/top.ts";

/** Whether a state that a file's tree lacks may be applied beside the file, from the environment `base` or from a formula. */
export function mayLieOutside(workspace: Workspace, path: string, id: string): boolean {
  const { root, tree } = placeOf(workspace, path);
  const base = join(parentOf(root) ?? root, "base");
  const declares = (file: string): boolean =>
    file.endsWith(".sls") && `\n${workspace.file(file)?.text}`.includes(`\n${id}:`);
  if (base !== root && workspace.isFolder(base) && filesUnder(workspace, base).some(declares)) return true;
  // A top file that leads to the file says what goes with it, but not which of its targets a minion matches together.
  const top = topFileOf(workspace, tree);
  if (top !== undefined && filesReaching(workspace, path).has(top)) {
    const applied = documentsOf(workspace, top).flatMap((document) => includesOf(document, tree));
    return applied.some((each) => each.sls?.split(".")[0] === id && filesOfInclude(workspace, tree, each).length === 0);
  }
  const isFormula = root.endsWith("-formula") || workspace.isFile(join(root, "FORMULA"));
  return isFormula || hasAbsentFormulas(workspace, tree);
}
