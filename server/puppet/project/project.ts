import { basename, join } from "../../workspace/paths.ts";
import { query, type Workspace } from "../../workspace/workspace.ts";
import { homeOf, homesIn, manifestsIn, rootOf } from "./layout.ts";
import { type Unit, unitsAt } from "./outline.ts";

interface Index {
  /** By keyword and name. The first on the module path wins. */
  readonly named: ReadonlyMap<string, Unit>;
  readonly mentioning: ReadonlyMap<string, readonly Unit[]>;
}

const indexOf = query((workspace, root): Index => {
  const named = new Map<string, Unit>();
  const mentioning = new Map<string, Unit[]>();
  for (const unit of manifestsIn(workspace, root).flatMap((path) => unitsAt(workspace, path))) {
    const key = `${unit.keyword} ${unit.name}`;
    if (!named.has(key)) named.set(key, unit);
    for (const name of unit.mentions) mentioning.get(name)?.push(unit) ?? mentioning.set(name, [unit]);
  }
  return { named, mentioning };
});

/** The code that is compiled together with one manifest. */
export class Project {
  readonly root: string;
  private readonly index: Index;

  constructor(
    readonly workspace: Workspace,
    private readonly path: string,
  ) {
    this.root = rootOf(workspace, path);
    this.index = indexOf(workspace, this.root);
  }

  find(keyword: Unit["keyword"], name: string): Unit | undefined {
    const local = unitsAt(this.workspace, this.path).find((unit) => unit.keyword === keyword && unit.name === name);
    return local ?? this.index.named.get(`${keyword} ${name}`);
  }

  /** The manifest's units and all that may lead to them, each after those that may declare it. */
  unitsLeadingHere(): Unit[] {
    const ordered: Unit[] = [];
    const seen = new Set<Unit>();
    const visit = (unit: Unit): void => {
      if (seen.has(unit) || unit.keyword === "function") return;
      seen.add(unit);
      if (unit.keyword !== "node") {
        const own = unitsAt(this.workspace, this.path).filter(({ mentions }) => mentions.includes(unit.name));
        for (const user of [...own, ...(this.index.mentioning.get(unit.name) ?? [])]) visit(user);
      }
      ordered.push(unit);
    };
    for (const unit of unitsAt(this.workspace, this.path)) visit(unit);
    return ordered;
  }

  /** The text that `MODULE/PATH` names among that module's files or templates. */
  moduleFile(folder: "files" | "templates", name: string): string | undefined {
    const [module = "", ...below] = name.split("/");
    if (below.includes("..")) return undefined;
    // A module's own repository is seldom named as the module is.
    const owner = [...this.index.named.values()].find((unit) => unit.name.split("::")[0] === module);
    const home =
      homesIn(this.workspace, this.root).find((path) => basename(path) === module) ??
      (owner && homeOf(this.workspace, owner.path));
    return home && this.workspace.file(join(home, folder, ...below))?.text;
  }
}
