import { isDeepStrictEqual } from "node:util";
import { pathBelow } from "./paths.ts";
import { query } from "./workspace.ts";

const NEVER_OURS = new Set([".git", ".hg", ".svn", "node_modules", "__pycache__", ".venv", ".tox"]);

/** Every file below a folder. A link to a folder is followed unless it leads to files that are listed anyway. */
export const filesUnder = query((workspace, top): readonly string[] => {
  const paths: string[] = [];
  const visit = (folder: string, realFolders: readonly string[]): void => {
    const real = realFolders.at(-1) ?? folder;
    for (const { name, isFolder, linksTo } of workspace.list(folder).values()) {
      const path = folder.endsWith("/") ? folder + name : `${folder}/${name}`;
      if (!isFolder) paths.push(path);
      else if (NEVER_OURS.has(name)) continue;
      else if (!linksTo) visit(path, [...realFolders, `${real}/${name}`]);
      else if (realFolders.every((seen) => (pathBelow(linksTo, seen) ?? pathBelow(seen, linksTo)) === undefined))
        visit(path, [...realFolders, linksTo]);
    }
  };
  visit(top, [top]);
  return paths;
}, isDeepStrictEqual);
