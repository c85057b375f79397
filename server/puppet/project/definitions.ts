import { isDeepStrictEqual } from "node:util";
import { append } from "../../base/collections.ts";
import type { SourceFile } from "../../base/text/source-file.ts";
import { basename, join } from "../../base/workspace/paths.ts";
import { query } from "../../base/workspace/workspace.ts";
import { homeOf, homesIn, manifestsIn } from "./layout.ts";
import { moduleOf, type Unit, unitsAt } from "./outline.ts";

export interface Index {
  /** By keyword and name. The first on the module path wins. */
  readonly named: Readonly<Record<Unit["keyword"], ReadonlyMap<string, Unit>>>;
  readonly mentioning: ReadonlyMap<string, readonly Unit[]>;
}

export const indexOf = query((workspace, root): Index => {
  const named: Record<Unit["keyword"], Map<string, Unit>> = {
    class: new Map(),
    define: new Map(),
    function: new Map(),
    node: new Map(),
  };
  const mentioning = new Map<string, Unit[]>();
  for (const path of manifestsIn(workspace, root)) {
    for (const unit of unitsAt(workspace, path)) {
      if (!named[unit.keyword].has(unit.name)) named[unit.keyword].set(unit.name, unit);
      for (const name of unit.mentions) append(mentioning, name, unit);
    }
  }
  return { named, mentioning };
});

/** Each module's folder. */
const homesByName = query((workspace, root): ReadonlyMap<string, string> => {
  const homes = new Map(
    homesIn(workspace, root)
      .toReversed()
      .map((home) => [basename(home), home]),
  );
  // A module's own repository is seldom named as the module is.
  for (const path of manifestsIn(workspace, root))
    for (const module of unitsAt(workspace, path).map(moduleOf))
      if (!homes.has(module)) homes.set(module, homeOf(workspace, path));
  return homes;
}, isDeepStrictEqual);

/** The file that `MODULE/PATH` names among that module's files or templates. */
export const moduleFile = query(
  (workspace, name, root: string, folder: "files" | "templates"): SourceFile | undefined => {
    const [module = "", ...below] = name.split("/");
    const home = homesByName(workspace, root).get(module);
    if (home === undefined || below.includes("..")) return undefined;
    const path = join(home, folder, ...below);
    // `epp` adds the ending where it is left out.
    return workspace.file(path) ?? (folder === "templates" ? workspace.file(`${path}.epp`) : undefined);
  },
);
