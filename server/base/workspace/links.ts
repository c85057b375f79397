import { basename, join, parentOf } from "./paths.ts";
import { query, type Workspace } from "./workspace.ts";

/** Where a path leads once every link in it is followed. */
export const realPathOf: (workspace: Workspace, path: string) => string = query((workspace, path) => {
  const parent = parentOf(path);
  if (parent === undefined) return path;
  const name = basename(path);
  return workspace.list(parent).get(name)?.linksTo ?? join(realPathOf(workspace, parent), name);
});
