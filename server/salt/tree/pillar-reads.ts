import { lazy } from "../../base/collections.ts";
import { pathBelow } from "../../base/workspace/paths.ts";
import { filesUnder } from "../../base/workspace/walk.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { settingsFor } from "../../config/settings/settings.ts";
import { placeOf, rootsOf } from "./layout.ts";

const TEMPLATE = /\.(sls|jinja|j2)$/;
/** `pillar.a`, `pillar['a']`, `salt['pillar.get']('a:b')` and their kin, up to where the keys begin. */
const READ = /\b(?:pillar|config)\.(?:get|fetch|item)['"\]\s]*\(\s*|\bpillar(?:\[|\.)|_pillar:\s*|\bI@/g;
const KEYS = /^(?:['"]?[\w-]+['"]?(?::|\.get\(|\.|\]\[|(?:, *\{\})?\)\.get\(|\]\.get\(|\]\.)?){1,2}/;

/**
 * A test of whether the trees of these files and folders read a key of pillar, or a key below that. It goes by how the
 * templates are written, so it needs no pillar to render them with.
 */
export function pillarReads(workspace: Workspace, paths: readonly string[]): (...keys: string[]) => boolean {
  const reads = lazy(() => new Set(templatesOf(workspace, paths).flatMap((path) => readsIn(workspace, path))));
  return (...keys) => reads().has(keys.join(":"));
}

function templatesOf(workspace: Workspace, paths: readonly string[]): string[] {
  const named = paths.flatMap((path) => (workspace.isFolder(path) ? filesUnder(workspace, path) : path));
  const roots = new Set([
    ...paths.flatMap((path) => settingsFor(workspace, path).roots),
    ...named.filter((path) => path.endsWith(".sls")).flatMap((path) => rootsOf(workspace, path)),
  ]);
  return [...roots].flatMap((root) => filesUnder(workspace, root)).filter((path) => TEMPLATE.test(path));
}

function readsIn(workspace: Workspace, path: string): string[] {
  const text = workspace.file(path)?.text ?? "";
  return [...text.matchAll(READ)].flatMap(({ 0: read, index }) => {
    const written = KEYS.exec(text.slice(index + read.length, index + read.length + 100))?.[0] ?? "";
    const keys = written.replaceAll(".get(", " ").match(/[\w-]+/g) ?? [];
    // By the formulas' convention, a key in a variable is the name of the formula's folder.
    if (/[([]\s*$/.test(read) && !/^['"]/.test(written))
      keys[0] = pathBelow(placeOf(workspace, path).root, path)?.split("/")[0] ?? "";
    return [keys.slice(0, 1).join(), keys.join(":")];
  });
}
