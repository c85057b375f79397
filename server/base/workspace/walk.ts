import { isDeepStrictEqual } from "node:util";
import { join, pathBelow } from "./paths.ts";
import { query, type Workspace } from "./workspace.ts";

/** Folders that tools fill with other people's code. */
const TOOL_FOLDERS = new Set([
  ...[".git", ".hg", ".svn", "node_modules", ".bundle", ".librarian", ".direnv", ".cache"],
  ...["__pycache__", ".venv", ".tox", ".nox", "site-packages", "dist-packages"],
  ...[".terraform", ".terragrunt-cache", ".vagrant", ".kitchen"],
]);
/** What marks such a folder under any name. A folder that is only called `venv` may well hold states. */
const TOOL_MARKS = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];

/** Every file below a folder, but those of tools. A link to a folder is followed unless it leads to files that are listed anyway. */
export const filesUnder = query((workspace, top): readonly string[] => {
  const paths: string[] = [];
  const visit = (folder: string, realFolders: readonly string[]): void => {
    const real = realFolders.at(-1) ?? folder;
    for (const { name, isFolder, linksTo } of workspace.list(folder).values()) {
      const path = folder.endsWith("/") ? folder + name : `${folder}/${name}`;
      if (!isFolder) paths.push(path);
      else if (TOOL_FOLDERS.has(name) || isMarked(workspace.list(path))) continue;
      else if (!linksTo) visit(path, [...realFolders, `${real}/${name}`]);
      else if (realFolders.every((seen) => (pathBelow(linksTo, seen) ?? pathBelow(seen, linksTo)) === undefined))
        visit(path, [...realFolders, linksTo]);
    }
  };
  visit(top, [top]);
  return paths;
}, isDeepStrictEqual);

export function foldersIn(workspace: Workspace, folder: string): string[] {
  return [...workspace.list(folder).values()].filter(({ isFolder }) => isFolder).map(({ name }) => join(folder, name));
}

/** A state may ship such a mark to its hosts. */
function isMarked(entries: ReadonlyMap<string, unknown>): boolean {
  return TOOL_MARKS.some((mark) => entries.has(mark)) && !entries.has("init.sls");
}
