import { posix } from "node:path";
import type { SourceFile } from "../../base/text/source-file.ts";
import { join, pathBelow } from "../../base/workspace/paths.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Template } from "../../syntax/jinja/syntax/ast.ts";
import { importedBy } from "./template.ts";

/** The files that the template at `path` can reach. */
export class Roots {
  private readonly found = new Map<string, SourceFile | undefined>();

  constructor(
    private readonly workspace: Workspace,
    private readonly folders: readonly string[],
    private readonly path: string,
  ) {}

  /** The file of this name in the first root that has it. */
  file(name: string): SourceFile | undefined {
    if (!this.found.has(name)) {
      const parts = posix.normalize(name).split("/");
      const root = this.folders.find((folder) => this.holds(folder, parts));
      this.found.set(name, root === undefined ? undefined : this.workspace.file(join(root, name)));
    }
    return this.found.get(name);
  }

  template(name: string): Template | undefined {
    const file = this.file(name);
    return file && importedBy(this.workspace, this.path, file.path);
  }

  /** Goes by the folders' listings, so that neither `..` nor an absolute name leads anywhere. */
  private holds(root: string, parts: readonly string[]): boolean {
    let path = root;
    for (const part of parts) {
      const entry = this.workspace.list(path).get(part);
      path = `${path === "/" ? "" : path}/${part}`;
      if (!entry || (entry.linksTo !== undefined && !this.mayFollow(path, entry.linksTo))) return false;
    }
    return this.workspace.isFile(path);
  }

  /** A link must stay within what is being checked, unless the template itself was reached through it. */
  private mayFollow(link: string, target: string): boolean {
    const inside = (folder: string): boolean => pathBelow(folder, target) !== undefined;
    return (
      pathBelow(link, this.path) !== undefined ||
      this.folders.some(inside) ||
      this.workspace.options.folders.some(inside)
    );
  }
}
