import { join } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { masterFor } from "../../config/settings/master.ts";
import { foldersAround } from "../../config/settings/project.ts";
import { documentsOf } from "./documents.ts";
import { includesOf } from "./include-graph.ts";
import { rootsOfTree, slsFilesIn } from "./layout.ts";
import { capturesOf } from "./references.ts";
import { topFileOf } from "./top.ts";

const MASTER_SETTINGS = /\/master(\.d\/[^/]+|\.(conf|jinja|j2))?$/;
const NAMES_FORMULAS = /^\s*(gitfs_remotes:|- .*formula)/m;

/** A submodule that is not checked out is an empty folder, or none. */
function lacksSubmodule(workspace: Workspace, folder: string): boolean {
  const text = workspace.list(folder).has(".gitmodules") ? workspace.file(join(folder, ".gitmodules"))?.text : "";
  return capturesOf(/^\s*path\s*=\s*(.*\S)/gm, text).some((path) => workspace.list(join(folder, path)).size === 0);
}

/**
 * Whether the master serves more than this tree: its configuration, or one that a state delivers, names other
 * repositories or roots, a submodule is missing, or the tree has a top file and applies something that has no folder here.
 * Such a formula can add to any folder or module.
 */
export const hasAbsentFormulas = query((workspace, tree): boolean => {
  const roots = rootsOfTree(tree);
  const [root = "/"] = roots;
  const { hasRemotes, fileRoots } = masterFor(workspace, root);
  if (hasRemotes || fileRoots.some(({ found, isWhole }) => found.includes(root) && !isWhole)) return true;
  if (foldersAround(workspace, root).some((folder) => lacksSubmodule(workspace, folder))) return true;
  const delivered = roots.flatMap((each) => filesUnder(workspace, each)).filter((path) => MASTER_SETTINGS.test(path));
  if (delivered.some((path) => NAMES_FORMULAS.test(workspace.file(path)?.text ?? ""))) return true;
  const isHere = (name: string): boolean =>
    roots.some((each) => workspace.list(each).has(name) || workspace.list(each).has(`${name}.sls`));
  const top = topFileOf(workspace, tree);
  const namesOthers = (path: string): boolean =>
    documentsOf(workspace, path)
      .flatMap((document) => includesOf(document, tree))
      .map(({ sls = "" }) => /^[^./]*/.exec(sls)?.[0] ?? "")
      .some((name) => /^[\w-]+$/.test(name) && !isHere(name));
  return top !== undefined && [top, ...slsFilesIn(workspace, tree)].some(namesOthers);
});
