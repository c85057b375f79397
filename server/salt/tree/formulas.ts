import { append, sameItems } from "../../base/collections.ts";
import { join } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { masterFor } from "../../config/settings/master.ts";
import { foldersAround } from "../../config/settings/project.ts";
import { textOf } from "../../syntax/yaml/node.ts";
import { documentsOf } from "./documents.ts";
import { includesOf } from "./include-graph.ts";
import { rootsOfTree, slsFilesIn, slsNamesIn, type Tree } from "./layout.ts";
import { filesOfInclude } from "./load.ts";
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
 * repositories or roots, a submodule is missing, the tree has a top file and applies something that has no folder here,
 * or it names more missing files in some folder than that folder has. Such a formula can add to any folder or module.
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
  const missing = new Map<string, string[]>();
  const paths = [...(top === undefined ? [] : [top]), ...slsFilesIn(workspace, tree)];
  for (const name of new Set(paths.flatMap((path) => namesMissingFrom(workspace, path, tree))))
    append(missing, name.split(/[./]/, 1)[0] ?? "", name);
  const countIn = (folder: string): number =>
    slsNamesIn(workspace, tree).filter((name) => name === folder || name.startsWith(`${folder}.`)).length;
  return [...missing].some(([folder, names]) =>
    isHere(folder) ? names.length > Math.max(2, countIn(folder)) : top !== undefined,
  );
});

/** The absolute names that a file applies, and that the tree lacks. */
const namesMissingFrom = query(
  (workspace, path, tree: Tree): readonly string[] =>
    documentsOf(workspace, path)
      .flatMap((document) => includesOf(document, tree))
      .filter(
        (include) => !textOf(include.node)?.startsWith(".") && filesOfInclude(workspace, tree, include).length === 0,
      )
      .flatMap(({ sls = "" }) => (/^[\w-]+([./]|$)/.test(sls) ? sls : [])),
  sameItems,
);
