import { placeOf, rootsOf, slsNamesIn } from "../../salt/tree/layout.ts";
import { join, parentOf } from "../../workspace/paths.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { type Completion, named, type Suggestion } from "./suggestion.ts";

const OWN_FOLDER = /^(\.|\{\{-? *(tpldir|slspath) *-?\}\})\//;

/** The tree's SLS names; after a leading dot, those in the file's own folder. */
export function slsNames(workspace: Workspace, path: string, typed: string): Suggestion[] {
  const { tree, sls } = placeOf(workspace, path);
  const names = slsNamesIn(workspace, tree).filter((name) => name !== sls && name !== "top");
  if (!typed.startsWith(".")) return named("file", names);
  const folder = path.endsWith("/init.sls") ? `${sls}.` : sls.slice(0, sls.lastIndexOf(".") + 1);
  const relative = names.flatMap((name) => (name.startsWith(folder) ? `.${name.slice(folder.length)}` : []));
  return named("file", relative);
}

/** The next step of a path below the roots, of which `typed` ends at `offset`. */
export function pathStep(workspace: Workspace, path: string, typed: string, offset: number): Completion {
  const cut = typed.lastIndexOf("/") + 1;
  const bases = OWN_FOLDER.test(typed) ? [parentOf(path) ?? path] : rootsOf(workspace, path);
  const folder = typed.slice(0, cut).replace(OWN_FOLDER, "").replace(/\/$/, "");
  const suggestions = new Map<string, Suggestion>();
  for (const { name, isFolder } of bases.flatMap((base) => [...workspace.list(join(base, folder)).values()])) {
    const label = isFolder ? `${name}/` : name;
    if (!name.startsWith(".")) suggestions.set(label, { label, kind: isFolder ? "folder" : "file", leadsOn: isFolder });
  }
  return { replaces: { start: offset - typed.length + cut, end: offset }, suggestions: [...suggestions.values()] };
}
