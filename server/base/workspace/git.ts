import ignore, { type Ignore } from "ignore";
import { getOrAdd } from "../collections.ts";
import { SourceFile } from "../text/source-file.ts";
import { ancestorsOf, join, parentOf, pathBelow } from "./paths.ts";
import { query, type Workspace } from "./workspace.ts";

/** What git ignores in a folder. Each is one file's patterns, written as if that file lay in `top`. */
interface Rules {
  readonly top: string;
  readonly files: readonly Ignore[];
}

/** A test for the files below `named` that git leaves out. Whoever names an ignored folder wants what is in it. */
export function ignoredBelow(
  workspace: Workspace,
  named: string,
  isRoot: (folder: string) => boolean,
): (path: string) => boolean {
  const { top, files } = rulesAt(workspace, named);
  const hide = (some: readonly Ignore[]): boolean => matcherOf(top, some)(`${named}/`);
  const overruled = hide(files) ? files.filter((file) => hide([file])) : [];
  const matchers = new Map<Rules, (path: string) => boolean>();
  const matches = (path: string, suffix: string): boolean =>
    getOrAdd(matchers, rulesAt(workspace, parentOf(path) ?? named), (rules) =>
      matcherOf(
        rules.top,
        rules.files.filter((file) => !overruled.includes(file)),
      ),
    )(path + suffix);
  const folders = new Map([[named, false]]);
  const isLeftOut = (folder: string | undefined): boolean =>
    folder !== undefined &&
    getOrAdd(
      folders,
      folder,
      () => isLeftOut(parentOf(folder)) || matches(folder, "/") || (isWorktree(workspace, folder) && !isRoot(folder)),
    );
  return (path) => isLeftOut(parentOf(path)) || matches(path, "");
}

function matcherOf(top: string, files: readonly Ignore[]): (path: string) => boolean {
  if (files.length === 0) return () => false;
  const all = compile(files);
  return (path) => {
    const below = pathBelow(top, path);
    return !!below && all.ignores(below);
  };
}

function compile(patterns: readonly (string | Ignore)[]): Ignore {
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

const rulesAt: (workspace: Workspace, folder: string) => Rules = query((workspace, folder) => {
  const entries = workspace.list(folder);
  const parent = parentOf(folder);
  const isTop =
    entries.has(".git") || !parent || (workspace.options.folders.includes(folder) && !inRepository(workspace, parent));
  const local = entries.get(".git")?.isFolder ? [compile(linesOf(workspace, join(folder, ".git/info/exclude")))] : [];
  const outer = isTop ? { top: folder, files: local } : rulesAt(workspace, parent);
  if (!entries.has(".gitignore")) return outer;
  const below = pathBelow(outer.top, folder) ?? "";
  const own = linesOf(workspace, join(folder, ".gitignore")).map((line) => (below ? moved(line, below) : line));
  return { top: outer.top, files: [...outer.files, compile(own)] };
});

/** Git reads bytes, so a comment in Latin-1 takes nothing from the other lines. */
function linesOf(workspace: Workspace, path: string): string[] {
  const content = workspace.content(path);
  const text = (content instanceof SourceFile ? content.text : content?.glimpse) ?? "";
  return text.split("\n").filter((line) => line.trim() !== "" && !line.startsWith("#"));
}

/** A pattern of the folder `below`, as the top would write it. One with no slash before its end fits at any depth. */
function moved(line: string, below: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const rest = /\/\s*\S/.test(pattern) ? pattern.replace(/^\//, "") : `**/${pattern}`;
  return `${negation}/${below.replace(/[\\*?[]/g, "\\$&")}/${rest}`;
}

function inRepository(workspace: Workspace, folder: string | undefined): boolean {
  return folder !== undefined && (workspace.list(folder).has(".git") || inRepository(workspace, parentOf(folder)));
}

/** Another branch's checkout, inside this one. A submodule has such a file too, and does belong to the tree. */
function isWorktree(workspace: Workspace, folder: string): boolean {
  const path = join(folder, ".git");
  const isInCheckout = (): boolean => ancestorsOf(folder).some((above) => workspace.isFolder(join(above, ".git")));
  return (
    workspace.isFile(path) && isInCheckout() && /[\\/]worktrees[\\/][^\\/]+\s*$/.test(workspace.file(path)?.text ?? "")
  );
}
