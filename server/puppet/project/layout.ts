import { isDeepStrictEqual } from "node:util";
import { ancestorsOf, basename, join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";

/** What an environment's module path holds by convention. `environment.conf` can name more. */
const MODULE_FOLDERS = ["site-modules", "site", "dist", "modules"];
const CODE_FOLDERS = ["manifests", "functions"];
const MODULE_PARTS = [...CODE_FOLDERS, "examples", "tests", "spec", "plans", "types"];

/** The module or environment that a file is part of. */
export function homeOf(workspace: Workspace, path: string): string {
  const folders = ancestorsOf(path);
  const isPart = (folder: string): boolean =>
    MODULE_PARTS.includes(basename(folder)) && workspace.isFolder(join(folder, "../manifests"));
  const part = folders.find(isPart);
  return (part ? parentOf(part) : folders[0]) ?? path;
}

/** The folder whose code is compiled together with a file: its environment, a folder of modules, or its module. */
export function rootOf(workspace: Workspace, path: string): string {
  const home = homeOf(workspace, path);
  const above = parentOf(home);
  if (!above || !workspace.isFolder(join(home, "manifests")) || isEnvironment(workspace, home)) return home;
  const environment = parentOf(above);
  if (environment && moduleFolders(workspace, environment).includes(above)) return environment;
  return workspace.options.folders.some((folder) => pathBelow(folder, above) !== undefined) ? above : home;
}

/** The root itself, and every module in it. */
export const homesIn = query((workspace, root): readonly string[] => {
  const modules = [...moduleFolders(workspace, root), root].flatMap((folder) =>
    [...workspace.list(folder).values()].flatMap(({ name, isFolder }) => (isFolder ? join(folder, name) : [])),
  );
  const isModule = (home: string): boolean =>
    ["manifests", "files", "templates"].some((part) => workspace.isFolder(join(home, part))) &&
    !isEnvironment(workspace, home);
  return [root, ...modules.filter(isModule)];
}, isDeepStrictEqual);

/** The manifests that a run can load. Examples and tests are not among them. */
export const manifestsIn = query((workspace, root): readonly string[] => {
  const loose = [...workspace.list(root).keys()].map((name) => join(root, name));
  const code = homesIn(workspace, root).flatMap((home) =>
    CODE_FOLDERS.flatMap((folder) => filesUnder(workspace, join(home, folder))),
  );
  return [...loose, ...code].filter((path) => path.endsWith(".pp"));
}, isDeepStrictEqual);

function isEnvironment(workspace: Workspace, folder: string): boolean {
  return workspace.isFile(join(folder, "environment.conf")) || workspace.isFile(join(folder, "manifests/site.pp"));
}

function moduleFolders(workspace: Workspace, environment: string): string[] {
  const settings = workspace.file(join(environment, "environment.conf"))?.text ?? "";
  const named = /^[ \t]*modulepath[ \t]*=(.*)/m.exec(settings)?.[1]?.trim().split(/[:;]/) ?? [];
  const names = new Set([...named.filter((name) => /^[\w.]/.test(name)), ...MODULE_FOLDERS]);
  return [...names].map((name) => join(environment, name)).filter((folder) => workspace.isFolder(folder));
}
