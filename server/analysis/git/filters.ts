import picomatch from "picomatch";
import { ancestorsOf, basename, join, pathBelow } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { linesOf } from "./repository.ts";

/** The filter, such as `git-crypt`, through which `.gitattributes` has git store a file. */
export function filterOf(workspace: Workspace, path: string): string | undefined {
  // The nearest file wins, and in it the last line.
  for (const folder of ancestorsOf(path)) {
    for (const line of linesOf(workspace, join(folder, ".gitattributes")).reverse()) {
      const [, quoted, bare = "", attributes = ""] = /^\s*(?:"([^"]+)"|(\S+))(.*)/.exec(line) ?? [];
      const filter = /\s[-!]?filter(?:=(\S+)|(?=\s|$))/.exec(attributes);
      const pattern = quoted ?? bare;
      const name = pattern.includes("/") ? `/${pathBelow(folder, path)}` : `/${basename(path)}`;
      if (filter && picomatch.isMatch(name, pattern.replace(/^\/?/, "/"), { dot: true })) return filter[1];
    }
    if (workspace.list(folder).has(".git")) break;
  }
  return undefined;
}
