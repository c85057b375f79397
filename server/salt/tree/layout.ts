import { isDeepStrictEqual } from "node:util";
import { compareText, sameItems } from "../../base/collections.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import { absoluteSls } from "../compile/declarations.ts";
import { globMatcher, isGlob } from "../render/glob.ts";
import { discoverRoot, rootsServedWith } from "./discover.ts";
import { filesOfSls } from "./references.ts";
import { withSideRoots } from "./side-roots.ts";

/** The roots that are searched together, as one text that can key a query. */
export type Tree = string;

export function treeOfRoots(roots: readonly string[]): Tree {
  return roots.join("\0");
}

export function rootsOfTree(tree: Tree): string[] {
  return tree.split("\0");
}

interface FolderPlace {
  readonly root: string;
  readonly tree: Tree;
  readonly isPillar: boolean;
}

/** A file under one of its names. */
export interface SlsFile {
  readonly path: string;
  readonly sls: string;
  readonly root: string;
}

export interface Place extends SlsFile, FolderPlace {}

const folderPlace = query((workspace, folder): FolderPlace => {
  const { roots, pillarRoots } = settingsFor(workspace, join(folder, "init.sls"));
  const [nearest] = [...pillarRoots, ...roots]
    .filter((root) => pathBelow(root, folder) !== undefined)
    .sort((a, b) => b.length - a.length);
  if (nearest !== undefined && !roots.includes(nearest))
    return { root: nearest, tree: treeOfRoots(pillarRoots), isPillar: true };
  const { root, isPillar } = nearest === folder ? { root: folder, isPillar: false } : discoverRoot(workspace, folder);
  const isInnerPillar = isPillar && pillarRoots.length === 0 && root.length > (nearest?.length ?? 0);
  if (nearest !== undefined && !isInnerPillar) return { root: nearest, tree: treeOfRoots(roots), isPillar: false };
  const served = rootsServedWith(workspace, root);
  const together = served.length > 1 ? served : isPillar ? [root] : withSideRoots(workspace, root);
  return { root, tree: treeOfRoots(together), isPillar };
}, isDeepStrictEqual);

/** Where a file lies in its tree, by the settings or else by the look of the folders around it. */
export const placeOf = query((workspace, path): Place => {
  const place = folderPlace(workspace, parentOf(path) ?? path);
  return { ...place, path, sls: slsNameOf(pathBelow(place.root, path) ?? "") };
});

function slsNameOf(relative: string): string {
  return relative.replace(/(\/init)?\.sls$/, "").replaceAll("/", ".");
}

/** The roots in which a file's names are looked up, in order. */
export function rootsOf(workspace: Workspace, path: string): readonly string[] {
  return rootsOfTree(placeOf(workspace, path).tree);
}

/** A tree's SLS files, without those of another tree inside it, such as its pillar, and without its top file. */
export const slsFilesIn = query((workspace, tree): readonly string[] => {
  const isOwn = (path: string): boolean => {
    const { tree: own, sls } = placeOf(workspace, path);
    return own === tree && sls !== "top";
  };
  const paths = rootsOfTree(tree).flatMap((root) => filesUnder(workspace, root));
  return [...new Set(paths)].filter((path) => path.endsWith(".sls") && isOwn(path));
}, sameItems);

export function slsFilesOf(workspace: Workspace, fromPath: string): readonly string[] {
  return slsFilesIn(workspace, placeOf(workspace, fromPath).tree);
}

/** Every name that a glob can match, in code-point order. */
export const slsNamesIn = query((workspace, tree): readonly string[] => {
  const names = rootsOfTree(tree).flatMap((root) =>
    filesUnder(workspace, root).flatMap((path) =>
      path.endsWith(".sls") ? slsNameOf(pathBelow(root, path) ?? "") : [],
    ),
  );
  return [...new Set(names)].sort(compareText);
}, sameItems);

/** The files that an absolute SLS name or glob loads. */
export function findSls(workspace: Workspace, tree: Tree, name: string): SlsFile[] {
  // `a.` loads `a/init.sls` too, so a file that includes `.` would load itself under ever longer names.
  if (hasUnknown(name) || /[./]{3}/.test(name)) return [];
  const names = isGlob(name) ? slsNamesIn(workspace, tree).filter(globMatcher(name)) : [name];
  const roots = rootsOfTree(tree);
  return names.flatMap((sls) => {
    const files = filesOfSls(sls).flatMap((relative) =>
      roots.map((root) => ({ path: join(root, relative), sls, root })),
    );
    return files.find(({ path }) => workspace.isFile(path)) ?? [];
  });
}

/** The files that a name means where it is written in `fromPath`. It may be relative, or a glob. */
export function resolveSls(workspace: Workspace, fromPath: string, name: string): string[] {
  const from = placeOf(workspace, fromPath);
  const sls = absoluteSls(name, from);
  return sls === undefined ? [] : findSls(workspace, from.tree, sls).map(({ path }) => path);
}

/** The file of the tree that a `salt://` address names. */
export function resolveSaltUrl(workspace: Workspace, fromPath: string, url: string): string | undefined {
  return pathsOfUrl(workspace, fromPath, url).find((path) => workspace.isFile(path));
}

export function namesFolderOfTree(workspace: Workspace, fromPath: string, url: string): boolean {
  return pathsOfUrl(workspace, fromPath, url).some((path) => workspace.isFolder(path));
}

function pathsOfUrl(workspace: Workspace, fromPath: string, url: string): readonly string[] {
  return url.startsWith("salt://") ? pathsInTree(workspace, url, placeOf(workspace, fromPath).tree) : [];
}

const pathsInTree = query((_workspace, url, tree: Tree): readonly string[] => {
  const relative = /^salt:\/\/\|?([^?]+)/.exec(url)?.[1];
  if (relative === undefined) return [];
  return rootsOfTree(tree).flatMap((root) => {
    const path = join(root, relative);
    return pathBelow(root, path) ? path : [];
  });
});
