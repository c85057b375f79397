import { getOrAdd } from "../../base/collections.ts";
import { basename, join } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { valueAt, type YamlNode } from "../../syntax/yaml/node.ts";
import { parseYaml } from "../../syntax/yaml/parse.ts";
import { fileHoldsClue } from "./clues.ts";
import { homesIn } from "./layout.ts";

const DATA_FOLDERS = ["data", "hieradata", "hiera"];
const FOR_ALL_HOSTS = /^(common|defaults?|global)\./;

interface Source {
  readonly path: string;
  readonly inModule: boolean;
  readonly hasClue: boolean;
}

/** The data files that set each key. They are only skimmed here: few keys are ever asked for. */
const sourcesIn = query((workspace, root): ReadonlyMap<string, readonly Source[]> => {
  const sources = new Map<string, Source[]>();
  for (const home of homesIn(workspace, root)) {
    for (const path of DATA_FOLDERS.flatMap((folder) => filesUnder(workspace, join(home, folder)))) {
      const text = /\.e?ya?ml$/.test(path) ? (workspace.file(path)?.text ?? "") : "";
      const [, ...pieces] = text.split(/^["']?([\w:]+)["']?[ \t]*:(?=\s)/m);
      for (let index = 0; index < pieces.length; index += 2) {
        const [key = "", value = ""] = pieces.slice(index, index + 2);
        const source = { path, inModule: home !== root, hasClue: fileHoldsClue(value) };
        sources.get(key)?.push(source) ?? sources.set(key, [source]);
      }
    }
  }
  return sources;
});

const dataAt = query(
  (workspace, path) => parseYaml(workspace.file(path)?.text ?? "", "ansible", workspace.options.exhaustive).root,
);

type Choices = readonly (YamlNode | undefined)[];

/** Any edit to a data file makes the sources anew. */
const choicesOf = new WeakMap<readonly Source[], Choices>();

/** Each value that Hiera may give some host for a key; `undefined` stands for the hosts that get none. */
export function hieraChoices(workspace: Workspace, root: string, key: string): Choices {
  const all = sourcesIn(workspace, root).get(key);
  return all ? getOrAdd(choicesOf, all, () => choicesAmong(workspace, all, key)) : [undefined];
}

function choicesAmong(workspace: Workspace, all: readonly Source[], key: string): Choices {
  const isCommon = ({ path }: Source): boolean => FOR_ALL_HOSTS.test(basename(path));
  const hidesModules = all.some((source) => isCommon(source) && !source.inModule);
  const sources = hidesModules ? all.filter(({ inModule }) => !inModule) : all;
  const values = sources.map(({ path }) => valueAt(dataAt(workspace, path), key));
  return sources.some(isCommon) ? values : [undefined, ...values];
}

export function keysWithClues(workspace: Workspace, root: string): string[] {
  return [...sourcesIn(workspace, root)].flatMap(([key, sources]) => (sources.some((it) => it.hasClue) ? key : []));
}
