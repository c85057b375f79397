import { getOrAdd } from "../../base/collections.ts";
import { basename, join, parentOf } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import { masterFor } from "../../config/settings/master.ts";
import { itemsOf, textOf, valueAt, type YamlNode } from "../../syntax/yaml/node.ts";
import { entriesOf, includeOf } from "../compile/declarations.ts";
import type { Include, SlsDocument } from "../compile/model.ts";
import type { Host } from "../render/rendering.ts";
import { hasTopFile, topOfEnvironment } from "./discover.ts";
import { documentsOf } from "./documents.ts";
import { rootsOfTree, type Tree, treeOfRoots } from "./layout.ts";
import { TargetIndex } from "./target-index.ts";
import { matches, minionsMatching, parseTarget, type Target, withNodegroups } from "./targets.ts";

/** One target of a top file, with what it applies. */
export interface TopEntry {
  readonly key: YamlNode;
  readonly target: Target;
  readonly includes: readonly Include[];
}

/** What a top file surely gives to some minions. */
export interface Highstate {
  readonly document: SlsDocument;
  readonly hosts: readonly Host[];
  readonly includes: readonly Include[];
  /** Those of them that don't rest on the kind of host: `win*` gets what Debian gets only if such a minion runs Debian. */
  readonly sureIncludes: readonly Include[];
}

/** A tree's top file: in a root, or else the one that names the root as an environment. */
export const topFileOf = query((workspace, tree): string | undefined => {
  const roots = rootsOfTree(tree);
  const own = roots.find((root) => hasTopFile(workspace, root));
  return own === undefined ? topOfEnvironment(workspace, roots[0] ?? "") : join(own, "top.sls");
});

/** The targets that apply files of this tree. Another environment has roots of its own. */
export function entriesForTree(document: SlsDocument, tree: Tree): TopEntry[] {
  return entriesIn(document, environmentOf(document, tree));
}

function environmentOf({ data }: SlsDocument, tree: Tree): YamlNode | undefined {
  const names = [...rootsOfTree(tree).map((root) => basename(root)), "base"];
  return names.map((name) => valueAt(data, name)).find(Boolean) ?? entriesOf(data)[0]?.value;
}

/** A top file's other environments, each with its root: a folder of that name below the top file, or beside `base`. */
export function otherEnvironmentsOf(
  workspace: Workspace,
  document: SlsDocument,
  tree: Tree,
): { tree: Tree; entries: TopEntry[] }[] {
  const folder = parentOf(document.path) ?? "/";
  const home = basename(folder) === "base" ? (parentOf(folder) ?? folder) : folder;
  const own = environmentOf(document, tree);
  return entriesOf(document.data).flatMap(({ key, value }) => {
    const name = textOf(key) ?? "";
    const isThere = value !== own && workspace.list(home).get(name)?.isFolder;
    return isThere ? { tree: treeOfRoots([join(home, name)]), entries: entriesIn(document, value) } : [];
  });
}

function entriesIn(document: SlsDocument, environment: YamlNode | undefined): TopEntry[] {
  return entriesOf(environment).map(({ key, value }) => {
    const items = itemsOf(value);
    const matcher = items.map((item) => textOf(valueAt(item, "match"))).find((name) => name !== undefined);
    const applied = items.filter((item) => !valueAt(item, "match") && !valueAt(item, "ignore_missing"));
    return {
      key,
      target: parseTarget(textOf(key) ?? "", matcher),
      includes: applied.flatMap((item) => includeOf(item, document) ?? []),
    };
  });
}

/** For each target, the names that a minion gets by matching it: its own, and those of every target that it implies. */
export const highstatesOf = query((workspace, tree): readonly Highstate[] => {
  const path = topFileOf(workspace, tree);
  const documents = path === undefined ? [] : documentsOf(workspace, path);
  return documents.flatMap((document) => highstatesIn(workspace, document, tree));
});

function highstatesIn(workspace: Workspace, document: SlsDocument, tree: Tree): Highstate[] {
  const entries = entriesForTree(document, tree);
  const { nodegroups } = masterFor(workspace, parentOf(document.path) ?? "/");
  const targets = entries.map(({ target }) => withNodegroups(target, nodegroups));
  const index = workspace.options.exhaustive ? undefined : new TargetIndex(targets);
  const allHosts = document.rendering.hosts;
  const groups = new Map<
    string,
    { readonly places: readonly number[]; readonly hosts: Set<Host>; sure: readonly number[] }
  >();
  for (const target of targets) {
    for (const minion of minionsMatching(target)) {
      const candidates = index?.candidatesFor(minion) ?? [...targets.keys()];
      const byHost = allHosts
        .filter((host) => matches(target, minion, host))
        .map((host) => ({
          host,
          places: candidates.filter((place) => matches(targets[place] as Target, minion, host)),
        }));
      const sure = byHost[0]?.places.filter((place) => byHost.every(({ places }) => places.includes(place))) ?? [];
      for (const { host, places } of byHost) {
        const group = getOrAdd(groups, places.join(), () => ({ places, hosts: new Set<Host>(), sure }));
        group.hosts.add(host);
        if (sure.length > group.sure.length) group.sure = sure;
      }
    }
  }
  return [...groups.values()].map(({ places, hosts, sure }) => ({
    document,
    hosts: allHosts.filter((host) => hosts.has(host)),
    includes: places.flatMap((place) => entries[place]?.includes ?? []),
    sureIncludes: sure.flatMap((place) => entries[place]?.includes ?? []),
  }));
}
