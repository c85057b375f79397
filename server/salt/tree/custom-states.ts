import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../base/collections.ts";
import { join, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { rootsOfTree, type Tree } from "./layout.ts";
import { capturesOf } from "./references.ts";

const VIRTUAL_NAME = /^__virtualname__\s*=\s*["'](\w+)["']/gm;
const VIRTUAL_FUNCTION = /^def __virtual__\(.*\n(?:[ \t#].*\n|\n)*/m;
const ALIASES = /^__func_alias__\s*=\s*\{[^}]*/m;
/** What is defined, assigned or imported may be a state function. */
const DEFINITION = /^[ \t]*def ([a-z]\w*)|^([a-z]\w*)\s*=|^from \S+ import (\([^)]*|.*)/gm;

/** Among a module's functions, it says that the module makes more of them at run time. */
export const ANY_FUNCTION = "*";

/** Modules by name, each with the names that may be its functions. */
export type CustomModules = ReadonlyMap<string, ReadonlySet<string>>;

/** The modules in a tree's `_states` folders. */
export const customStatesIn = query((workspace, tree) => modulesOfTree(workspace, tree, "_states"), isDeepStrictEqual);

/** Those in its `_modules` folders. */
export const customFunctionsIn = query(
  (workspace, tree) => modulesOfTree(workspace, tree, "_modules"),
  isDeepStrictEqual,
);

function modulesOfTree(workspace: Workspace, tree: Tree, home: string): CustomModules {
  const folders = rootsOfTree(tree).map((root) => join(root, home));
  return customModulesIn(
    workspace,
    folders.filter((folder) => workspace.isFolder(folder)),
  );
}

export function customModulesIn(workspace: Workspace, folders: readonly string[]): CustomModules {
  const modules = new Map<string, Set<string>>();
  for (const folder of folders) {
    for (const path of filesUnder(workspace, folder)) {
      if (!path.endsWith(".py")) continue;
      const text = workspace.file(path)?.text;
      const stem = pathBelow(folder, path)?.split(/[/.]/, 1)[0] ?? "";
      const returned = capturesOf(/return ["'](\w+)["']/g, text?.match(VIRTUAL_FUNCTION)?.[0]);
      const functions = text === undefined ? [ANY_FUNCTION] : functionsIn(text);
      for (const name of [stem, ...returned, ...capturesOf(VIRTUAL_NAME, text)]) {
        const known = getOrAdd(modules, name, () => new Set<string>());
        for (const fun of functions) known.add(fun);
      }
    }
  }
  return modules;
}

function functionsIn(text: string): string[] {
  const defined = [...text.matchAll(DEFINITION)].flatMap((match) =>
    capturesOf(/(\w+|\*)/g, match[1] ?? match[2] ?? match[3]),
  );
  const isDynamic = /\b(globals\(\)\s*[[.]|setattr\()/.test(text);
  return [
    ...defined,
    ...capturesOf(/:\s*["'](\w+)["']/g, ALIASES.exec(text)?.[0]),
    ...(isDynamic ? [ANY_FUNCTION] : []),
  ];
}
