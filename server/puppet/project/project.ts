import type { SourceFile } from "../../base/text/source-file.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { basename, join } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { fileHoldsClue } from "./clues.ts";
import { keysWithClues } from "./hiera.ts";
import { homeOf, homesIn, manifestsIn, rootOf } from "./layout.ts";
import { moduleOf, type Unit, unitsAt } from "./outline.ts";

interface Index {
  /** By keyword and name. The first on the module path wins. */
  readonly named: ReadonlyMap<string, Unit>;
  readonly mentioning: ReadonlyMap<string, readonly Unit[]>;
  /** Each module's folder. */
  readonly homes: ReadonlyMap<string, string>;
  /** The names and Hiera keys that hold a clue or lead to one. */
  readonly telling: ReadonlySet<string>;
  /** Whether what nodes set at the top can carry a clue into any class. */
  readonly siteHasClue: boolean;
}

const indexOf = query((workspace, root): Index => {
  const units = manifestsIn(workspace, root).flatMap((path) => unitsAt(workspace, path));
  const named = new Map<string, Unit>();
  const mentioning = new Map<string, Unit[]>();
  const homes = new Map(
    homesIn(workspace, root)
      .toReversed()
      .map((home) => [basename(home), home]),
  );
  for (const unit of units) {
    const key = `${unit.keyword} ${unit.name}`;
    if (!named.has(key)) named.set(key, unit);
    for (const name of unit.mentions) mentioning.get(name)?.push(unit) ?? mentioning.set(name, [unit]);
    // A module's own repository is seldom named as the module is.
    if (!homes.has(moduleOf(unit))) homes.set(moduleOf(unit), homeOf(workspace, unit.path));
  }
  const keys = keysWithClues(workspace, root);
  const modules = new Set([
    ...units.filter((unit) => hasClue(workspace, homes, unit)).map(moduleOf),
    ...keys.map((key) => key.replace(/::.*/, "")),
  ]);
  const definitions = units.filter(({ keyword }) => keyword !== "node");
  const telling = new Set([...keys, ...definitions.filter((it) => modules.has(moduleOf(it))).map(({ name }) => name)]);
  for (const name of telling) {
    if (!name.startsWith("$")) telling.add(`$${name}`);
    for (const user of mentioning.get(name) ?? []) if (user.keyword !== "node") telling.add(user.name);
  }
  return { named, mentioning, homes, telling, siteHasClue: modules.has("") };
});

/** The code that is compiled together with one manifest. */
export class Project {
  readonly root: string;
  private readonly index: Index;
  private readonly ownUnits: readonly Unit[];

  constructor(
    readonly workspace: Workspace,
    path: string,
  ) {
    this.root = rootOf(workspace, path);
    this.index = indexOf(workspace, this.root);
    this.ownUnits = unitsAt(workspace, path);
  }

  /** How many classes, defined types, functions and nodes it has. */
  get size(): number {
    return this.index.named.size;
  }

  find(keyword: Unit["keyword"], name: string): Unit | undefined {
    const own = this.ownUnits.find((unit) => unit.keyword === keyword && unit.name === name);
    return own ?? this.index.named.get(`${keyword} ${name}`);
  }

  /** Whether it, its module or anything that it uses holds a clue. */
  mayMatter(unit: Unit): boolean {
    const { telling, homes, siteHasClue } = this.index;
    if (unit.keyword === "node" ? siteHasClue : telling.has(unit.name)) return true;
    const tells = (it: Unit): boolean =>
      hasClue(this.workspace, homes, it) || it.mentions.some((name) => telling.has(name));
    // Examples and tests are not in the index.
    return this.ownUnits.includes(unit) ? this.ownUnits.some(tells) : unit.keyword === "node" && tells(unit);
  }

  /** The manifest's units and all that may lead to them, each after those that may declare it. */
  unitsLeadingHere(): Unit[] {
    const ordered: Unit[] = [];
    const seen = new Set<Unit>();
    // Its own stack, since a chain of classes can be longer than recursion goes deep.
    const pending = this.ownUnits.toReversed().map((unit) => ({ unit, isReady: false }));
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { unit, isReady } = next;
      if (isReady) ordered.push(unit);
      if (seen.has(unit) || unit.keyword === "function") continue;
      seen.add(unit);
      pending.push({ unit, isReady: true });
      for (const user of this.usersOf(unit).reverse()) pending.push({ unit: user, isReady: false });
    }
    return ordered;
  }

  /** The file that `MODULE/PATH` names among that module's files or templates. */
  moduleFile(folder: "files" | "templates", name: string): SourceFile | undefined {
    return moduleFile(this.workspace, this.index.homes, folder, name);
  }

  private usersOf({ keyword, name }: Unit): Unit[] {
    if (keyword === "node") return [];
    const own = this.ownUnits.filter(({ mentions }) => mentions.includes(name));
    // The class above it may declare it by a name that is put together.
    const above = name.includes("::") ? this.find("class", name.replace(/::\w+$/, "")) : undefined;
    return [...(above ? [above] : []), ...own, ...(this.index.mentioning.get(name) ?? [])];
  }
}

function moduleFile(workspace: Workspace, homes: Index["homes"], folder: string, name: string): SourceFile | undefined {
  const [module = "", ...below] = name.split("/");
  const home = homes.get(module);
  if (home === undefined || below.includes("..")) return undefined;
  const path = join(home, folder, ...below);
  // `epp` adds the ending where it is left out.
  return workspace.file(path) ?? (folder === "templates" ? workspace.file(`${path}.epp`) : undefined);
}

function hasClue(workspace: Workspace, homes: Index["homes"], unit: Unit): boolean {
  const tells = (name: string): boolean =>
    ["files", "templates"].some((folder) =>
      fileHoldsClue(moduleFile(workspace, homes, folder, name.replace(UNKNOWN, moduleOf(unit)))?.text ?? ""),
    );
  return unit.hasClue || unit.files.some(tells);
}
