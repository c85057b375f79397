import { append } from "../../../base/collections.ts";
import type { Span } from "../../../base/text/span.ts";
import { filesUnder } from "../../../base/workspace/walk.ts";
import { query, type Workspace } from "../../../base/workspace/workspace.ts";
import { settingsFor } from "../../../config/settings/settings.ts";
import { placeOf } from "../../tree/layout.ts";
import { PILLAR_EXAMPLE, sourceOf } from "./document.ts";
import { expansionsOf } from "./expansions.ts";
import { keysIn, type Part } from "./sketch.ts";

/** Where each key is set, by its path, such as `nginx:port`. */
export type PillarKeys = ReadonlyMap<string, readonly Span[]>;

/** A loop inside a loop could otherwise spell any number of paths. */
const MAX_SPELLINGS = 50;

export const pillarKeysIn = query((workspace, path): PillarKeys => {
  const keys = new Map<string, Span[]>();
  const source = sourceOf(workspace, path);
  if (source?.role !== "pillar") return keys;
  const visit = (parent: Part, prefixes: readonly string[]): void => {
    for (const part of keysIn(parent)) {
      if (part.text === "<<" || (part.text === "include" && parent === source.root)) continue;
      const names = expansionsOf(workspace, source, part);
      const paths = prefixes.flatMap((prefix) => names.map((name) => prefix + name)).slice(0, MAX_SPELLINGS);
      for (const key of paths) append(keys, key, { path, start: part.start, end: part.end });
      visit(
        part,
        paths.map((key) => `${key}:`),
      );
    }
  };
  visit(source.root, [""]);
  return keys;
});

/** The pillar that a file may read: that of its settings, or else all in the workspace, which may have it in a folder of its own. */
function pillarFilesFor(workspace: Workspace, path: string): string[] {
  const { pillarRoots } = settingsFor(workspace, path);
  const folders = pillarRoots.length > 0 ? pillarRoots : workspace.options.folders;
  return [...new Set(folders.flatMap((folder) => filesUnder(workspace, folder)))].filter(
    (file) => file.endsWith(`/${PILLAR_EXAMPLE}`) || (file.endsWith(".sls") && placeOf(workspace, file).isPillar),
  );
}

export function placesOfPillarKey(workspace: Workspace, path: string, key: string): Span[] {
  return pillarFilesFor(workspace, path).flatMap((file) => pillarKeysIn(workspace, file).get(key) ?? []);
}

/** In a path, stands for every key at its level. */
export const ANY_KEY = "*";

/** The keys directly below a path. */
export function pillarKeysBelow(workspace: Workspace, path: string, above: readonly string[]): string[] {
  const keys = pillarFilesFor(workspace, path).flatMap((file) => [...pillarKeysIn(workspace, file).keys()]);
  const names = keys.flatMap((key) => {
    const steps = key.split(":");
    const isBelow = above.every((step, index) => step === ANY_KEY || step === steps[index]);
    return isBelow && steps.length === above.length + 1 ? steps.slice(-1) : [];
  });
  return [...new Set(names)].filter((name) => !/\{[{%]/.test(name));
}
