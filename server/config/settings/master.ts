// What a repository says about its master: Salt's own configuration, with the `master` key of belay.yaml laid over it.

import { isDeepStrictEqual } from "node:util";
import { join, parentOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { plainData } from "../../syntax/yaml/node.ts";
import { parseWellFormed } from "../../syntax/yaml/parse.ts";
import { foldersAround, holds, PROJECT_MARKS } from "./project.ts";
import { settingsFor } from "./settings.ts";

type Data = Readonly<Record<string, unknown>>;

/** The roots of one environment. */
export interface Roots {
  /** The folders of the repository that they stand for. */
  readonly found: readonly string[];
  readonly isWhole: boolean;
}

export interface Master {
  readonly fileRoots: readonly Roots[];
  readonly pillarRoots: readonly Roots[];
  /** It also serves files from other repositories. */
  readonly hasRemotes: boolean;
  /** Each as the words of a compound target. */
  readonly nodegroups: ReadonlyMap<string, readonly string[]>;
  /** Jinja's options for SLS files, and for other templates. */
  readonly jinjaForSls: Data;
  readonly jinja: Data;
}

/** Where a repository keeps `master` and `master.d`. Below its states they would be files that a state delivers. */
const HOMES = [".", "etc", "etc/salt", "conf", "config"];

function mapOf(value: unknown): Data {
  return typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Data) : {};
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

/** As in Salt, a later file replaces the keys of an earlier one. A template is no YAML, and says nothing. */
const configurationIn = query((workspace, folder): Data | undefined => {
  const entries = workspace.list(folder);
  const homes = HOMES.filter((home) => home === "." || entries.get(home.split("/")[0] ?? "")?.isFolder);
  const paths = homes.flatMap((home) => {
    const inHome = workspace.list(join(folder, home));
    const parts = inHome.has("master.d") ? [...workspace.list(join(folder, home, "master.d")).keys()] : [];
    const names = parts.filter((name) => name.endsWith(".conf")).map((name) => `master.d/${name}`);
    return [...(inHome.get("master")?.isFolder === false ? ["master"] : []), ...names.sort()].map((name) =>
      join(folder, home, name),
    );
  });
  const roots = paths.flatMap((path) => parseWellFormed(workspace.file(path)?.text ?? "", "salt")?.root ?? []);
  return roots.length > 0 ? Object.assign({}, ...roots.map((root) => mapOf(plainData(root)))) : undefined;
}, isDeepStrictEqual);

/** A root is a path on the master. The longest end of it that the repository has, and has filled, stands for it. */
function rootsIn(workspace: Workspace, folder: string, setting: unknown): Roots[] {
  return Object.values(mapOf(setting)).map((paths) => {
    const found = listOf(paths).flatMap((path) => {
      const parts = String(path).split("/").filter(Boolean);
      const ends = parts.map((_, index) => join(folder, ...parts.slice(index)));
      return ends.find((end) => workspace.list(end).size > 0) ?? [];
    });
    return { found: [...new Set(found)], isWhole: found.length === listOf(paths).length };
  });
}

function jinjaOptions(data: Data, key: string): Data {
  const given = Object.entries(mapOf(data[key])).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    ...Object.fromEntries(given),
    ...(data.jinja_trim_blocks === true && { trim_blocks: true }),
    ...(data.jinja_lstrip_blocks === true && { lstrip_blocks: true }),
  };
}

/** The master that serves the files of a folder. */
export const masterFor = query((workspace, folder): Master => {
  const { path, master: written } = settingsFor(workspace, folder);
  const home = foldersAround(workspace, folder).find((each) => configurationIn(workspace, each));
  const data = { ...(home === undefined ? {} : configurationIn(workspace, home)), ...written };
  const base = home ?? parentOf(path ?? folder) ?? folder;
  return {
    fileRoots: rootsIn(workspace, base, data.file_roots),
    pillarRoots: rootsIn(workspace, base, data.pillar_roots),
    hasRemotes: Object.entries(data).some(([key, value]) => /fs_remotes$/.test(key) && listOf(value).length > 0),
    nodegroups: new Map(
      Object.entries(mapOf(data.nodegroups)).map(([name, group]) => [
        name,
        [group].flat().join(" ").trim().split(/\s+/),
      ]),
    ),
    jinjaForSls: jinjaOptions(data, "jinja_sls_env"),
    jinja: jinjaOptions(data, "jinja_env"),
  };
}, isDeepStrictEqual);

export function isProjectWithoutAgent(workspace: Workspace, path: string): boolean {
  return hasNoAgent(workspace, parentOf(path) ?? path);
}

/**
 * A project for salt-ssh has a `Saltfile` or a roster, one for Qubes has `.top` files, and one for salt-call has a masterless
 * configuration at its top. Further down, that is more likely for a test machine.
 */
const hasNoAgent = query((workspace, folder): boolean =>
  foldersAround(workspace, folder).some((each) => marksNoAgent(workspace, each)),
);

const marksNoAgent = query((workspace, folder): boolean =>
  [...workspace.list(folder).values()].some(({ name, isFolder }) => {
    if (isFolder) return false;
    const text = (): string => workspace.file(join(folder, name))?.text ?? "";
    if (name === "Saltfile") return /^salt-ssh:/m.test(text());
    if (name === "minion")
      return holds(workspace, folder, PROJECT_MARKS) && /^file_client: *["']?local\b/m.test(text());
    return (
      (name === "roster" && !workspace.list(folder).has("init.sls")) || (name.endsWith(".top") && /^\w+:/m.test(text()))
    );
  }),
);
