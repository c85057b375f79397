import picomatch from "picomatch";
import { pathBelow, relativePath } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { realPathOf } from "../../base/workspace/workspace.ts";

/** Globs count from `folder`, and one that names a folder covers all that is in it, by whatever link that is reached. */
export function matcher(
  workspace: Workspace,
  folder: string,
  globs: readonly string[] = [],
): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const bare = globs.map((glob) => glob.replace(/^\.?\/(?=.)|(?<=.)\/$/g, ""));
  const matches = compile(bare);
  const matchesAnywhere = compile(bare.filter((glob) => glob.startsWith("**/")));
  const seenFrom = (from: string, path: string): string => pathBelow(from, path) ?? relativePath(from, path);
  return (path) => {
    const seen = seenFrom(folder, path);
    if (matches(seen) || (seen.startsWith("../") && matchesAnywhere(seen.replace(/^(\.\.\/)+/, "")))) return true;
    const real = realPathOf(workspace, path);
    return real !== path && matches(seenFrom(realPathOf(workspace, folder), real));
  };
}

function compile(globs: readonly string[]): (path: string) => boolean {
  return picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true, nonegate: true });
}
