// What git's own files say about a tree: what it ignores, tracks and filters. They are read, and git is never run,
// since a repository's configuration can name programs, and checking a tree must run nothing from it.
import { ancestorsOf, join, parentOf, resolveFrom } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

/** The top of the checkout that holds a file. */
export function checkoutOf(workspace: Workspace, path: string): string | undefined {
  return ancestorsOf(path).find((folder) => workspace.list(folder).has(".git"));
}

/** A checkout's git folder. In a submodule or a worktree, `.git` is a file that names it. */
export function gitFolderOf(workspace: Workspace, checkout: string): string {
  const path = join(checkout, ".git");
  const named = workspace.isFile(path) ? /^gitdir: (.*\S)/.exec(linesOf(workspace, path)[0] ?? "")?.[1] : undefined;
  return named === undefined ? path : resolveFrom(checkout, named);
}

/** Another branch's checkout, inside this one. A submodule has such a file too, and does belong to the tree. */
export function isWorktree(workspace: Workspace, folder: string): boolean {
  return (
    workspace.isFile(join(folder, ".git")) &&
    ancestorsOf(folder).some((above) => workspace.isFolder(join(above, ".git"))) &&
    parentOf(gitFolderOf(workspace, folder))?.endsWith("/worktrees") === true
  );
}

/** Without blank lines and comments. Git reads bytes, so a comment in Latin-1 takes nothing from the other lines. */
export function linesOf(workspace: Workspace, path: string): string[] {
  const lines = new TextDecoder().decode(workspace.bytes(path)).split(/\r?\n/);
  return lines.filter((line) => line.trim() !== "" && !line.startsWith("#"));
}
