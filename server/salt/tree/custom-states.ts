import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../base/collections.ts";
import { join, pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query } from "../../base/workspace/workspace.ts";
import { rootsOfTree } from "./layout.ts";
import { capturesOf } from "./references.ts";

const VIRTUAL_NAME = /^__virtualname__\s*=\s*["'](\w+)["']/gm;
const VIRTUAL_FUNCTION = /^def __virtual__\(.*\n(?:[ \t#].*\n|\n)*/m;
const ALIASES = /^__func_alias__\s*=\s*\{[^}]*/m;
/** What is defined, assigned or imported may be a state function. */
const DEFINITION = /^[ \t]*def ([a-z]\w*)|^([a-z]\w*)\s*=|^from \S+ import (\([^)]*|.*)/gm;

/** Among a module's functions, it says that the module makes more of them at run time. */
export const ANY_FUNCTION = "*";

/** The modules in a tree's `_states` folders, each with the names that may be its functions. */
export const customStatesIn = query((workspace, tree): ReadonlyMap<string, ReadonlySet<string>> => {
  const modules = new Map<string, Set<string>>();
  for (const folder of rootsOfTree(tree).map((root) => join(root, "_states"))) {
    for (const path of workspace.isFolder(folder) ? filesUnder(workspace, folder) : []) {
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
}, isDeepStrictEqual);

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
