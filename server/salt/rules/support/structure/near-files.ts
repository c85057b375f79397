import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { join, pathBelow } from "../../../../base/workspace/paths.ts";
import { filesUnder } from "../../../../base/workspace/walk.ts";
import { query } from "../../../../base/workspace/workspace.ts";
import { rootsOfTree, type Tree } from "../../../tree/layout.ts";
import { intended, plainlyIntended } from "./typos.ts";

const TEMPLATE_ENDING = /\.(jinja2?|j2|tmpl|tpl)$/;

export interface NearMiss {
  /** Its path below the root. */
  readonly name: string;
  /** It is spelt a little differently. Otherwise it has the very name, in another folder. */
  readonly isSlip: boolean;
}

/** The one file of a tree that a missing name plainly means. Secrets and builds are missing too, so absence alone says nothing. */
export const nearMissOf = query((workspace, tree: Tree, relative: string): NearMiss | undefined => {
  const roots = rootsOfTree(tree);
  const parts = posix.normalize(relative).split("/");
  const exists = (name: string): boolean =>
    roots.some(
      (root) => workspace.isFile(join(root, name)) || (!posix.extname(name) && workspace.isFolder(join(root, name))),
    );
  const namesIn = (folder: readonly string[]): string[] =>
    roots.flatMap((root) => [...workspace.list(join(root, ...folder)).keys()]);
  const wrong = parts.findIndex((part, index) => !namesIn(parts.slice(0, index)).includes(part));
  const [first = "", word] = [parts[0], parts[wrong]];
  if (word === undefined || word === "..") return undefined;

  const siblings = namesIn(parts.slice(0, wrong));
  const bare = (name: string): string => name.replace(TEMPLATE_ENDING, "");
  const ofSameKind = siblings.filter((name) => posix.extname(name) === posix.extname(word));
  const isLongEnough = posix.parse(word).name.length >= 4;
  const meant =
    siblings.find((name) => bare(name) === bare(word)) ??
    (isLongEnough ? intended(word, ofSameKind, 1) : plainlyIntended(word, ofSameKind));
  const respelt = meant && parts.with(wrong, meant).join("/");
  if (respelt && exists(respelt)) return { name: respelt, isSlip: true };

  // One folder too many or too few. Folders side by side hold files for different hosts.
  const isOneAway = (a: readonly string[], b: readonly string[]): boolean =>
    a.some((_, index) => index > 0 && index < a.length - 1 && a.toSpliced(index, 1).join("/") === b.join("/"));
  const [moved, rival] = (wrong === 0 ? [] : roots)
    .flatMap((root) =>
      filesUnder(workspace, join(root, first)).flatMap(
        (path) => (path.endsWith(`/${parts.at(-1)}`) && pathBelow(root, path)) || [],
      ),
    )
    .filter((name) => isOneAway(name.split("/"), parts) || isOneAway(parts, name.split("/")));
  return moved !== undefined && rival === undefined ? { name: moved, isSlip: false } : undefined;
}, isDeepStrictEqual);
