import ignore, { type Ignore } from "ignore";
import { frontEndOf } from "./front-ends.ts";
import { SETTINGS_FILE, settingsFor } from "./settings/settings.ts";
import { basename, join, parentOf, pathBelow } from "./workspace/paths.ts";
import { filesUnder } from "./workspace/walk.ts";
import { query, type Workspace } from "./workspace/workspace.ts";

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** The files to check for a file or folder that the user named. A file that is named is checked even if git ignores it. */
export const selectionOf = query((workspace, top): readonly string[] => {
  const isOurs = (path: string): boolean =>
    (basename(path) === SETTINGS_FILE || frontEndOf(path) !== undefined) &&
    !settingsFor(workspace, path).excludes(path);
  if (!workspace.isFolder(top)) return isOurs(top) ? [top] : [];
  // Whoever names an ignored folder wants it checked.
  const overruled = ignoreFilesAt(workspace, top).filter((file) => verdict(file, `${top}/`) === true);
  const isIgnored = (path: string): boolean => {
    const files = ignoreFilesAt(workspace, parentOf(path) ?? top).filter((file) => !overruled.includes(file));
    return files.map((file) => verdict(file, path)).findLast((ignored) => ignored !== undefined) ?? false;
  };
  return filesUnder(workspace, top).filter((path) => isOurs(path) && !isIgnored(path));
});

/** The `.gitignore` files that apply in a folder, outermost first. */
const ignoreFilesAt: (workspace: Workspace, folder: string) => readonly IgnoreFile[] = query((workspace, folder) => {
  const entries = workspace.list(folder);
  const parent = parentOf(folder);
  const isTop =
    entries.has(".git") || !parent || (workspace.options.folders.includes(folder) && !inRepository(workspace, parent));
  const outer = isTop ? [] : ignoreFilesAt(workspace, parent);
  const text = entries.has(".gitignore") ? workspace.file(join(folder, ".gitignore"))?.text : undefined;
  return text
    ? [...outer, { folder, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }]
    : outer;
});

function inRepository(workspace: Workspace, folder: string | undefined): boolean {
  return folder !== undefined && (workspace.list(folder).has(".git") || inRepository(workspace, parentOf(folder)));
}

function verdict({ folder, patterns }: IgnoreFile, path: string): boolean | undefined {
  const below = pathBelow(folder, path);
  const { ignored, unignored } = below ? patterns.test(below) : { ignored: false, unignored: false };
  return ignored || unignored ? ignored : undefined;
}
