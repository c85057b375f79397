import { type Files, withFile } from "./files.ts";
import { Workspace } from "./workspace.ts";

/** A workspace to try another text of one file in, which leaves the real one alone. */
export function scratchWorkspace(workspace: Workspace, path: string, text: string): Workspace {
  const files: Files = {
    read: (each) => workspace.file(each)?.saved,
    list: (folder) => [...workspace.list(folder).values()],
  };
  return new Workspace(withFile(files, path, text), workspace.options);
}
