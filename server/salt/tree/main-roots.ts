import { append } from "../../base/collections.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { type Place, placeOf, rootsOfTree } from "./layout.ts";

export interface MainRoots {
  readonly roots: readonly string[];
  readonly pillarRoots: readonly string[];
}

/**
 * The roots of the largest tree among some files, and of its largest pillar. Settings name one tree, and files outside it
 * still find their own roots. Roots that hold another tree are left out, since naming them would swallow it.
 */
export function mainRootsOf(workspace: Workspace, files: readonly string[]): MainRoots {
  const paths = files.filter((path) => path.endsWith(".sls"));
  const places = paths.map((path) => placeOf(workspace, path));
  const largest = (isPillar: boolean): string[] => {
    const byTree = new Map<string, Place[]>();
    for (const place of places) if (place.isPillar === isPillar) append(byTree, place.tree, place);
    const [tree] = [...byTree].sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    const roots = tree === undefined ? [] : rootsOfTree(tree);
    const others = [...byTree].flatMap(([other, its]) => (other === tree ? [] : its));
    const swallows = others.some(({ path }) => roots.some((root) => pathBelow(root, path) !== undefined));
    return swallows ? [] : roots;
  };
  return { roots: largest(false), pillarRoots: largest(true) };
}
