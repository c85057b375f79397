import { SourceFile } from "../text/source-file.ts";
import type { Files } from "./files.ts";
import { type Texts, Workspace } from "./workspace.ts";

/** A second workspace with new texts laid over those of `base`, which stays as it is. */
export function overlaid(base: Workspace, texts: Texts = []): Workspace {
  const files: Files = {
    list: (folder) => [...base.list(folder).values()],
    read(path) {
      const content = base.content(path);
      return content instanceof SourceFile ? content.saved : content && base.files.read(path);
    },
  };
  const workspace = new Workspace(files, { ...base.options, checkpoint: () => base.options.checkpoint?.(false) });
  workspace.lay(texts);
  return workspace;
}
