import type { Workspace } from "../../base/workspace/workspace.ts";
import { lineBefore, typingAt } from "../../salt/editor/completion/typing.ts";
import { schemaFor } from "./settings-help.ts";
import { isManifestOrPlays } from "./snippet-places.ts";

/** Whether an offset, in a file that is Belay's to check, may be the end of a value. A key or an open `{{` needs more. */
export function mayEndValue(workspace: Workspace, path: string, offset: number): boolean {
  const text = workspace.file(path)?.text ?? "";
  const line = lineBefore(text, offset);
  if (!/\S$/.test(line) || /\{\{[^}]*$/.test(line)) return false;
  if (!path.endsWith(".sls") && !schemaFor(workspace, path) && !isManifestOrPlays(path, text)) return false;
  const isFirstWord = /^\s*\S+$/.test(line);
  // In YAML, a line of a longer text begins with no key.
  return !isFirstWord || (!path.endsWith(".pp") && !typingAt(text, offset));
}
