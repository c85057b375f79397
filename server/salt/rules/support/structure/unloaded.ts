import { reachable, sameItems } from "../../../../base/collections.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import type { Link } from "../../../compile/links.ts";
import { Lookup } from "../../../compile/lookup.ts";
import { isGlob } from "../../../render/glob.ts";
import { documentsOf } from "../../../tree/documents.ts";
import { appliedByTop, filesReaching, includedBy, includesOf } from "../../../tree/include-graph.ts";
import { findSls, placeOf, slsFilesIn } from "../../../tree/layout.ts";
import { filesOfInclude } from "../../../tree/load.ts";
import { outlineOf } from "../../../tree/outline.ts";
import { topFileOf } from "../../../tree/top.ts";
import { isOpen, namedIn } from "./company.ts";
import { isNearby, mayBeAmong } from "./target-resolution.ts";

/** For a requisite in a file of some highstate: the SLS that has its target, if no highstate loads any that may. */
export function unloadedHomeOf(workspace: Workspace, path: string, { module, target }: Link): string | undefined {
  const wanted = { module, target, by: "glob" } as const;
  if (isGlob(target) || (module !== "sls" && isNearby(workspace, path, wanted))) return undefined;
  const { tree } = placeOf(workspace, path);
  const loaded = loadedByTop(workspace, tree);
  if (!loaded.includes(path)) return undefined;
  if (module !== "sls" && lookupIn(workspace, tree).matching(module, target).length > 0) return undefined;
  const homes =
    module === "sls"
      ? findSls(workspace, tree, target).map((file) => file.path)
      : slsFilesIn(workspace, tree).filter(
          (file) => new Lookup(namedIn(workspace, file)).matching(module, target).length > 0,
        );
  const [home] = homes;
  if (!home || homes.some((file) => loaded.includes(file))) return undefined;
  return module !== "sls" && mayBeAmong(workspace, loaded, wanted) ? undefined : placeOf(workspace, home).sls;
}

/**
 * Whether a file includes the other SLS files that its requisites name, but no run with it loads this one. A top file
 * that isn't here could apply the two together, so the habit is the evidence.
 */
export function forgetsInclude(workspace: Workspace, path: string, sls: string): boolean {
  const loadedFrom = (entries: Iterable<string>): Set<string> =>
    reachable(entries, (file) => includedBy(workspace, file).map((each) => each.path));
  const { tree } = placeOf(workspace, path);
  const isIn = (files: ReadonlySet<string>, name: string): boolean =>
    findSls(workspace, tree, name).some((file) => files.has(file.path));
  const own = loadedFrom([path]);
  if (isIn(own, sls)) return false;
  const named = outlineOf(workspace, path).mentions.filter(({ module, target }) => module === "sls" && target !== sls);
  if (named.length === 0 || !named.every(({ target }) => isIn(own, target))) return false;
  const together = loadedFrom(filesReaching(workspace, path));
  return !isIn(together, sls) && ![...together].some((file) => !file.endsWith("/top.sls") && isOpen(workspace, file));
}

/** Every file that any highstate loads, or none if that can't be known. */
const loadedByTop = query((workspace, tree): readonly string[] => {
  const top = topFileOf(workspace, tree);
  const isUnclear = (top === undefined ? [] : documentsOf(workspace, top)).some(
    (document) =>
      document.open || includesOf(document, tree).some((each) => filesOfInclude(workspace, tree, each).length === 0),
  );
  if (isUnclear) return [];
  const paths = (files: readonly { path: string }[]): string[] => files.map(({ path }) => path);
  const files = [...reachable(paths(appliedByTop(workspace, tree)), (file) => paths(includedBy(workspace, file)))];
  return files.some((file) => isOpen(workspace, file)) ? [] : files;
}, sameItems);

const lookupIn = query(
  (workspace, tree) => new Lookup(loadedByTop(workspace, tree).flatMap((file) => namedIn(workspace, file))),
);
