import { append, getOrAdd } from "../../base/collections.ts";
import { basename, join } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { plainData, valueAt, type YamlNode } from "../../syntax/yaml/node.ts";
import { parseYaml } from "../../syntax/yaml/parse.ts";
import { indexOf } from "./definitions.ts";
import { homesIn } from "./layout.ts";

const DATA_FOLDERS = ["data", "hieradata", "hiera"];
const FOR_ALL_HOSTS = /^(common|defaults?|global)\./;

/** A key in one data file. */
interface Entry {
  readonly path: string;
  readonly inModule: boolean;
  /** Its value as it is written. */
  readonly text: string;
}

/** A value that Hiera may give for a key. */
export interface Choice {
  /** Its place among those of its key. */
  readonly id: number;
  /** Missing for the hosts that get none. */
  readonly node: YamlNode | undefined;
  /** For each file that holds it, the class of the role that the file is for, or `undefined` if it is for any. */
  readonly roles: Set<string | undefined>;
}

/** The data files that set each key. They are only skimmed here: few keys are ever asked for. */
export const entriesIn = query((workspace, root): ReadonlyMap<string, readonly Entry[]> => {
  const entries = new Map<string, Entry[]>();
  for (const home of homesIn(workspace, root)) {
    for (const path of DATA_FOLDERS.flatMap((folder) => filesUnder(workspace, join(home, folder)))) {
      const whole = /\.e?ya?ml$/.test(path) ? (workspace.file(path)?.text ?? "") : "";
      const [, ...pieces] = whole.split(/^["']?([\w:]+)["']?[ \t]*:(?=\s)/m);
      for (let index = 0; index < pieces.length; index += 2) {
        const [key = "", text = ""] = pieces.slice(index, index + 2);
        append(entries, key, { path, inModule: home !== root, text });
      }
    }
  }
  return entries;
});

const dataAt = query(
  (workspace, path) => parseYaml(workspace.file(path)?.text ?? "", "ansible", workspace.options.exhaustive).root,
);

/** Each different value that Hiera may give some host for a key. */
export const hieraChoices = query((workspace, key, root: string): readonly Choice[] => {
  const all = entriesIn(workspace, root).get(key) ?? [];
  const isCommon = ({ path }: Entry): boolean => FOR_ALL_HOSTS.test(basename(path));
  const hidesModules = all.some((entry) => isCommon(entry) && !entry.inModule);
  const entries = hidesModules ? all.filter(({ inModule }) => !inModule) : all;
  const choices = new Map<string, Choice>();
  const add = (node: YamlNode | undefined, role: string | undefined): void => {
    const value = node ? JSON.stringify(plainData(node)) : "";
    getOrAdd(choices, value, (): Choice => ({ id: choices.size, node, roles: new Set() })).roles.add(role);
  };
  if (!entries.some(isCommon)) add(undefined, undefined);
  for (const { path } of entries) add(valueAt(dataAt(workspace, path), key), roleOfData(workspace, root, path));
  return [...choices.values()];
});

export function isRole(className: string): boolean {
  return /^roles?::/.test(className);
}

/** `role/eqiad/web/front.yaml` is for `role::web::front`, if the tree has that class. */
function roleOfData(workspace: Workspace, root: string, path: string): string | undefined {
  const parts = /\/roles?\/(.+)\.e?ya?ml$/.exec(path.slice(root.length))?.[1]?.split("/") ?? [];
  return parts
    .flatMap((_, start) => ["role", "roles"].map((module) => [module, ...parts.slice(start)].join("::")))
    .find((name) => indexOf(workspace, root).named.class.has(name));
}
