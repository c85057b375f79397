import type { Span } from "../../../base/text/span.ts";
import { join, parentOf } from "../../../base/workspace/paths.ts";
import { filesUnder } from "../../../base/workspace/walk.ts";
import type { Workspace } from "../../../base/workspace/workspace.ts";
import { rendererOf } from "../../render/template.ts";
import { topOfEnvironment } from "../../tree/discover.ts";
import { documentsOf } from "../../tree/documents.ts";
import { filesReaching } from "../../tree/include-graph.ts";
import { findSls, placeOf, rootsOfTree, slsFilesIn, type Tree } from "../../tree/layout.ts";
import { filesLoadedWith, type KnownState, statesIn, statesNamed, type Target } from "../states.ts";

/** An entry such as `- base: web` or `{base: web}`. Files without one needn't be rendered to find those. */
const NAMES_ENVIRONMENT = /^["']?include["']?:(.|\n(?![a-zA-Z/]))*?[^\s:]:\s/m;

/** The files from which a state can be named. Each of Salt's environments is a tree to Belay, yet one run can hold several. */
export class Reach {
  /** Those of the state's own tree, and of each tree that includes from it. */
  readonly joined: readonly string[];
  /** Those, and any other that holds the id. */
  readonly files: readonly string[];
  private readonly tree: Tree;
  private readonly trees: readonly Tree[];
  /** The files of other trees that include the state's file, and whether they can mean no other. */
  private readonly bridges = new Map<string, boolean>();

  constructor(
    private readonly workspace: Workspace,
    private readonly home: string,
    private readonly id: string,
  ) {
    this.tree = this.treeOf(home);
    const others = this.stateFiles().filter((path) => this.treeOf(path) !== this.tree);
    this.trees = [...new Set([this.tree, ...others.map((path) => this.treeOf(path))])];
    for (const path of others) this.noteIncludes(path);
    const joinedTrees = new Set([home, ...this.bridges.keys()].map((path) => this.treeOf(path)));
    this.joined = [...new Set([home, ...[...joinedTrees].flatMap((tree) => slsFilesIn(workspace, tree))])];
    this.files = [...new Set([...this.joined, ...others.filter((path) => this.placeOfId(path))])];
  }

  /** The states that a target means in a file. In another tree, only an include makes it sure that they are ours. */
  meaning(path: string, target: Target): { readonly states: readonly KnownState[]; readonly isSure: boolean } {
    const near = statesNamed(this.workspace, path, target);
    const ours = this.treeOf(path) === this.tree ? [] : statesNamed(this.workspace, this.home, target);
    if (ours.length === 0) return { states: near, isSure: true };
    const bridgesFrom = (file: string): boolean[] =>
      [...filesLoadedWith(this.workspace, file)].flatMap((each) => this.bridges.get(each) ?? []);
    const own = bridgesFrom(path);
    if (own.length > 0) return { states: ours, isSure: own.includes(true) };
    if (near.length > 0) return { states: near, isSure: true };
    return { states: ours, isSure: [...filesReaching(this.workspace, path)].flatMap(bridgesFrom).includes(true) };
  }

  /** Where a file in Python, Mako or the like holds the id, unless its tree has a state of that id to itself. */
  mentionInOtherRenderer(): Span | undefined {
    const { workspace, id } = this;
    const hasNamesake = (path: string): boolean =>
      !this.joined.includes(path) &&
      slsFilesIn(workspace, this.treeOf(path)).some((file) => statesIn(workspace, file).some((each) => each.id === id));
    return this.files
      .filter((path) => rendererOf(workspace.file(path)?.text ?? "") === "foreign")
      .flatMap((path) => this.placeOfId(path) ?? [])
      .find(({ path }) => !hasNamesake(path));
  }

  /** Those of the workspace, and of the environments that a top file puts beside the state's own. */
  private stateFiles(): string[] {
    const { workspace } = this;
    const parent = parentOf(placeOf(workspace, this.home).root);
    const siblings = parent ? [...workspace.list(parent).keys()].map((name) => join(parent, name)) : [];
    const environments = siblings.filter((folder) => topOfEnvironment(workspace, folder) !== undefined);
    const paths = [...workspace.options.folders, ...environments].flatMap((folder) => filesUnder(workspace, folder));
    return [...new Set(paths)].filter((path) => path.endsWith(".sls") && !placeOf(workspace, path).isPillar);
  }

  private noteIncludes(path: string): void {
    const { workspace } = this;
    if (!NAMES_ENVIRONMENT.test(workspace.file(path)?.text ?? "")) return;
    for (const { sls, saltenv } of documentsOf(workspace, path).flatMap(({ includes }) => includes)) {
      if (sls === undefined || saltenv === undefined) continue;
      // Only the master knows which folder an environment is, but it is usually named for it.
      const holders = this.trees.filter((tree) => findSls(workspace, tree, sls).length > 0);
      const named = holders.filter((tree) =>
        rootsOfTree(tree).some((root) => root.split("/").slice(-2).includes(saltenv)),
      );
      const meant = named.length > 0 ? named : holders;
      const loadsHome = findSls(workspace, this.tree, sls).some((file) =>
        filesLoadedWith(workspace, file.path).has(this.home),
      );
      if (loadsHome && meant.includes(this.tree)) this.bridges.set(path, this.bridges.get(path) || meant.length === 1);
    }
  }

  /** Where the id stands as a whole word: not in a longer name, nor in a path. */
  private placeOfId(path: string): Span | undefined {
    const text = this.workspace.file(path)?.text ?? "";
    for (let start = text.indexOf(this.id); start >= 0; start = text.indexOf(this.id, start + 1)) {
      const end = start + this.id.length;
      if (!/[\w./-]/.test(text.charAt(start - 1) + text.charAt(end))) return { path, start, end };
    }
    return undefined;
  }

  private treeOf(path: string): Tree {
    return placeOf(this.workspace, path).tree;
  }
}
