import ignore, { type Ignore } from "ignore";
import { getOrAdd } from "../../base/collections.ts";
import { join, parentOf, pathBelow } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { checkoutOf, isWorktree, linesOf } from "./repository.ts";
import { isTracked } from "./tracked.ts";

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
  const inWorktree = withFoldersAbove(named, (folder) => isWorktree(workspace, folder) && !isRoot(folder));
  const inIgnored = withFoldersAbove(named, (folder) => matches(folder, "/"));
  // A clone in an ignored folder tracks its own files, and is still no part of this tree.
  const isOwn = (path: string): boolean => isTracked(workspace, path) && !inIgnored(checkoutOf(workspace, path));
  return (path) => inWorktree(parentOf(path)) || ((inIgnored(parentOf(path)) || matches(path, "")) && !isOwn(path));
}

/** Makes a test of one folder hold for all that lie in it. Only folders below `top` count. */
function withFoldersAbove(top: string, test: (folder: string) => boolean): (folder: string | undefined) => boolean {
  const known = new Map<string, boolean>();
  const holds = (folder: string | undefined): boolean =>
    folder !== undefined &&
    getOrAdd(known, folder, () => !!pathBelow(top, folder) && (holds(parentOf(folder)) || test(folder)));
  return holds;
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
    entries.has(".git") || !parent || (workspace.options.folders.includes(folder) && !checkoutOf(workspace, folder));
  const local = entries.get(".git")?.isFolder ? [compile(linesOf(workspace, join(folder, ".git/info/exclude")))] : [];
  const outer = isTop ? { top: folder, files: local } : rulesAt(workspace, parent);
  if (!entries.has(".gitignore")) return outer;
  const below = pathBelow(outer.top, folder) ?? "";
  const own = linesOf(workspace, join(folder, ".gitignore")).map((line) => (below ? moved(line, below) : line));
  return { top: outer.top, files: [...outer.files, compile(own)] };
});

/** A pattern of the folder `below`, as the top would write it. One with no slash before its end fits at any depth. */
function moved(line: string, below: string): string {
  const negation = line.startsWith("!") ? "!" : "";
  const pattern = line.slice(negation.length);
  const rest = /\/\s*\S/.test(pattern) ? pattern.replace(/^\//, "") : `**/${pattern}`;
  return `${negation}/${below.replace(/[\\*?[]/g, "\\$&")}/${rest}`;
}
