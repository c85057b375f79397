import type { Files } from "./files.ts";
import { Workspace } from "./workspace.ts";

/** A workspace to try other texts of some files in, which leaves the real one alone. */
export function scratchWorkspace(
  workspace: Workspace,
  texts: Iterable<readonly [path: string, text: string]>,
): Workspace {
  const changed = new Map(texts);
  const files: Files = {
    read: (path) => changed.get(path) ?? workspace.file(path)?.saved,
    list: (folder) => [...workspace.list(folder).values()],
  };
  return new Workspace(files, workspace.options);
}
