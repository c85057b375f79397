import { isDeepStrictEqual } from "node:util";
import { sameItems } from "../../../../base/collections.ts";
import { parentOf } from "../../../../base/workspace/paths.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { includersOf } from "../../../tree/include-graph.ts";
import { placeOf, resolveSaltUrl, slsFilesIn, type Tree } from "../../../tree/layout.ts";
import { capturesOf } from "../../../tree/references.ts";

const SOURCE = /^[ \t]*- +source: +["']?(salt:\/\/[^\s"'{]+\.sls)\b/gm;

/** Whether a state delivers an SLS file to its hosts, and nothing applies it. It is then data, and may be anything. */
export function isOnlyShipped(workspace: Workspace, path: string): boolean {
  const { root, tree } = placeOf(workspace, path);
  if (shippedIn(workspace, tree).has(path)) return includersOf(workspace, path).length === 0;
  // A top file that is shipped with it makes its folder look like a root.
  const owner = `${parentOf(root) ?? ""}/init.sls`;
  return workspace.isFile(owner) && shippedIn(workspace, placeOf(workspace, owner).tree).has(path);
}

const shippedIn = query(
  (workspace, tree: Tree): ReadonlySet<string> =>
    new Set(slsFilesIn(workspace, tree).flatMap((path) => shippedBy(workspace, path))),
  isDeepStrictEqual,
);

const shippedBy = query(
  (workspace, path): readonly string[] =>
    capturesOf(SOURCE, workspace.file(path)?.text).flatMap((url) => resolveSaltUrl(workspace, path, url) ?? []),
  sameItems,
);
