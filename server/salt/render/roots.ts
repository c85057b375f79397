import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { getOrAdd } from "../../base/collections.ts";
import type { SourceFile } from "../../base/text/source-file.ts";
import { join, pathBelow } from "../../base/workspace/paths.ts";
import { query, type Workspace } from "../../base/workspace/workspace.ts";
import type { Template } from "../../syntax/jinja/syntax/ast.ts";
import { importedBy } from "./template.ts";

interface Link {
  readonly path: string;
  readonly target: string;
}

/** The file of a name below a root, with the links on the way. Neither `..` nor an absolute name leads anywhere. */
const wayTo = query((workspace, name, root: string): { path: string; links: readonly Link[] } | undefined => {
  const links: Link[] = [];
  let path = root;
  for (const part of posix.normalize(name).split("/")) {
    path = `${path === "/" ? "" : path}/${part}`;
    const entry = workspace.entry(path);
    if (!entry) return undefined;
    if (entry.linksTo !== undefined) links.push({ path, target: entry.linksTo });
  }
  return workspace.isFile(path) ? { path: join(root, name), links } : undefined;
}, isDeepStrictEqual);

/** The files that the template at `path` can reach. */
export class Roots {
  private readonly templates = new Map<string, Template | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly folders: readonly string[],
    private readonly path: string,
  ) {}

  /** The file of this name in the first root that has it. */
  file(name: string): SourceFile | undefined {
    for (const root of this.folders) {
      const way = wayTo(this.workspace, name, root);
      if (way?.links.every((link) => this.mayFollow(link))) return this.workspace.file(way.path);
    }
    return undefined;
  }

  template(name: string): Template | undefined {
    return getOrAdd(this.templates, name, () => {
      const file = this.file(name);
      return file && importedBy(this.workspace, this.path, file.path);
    });
  }

  /** A link must stay within what is being checked, unless the template itself was reached through it. */
  private mayFollow({ path, target }: Link): boolean {
    const inside = (folder: string): boolean => pathBelow(folder, target) !== undefined;
    return (
      pathBelow(path, this.path) !== undefined ||
      this.folders.some(inside) ||
      this.workspace.options.folders.some(inside)
    );
  }
}
