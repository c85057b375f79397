// Finds what belongs together on disk: an environment's modules, the classes and types in them, and its Hiera data.

import type { SourceFile } from "../../base/text/source-file.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { type Index, indexOf, moduleFile } from "./definitions.ts";
import { rootOf } from "./layout.ts";
import { classAbove, type Unit, unitsAt } from "./outline.ts";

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

  find(keyword: Unit["keyword"], name: string): Unit | undefined {
    const own = this.ownUnits.find((unit) => unit.keyword === keyword && unit.name === name);
    return own ?? this.index.named[keyword].get(name);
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
    return moduleFile(this.workspace, name, this.root, folder);
  }

  /** The units that may declare it. */
  usersOf({ keyword, name }: Unit): Unit[] {
    if (keyword === "node") return [];
    const own = this.ownUnits.filter(({ mentions }) => mentions.includes(name));
    const above = this.find("class", classAbove(name));
    return [...(above?.computesNames ? [above] : []), ...own, ...(this.index.mentioning.get(name) ?? [])];
  }
}
