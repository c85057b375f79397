// The pillar that a repository keeps beside its states, and what it sets a key to. Runs are compiled without it, since
// other pillar may come from anywhere. with-pillar.ts renders single files with it.

import escapeRegExp from "escape-string-regexp";
import { reachable, sameItems } from "../../base/collections.ts";
import type { Range } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import { basename, join, parentOf } from "../../base/workspace/paths.ts";
import { filesUnder, foldersIn } from "../../base/workspace/walk.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { masterFor } from "../../config/settings/master.ts";
import { foldersAround } from "../../config/settings/project.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import type { Decision } from "../../syntax/jinja/guess/coverage.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { textOf, valueAt, type YamlNode } from "../../syntax/yaml/node.ts";
import { entriesOf, includeOf, listItemsOf } from "../compile/declarations.ts";
import type { Include, SlsDocument } from "../compile/model.ts";
import { renderFile } from "../render/render.ts";
import { discoverRoot, hasTopFile } from "./discover.ts";
import { documentsOf } from "./documents.ts";
import { includesOf } from "./include-graph.ts";
import { placeOf, rootsOfTree } from "./layout.ts";
import { filesOfInclude } from "./load.ts";
import { PILLAR_FOLDER } from "./pillar-roots.ts";

/** In pillar, a mapping gives a name its options. */
export function pillarIncludesOf(document: SlsDocument): Include[] {
  return listItemsOf(valueAt(document.data, "include")).flatMap(
    (item) => includeOf(entriesOf(item)[0]?.key ?? item, document) ?? [],
  );
}

function pillarRootsOf(workspace: Workspace, root: string): readonly string[] {
  const { pillarRoots } = settingsFor(workspace, root);
  const configured = [...pillarRoots, ...masterFor(workspace, root).pillarRoots.flatMap(({ found }) => found)];
  if (configured.length > 0) return configured;
  const homes = foldersAround(workspace, root).filter((folder) => folder === root || folder === parentOf(root));
  const isPillar = (folder: string): boolean =>
    PILLAR_FOLDER.test(basename(folder)) || (hasTopFile(workspace, folder) && discoverRoot(workspace, folder).isPillar);
  return homes
    .flatMap((home) => foldersIn(workspace, home))
    .filter(isPillar)
    .flatMap((folder) => [folder, ...foldersIn(workspace, folder)]);
}

/** The pillar files that a top file gives to some minion of a file root. */
export const pillarFilesOf = query((workspace, root): readonly string[] => {
  const homes = pillarRootsOf(workspace, root).filter((folder) => hasTopFile(workspace, folder));
  return homes.flatMap((home) => {
    const top = join(home, "top.sls");
    const { tree } = placeOf(workspace, top);
    const namedBy = (path: string): string[] =>
      documentsOf(workspace, path)
        .flatMap((document) => (path === top ? includesOf(document, tree) : pillarIncludesOf(document)))
        .flatMap((include) => filesOfInclude(workspace, tree, include).map((file) => file.path));
    return [...reachable(namedBy(top), namedBy)];
  });
}, sameItems);

export function hasPillar(workspace: Workspace, path: string): boolean {
  return pillarFilesOf(workspace, placeOf(workspace, path).root).length > 0;
}

/** Each value that the pillar of a file's tree gives to a key such as `["nginx", "port"]`, for any minion. */
export function pillarValuesAt(workspace: Workspace, path: string, keys: readonly string[]): YamlNode[] {
  const { root } = placeOf(workspace, path);
  return keys.reduce(
    (values, key) => values.flatMap((value) => valueAt(value, key) ?? []),
    [...pillarDataOf(workspace, root)],
  );
}

const pillarDataOf = query((workspace, root): readonly YamlNode[] =>
  pillarFilesOf(workspace, root).flatMap((file) => documentsOf(workspace, file).flatMap(({ data }) => data ?? [])),
);

/** Whether a word stands anywhere in that pillar's text, as it does in a branch or a file that Belay can't render. */
export function pillarMentions(workspace: Workspace, path: string, word: string): boolean {
  const words = new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`);
  return pillarRootsOf(workspace, placeOf(workspace, path).root)
    .flatMap((root) => filesUnder(workspace, root))
    .some((file) => words.test(workspace.file(file)?.text ?? ""));
}

/** The values that this pillar has for what a part of a rendering prints as unknown, by whatever maps it got there. */
export function pillarPrintedIn(workspace: Workspace, document: SlsDocument, { start, end }: Range): YamlNode[] {
  const { path, sls, rendering } = document;
  if (!hasPillar(workspace, path)) return [];
  const { tree } = placeOf(workspace, path);
  const tags = rendering.map.segments
    .filter((each) => each.start < end && start < each.end && hasUnknown(rendering.text.slice(each.start, each.end)))
    .map(({ source }) => source);
  const ids = new Set<string>();
  const observe = () => (node: Range, value: unknown, file: string) => {
    if (!(value instanceof Unknown) || !value.id.startsWith("pillar:")) return;
    if (tags.some((tag) => tag.path === file && tag.start <= node.start && node.end <= tag.end)) ids.add(value.id);
  };
  renderFile(workspace, { path, sls, roots: rootsOfTree(tree), like: rendering, observe });
  // A lookup passes through the collections above its value, and those are not what is printed.
  const printed = [...ids].filter((id) => ![...ids].some((other) => other.startsWith(`${id}:`)));
  return printed.flatMap((id) => {
    const values = pillarValuesAt(workspace, path, id.replace(/\[\]$/, "").split(":").slice(1));
    if (!id.endsWith("[]")) return values;
    const answers = [...(rendering.answers?.values() ?? [])]
      .flat()
      .filter(({ claim }) => claim.subject.id.includes(id));
    return values.flatMap(turnsOver).filter((item) => answers.every((answer) => mayGive(item, id, answer)));
  });
}

/** Whether an item of a loop is known to pass a test that a rendering put to the loop's variable. */
function mayGive(item: YamlNode, id: string, { claim, holds }: Decision): boolean {
  if (claim.subject.id !== id) return false;
  return (claim.kind !== "among" || claim.values.includes(textOf(item) ?? null)) === holds;
}

function turnsOver(collection: YamlNode): readonly YamlNode[] {
  return collection.kind === "map" ? collection.entries.map(({ key }) => key) : listItemsOf(collection);
}
