import { basename, pathBelow } from "../base/workspace/paths.ts";
import { filesUnder } from "../base/workspace/walk.ts";
import { query } from "../base/workspace/workspace.ts";
import { SETTINGS_FILE, settingsFor } from "../config/settings/settings.ts";
import { ignoredBelow } from "./git/ignored.ts";
import { frontEndOf } from "./rules/front-ends.ts";

/** The files to check for a file or folder that the user named. A file that is named is checked even if git ignores it. */
export const selectionOf = query((workspace, top): readonly string[] => {
  const isOurs = (path: string): boolean =>
    (basename(path) === SETTINGS_FILE || frontEndOf(path) !== undefined) &&
    !settingsFor(workspace, path).excludes(path);
  if (!workspace.isFolder(top)) return isOurs(top) ? [top] : [];
  const isIgnored = ignoredBelow(workspace, top, (folder) =>
    settingsFor(workspace, top).roots.some((root) => pathBelow(folder, root) !== undefined),
  );
  return filesUnder(workspace, top).filter((path) => isOurs(path) && !isIgnored(path));
});
