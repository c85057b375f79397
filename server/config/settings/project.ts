import { ancestorsOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";

export const PROJECT_MARKS = [".git", ".hg", ".svn", "belay.yaml"];
/** Folders that hold many unrelated things, and are no part of a tree below them. */
export const SHARED_FOLDER = /^([A-Za-z]:)?\/((home|Users)(\/[^/]+)?|root|var|usr|opt|mnt|etc)?$|\/(tmp|temp|T)$/i;

export function holds(workspace: Workspace, folder: string, names: readonly string[]): boolean {
  const entries = workspace.list(folder);
  return names.some((name) => entries.has(name));
}

const isProject = query((workspace, folder): boolean => holds(workspace, folder, PROJECT_MARKS));

/** A folder and those above it that may belong to its project, nearest first. */
export function foldersAround(workspace: Workspace, folder: string): string[] {
  const folders: string[] = [];
  for (const each of [folder, ...ancestorsOf(folder)]) {
    if (folders.length > 0 && SHARED_FOLDER.test(each) && !workspace.options.folders.includes(each)) break;
    folders.push(each);
    if (isProject(workspace, each)) break;
  }
  return folders;
}
