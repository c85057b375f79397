// Finds what belongs together on disk: a project's playbooks, roles, files of tasks and inventories.

import { isDeepStrictEqual } from "node:util";
import { hasUnknown } from "../../base/text/unknown.ts";
import { ancestorsOf, basename, join, parentOf, resolveFrom } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, realPathOf, type Workspace } from "../../base/workspace/workspace.ts";

const ROOT_MARKS = ["ansible.cfg", ".git"];
const ROOT_FOLDERS = ["roles", "playbooks", "group_vars"];
/** How far above a file its project may start when nothing marks the place. */
const REACH = 5;

export function folderOf(path: string): string {
  return parentOf(path) ?? path;
}

/** The folder whose playbooks may reach the files of this one. */
export const projectOf = query((workspace, folder): string => {
  const above = [folder, ...ancestorsOf(folder)];
  const holds = (names: string[]) => (each: string) => names.some((name) => workspace.list(each).has(name));
  const opened = above.findIndex((each) => workspace.options.folders.includes(each));
  const near = above.slice(0, Math.min(REACH, above.length - 1));
  const beside = /\/(tasks|handlers)(\/|$)/.exec(folder);
  return (
    above.find(holds(ROOT_MARKS)) ??
    near.findLast(holds(ROOT_FOLDERS)) ??
    (opened <= 2 ? near[opened] : undefined) ??
    (beside ? folder.slice(0, beside.index) || "/" : folder)
  );
});

/** The first of these folders that has the file. */
export function findFile(workspace: Workspace, name: string, folders: readonly string[]): string | undefined {
  if (hasUnknown(name)) return undefined;
  const found = folders.map((folder) => resolveFrom(folder, name)).find((path) => workspace.isFile(path));
  return found && realPathOf(workspace, found);
}

/** `main` may be `main.yml`, `main.yaml`, `main` or a folder of files. */
export function filesNamed(workspace: Workspace, folder: string, name: string): string[] {
  const entries = workspace.list(name.includes("/") ? folderOf(join(folder, name)) : folder);
  const entry = [".yml", ".yaml", ""].map((end) => entries.get(basename(name) + end)).find(Boolean);
  if (!entry) return [];
  const path = join(folder, name, "..", entry.name);
  return entry.isFolder ? yamlFilesIn(workspace, path) : [realPathOf(workspace, path)];
}

export function yamlFilesIn(workspace: Workspace, folder: string): string[] {
  return [...workspace.list(folder).keys()].filter((name) => /\.ya?ml$/.test(name)).map((name) => join(folder, name));
}

/** Where roles are looked for from a playbook's folder. */
const roleFolders = query((workspace, folder): readonly string[] => {
  const project = projectOf(workspace, folder);
  const configured = /^roles_path\s*=\s*(.*)/m.exec(workspace.file(join(project, "ansible.cfg"))?.text ?? "")?.[1];
  const paths = configured?.split(":").map((path) => resolveFrom(project, path.trim())) ?? [];
  return [join(folder, "roles"), ...paths, join(project, "roles"), folder];
});

/** The folder of a role. `beside` is the role that names it, if one does. */
export function findRole(
  workspace: Workspace,
  name: string,
  playbookFolder: string,
  beside?: string,
): string | undefined {
  if (hasUnknown(name) || name === "") return undefined;
  const folders = [...roleFolders(workspace, playbookFolder), ...(beside ? [folderOf(beside)] : [])];
  const [, namespace, collection, short] = /^(\w+)\.(\w+)\.(\w+)$/.exec(name) ?? [];
  const names = short
    ? [name, `collections/ansible_collections/${namespace}/${collection}/roles/${short}`, short]
    : [name];
  const candidates = names.flatMap((each) => folders.map((folder) => resolveFrom(folder, each)));
  const found = candidates.find((path) => workspace.isFolder(path));
  return found && realPathOf(workspace, found);
}

/** The role that a file of tasks or handlers lies in, going by its path. */
export function roleOf(path: string): string | undefined {
  return /^(.+)\/(tasks|handlers)\//.exec(path)?.[1];
}

export function isYamlName(path: string): boolean {
  return path.endsWith(".yml") || path.endsWith(".yaml");
}

export const projectFiles = query(
  (workspace, project): readonly string[] => [
    ...new Set(filesUnder(workspace, project).map((path) => realPathOf(workspace, path))),
  ],
  isDeepStrictEqual,
);
