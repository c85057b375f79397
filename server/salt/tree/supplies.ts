// What a project gives its hosts beyond Salt's core: modules of its own, and extensions that it installs.

import { isDeepStrictEqual } from "node:util";
import { sameItems } from "../../base/collections.ts";
import { ancestorsOf, join, parentOf } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { ModuleKind, Removal } from "../catalog/removals.ts";
import { ANY_FUNCTION, type CustomModules, customModulesIn } from "./custom-states.ts";
import { documentsOf } from "./documents.ts";
import { placeOf, rootsOfTree } from "./layout.ts";
import { namesOf } from "./outline.ts";
import { capturesOf } from "./references.ts";

/** Where states, pillar and a master's own modules usually lie, as seen from a folder above one another. */
const USUAL_FOLDERS = ["salt", "states", "pillar", "pillars", "extmods", "srv/salt", "srv/pillar"];
/** `etc/salt/master.d/a.conf` lies this far below `srv`'s parent. */
const LEVELS_ABOVE_SETTINGS = 4;
const MAY_INSTALL = /\.(sls|jinja2?|j2|ya?ml|sh|ps1)$|requirements[^/]*\.txt$/;
const EXTENSION = /\b(saltext[-_.][\w-]*\w)/gi;
const COMMENT = /\{#.*?#\}|(?<=^|\s)#[^\n]*/gs;

/** Whether the project that a file belongs to makes up for a removal, which `name` ran into. */
export function isSupplied(
  workspace: Workspace,
  path: string,
  kind: ModuleKind,
  name: string,
  removal: Removal,
): boolean {
  const { extension, needs } = removal;
  const folders = foldersAround(workspace, path);
  const carries = (wanted: ModuleKind, dotted: string): boolean => {
    const [module = "", fun] = dotted.split(".");
    return folders.some((folder) => {
      const functions = modulesUnder(workspace, folder, wanted).get(module);
      return functions !== undefined && (!fun || functions.has(fun) || functions.has(ANY_FUNCTION));
    });
  };
  if (carries(kind, name) || (needs !== undefined && carries("modules", needs))) return true;
  if (!extension) return false;
  const listed = settingsFor(workspace, path).extensions.flatMap(extensionsIn);
  return (
    listed.includes(extension.name) || folders.some((each) => installedUnder(workspace, each).includes(extension.name))
  );
}

/** A state's extension may be named in pillar, and pillar's and a master's may be installed by a state. */
const foldersAround = query((workspace, path): readonly string[] => {
  const { roots, pillarRoots } = settingsFor(workspace, path);
  const { root, tree } = placeOf(workspace, path);
  const isInTree = path.endsWith(".sls") || path.endsWith(".py");
  const above = isInTree ? [parentOf(root) ?? root] : ancestorsOf(path).slice(0, LEVELS_ABOVE_SETTINGS);
  const usual = above.flatMap((folder) => USUAL_FOLDERS.map((name) => join(folder, name)));
  const all = new Set([...rootsOfTree(tree), ...roots, ...pillarRoots, ...usual]);
  return [...all].filter((folder) => workspace.isFolder(folder));
}, sameItems);

/** Formulas keep their `_modules` further down, and a master's `extension_modules` has folders with no underscore. */
const modulesUnder = query((workspace, top, kind: ModuleKind): CustomModules => {
  const inFolder = new RegExp(`^(.*/_?${kind})/[^/]+(?:/__init__)?\\.py$`);
  const folders = filesUnder(workspace, top).flatMap(
    (path) => (path.endsWith(".py") && inFolder.exec(path)?.[1]) || [],
  );
  return customModulesIn(workspace, [...new Set(folders)]);
}, isDeepStrictEqual);

const installedUnder = query(
  (workspace, top): readonly string[] =>
    filesUnder(workspace, top).flatMap((path) => (MAY_INSTALL.test(path) ? installedBy(workspace, path) : [])),
  sameItems,
);

/** There are many ways to install a package, so any mention counts, but for a comment and a state that removes it. */
const installedBy = query((workspace, path): readonly string[] => {
  const text = workspace.file(path)?.text ?? "";
  if (!/saltext/i.test(text) || path.endsWith("/belay.yaml")) return [];
  const documents = path.endsWith(".sls") ? documentsOf(workspace, path) : [];
  const removals = documents.flatMap(({ declarations }) =>
    declarations.filter(({ fun }) => /^(removed|purged)$/.test(fun)),
  );
  // An include of `saltext.mysql` installs nothing by itself.
  const includes = documents.flatMap((document) => document.includes.map(({ sls = "" }) => sls));
  const others = [...removals.flatMap((each) => [each.id, ...namesOf(each)]), ...includes].flatMap(extensionsIn);
  const texts = [text, ...documents.map(({ rendering }) => rendering.text)];
  return texts.flatMap((each) => extensionsIn(each.replace(COMMENT, ""))).filter((name) => !others.includes(name));
}, sameItems);

/** pip takes `saltext.mysql`, `saltext_mysql` and `saltext-mysql` for one name. A file's name goes on with the version. */
function extensionsIn(text: string): string[] {
  return capturesOf(EXTENSION, text).map((name) => name.toLowerCase().replace(/[_.]/g, "-").replace(/-\d+$/, ""));
}
