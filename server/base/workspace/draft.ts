import { getOrAdd } from "../collections.ts";
import type { Files } from "./files.ts";
import { realPathOf } from "./links.ts";
import { type Options, Workspace } from "./workspace.ts";

/** New texts laid over files. A file that links give several names has its new text under all of them. */
export class Draft {
  readonly workspace: Workspace;
  /** By real path: the name under which a file was first changed, and its text. */
  private readonly changed = new Map<string, [path: string, text: string]>();
  private readonly names = new Map<string, Set<string>>();
  private readonly links: Workspace;

  constructor(files: Files, options: Options) {
    this.links = new Workspace(files, options);
    const read: Files["read"] = (path) => {
      const content = this.changed.get(this.realPathOf(path))?.[1] ?? files.read(path);
      if (content !== undefined) this.namesOf(path).add(path);
      return content;
    };
    this.workspace = new Workspace({ list: (folder) => [...this.links.list(folder).values()], read }, options);
  }

  /** The new text of each changed file. */
  get texts(): ReadonlyMap<string, string> {
    return new Map(this.changed.values());
  }

  realPathOf(path: string): string {
    return realPathOf(this.links, path);
  }

  /** Every name under which a file has been read. */
  namesOf(path: string): Set<string> {
    return getOrAdd(this.names, this.realPathOf(path), () => new Set());
  }

  /** Gives the way to take the change back. */
  change(path: string, text: string): () => void {
    const real = this.realPathOf(path);
    const before = this.changed.get(real);
    const set = (entry: typeof before): void => {
      if (entry) this.changed.set(real, entry);
      else this.changed.delete(real);
      for (const name of this.namesOf(path)) this.workspace.edited(name);
    };
    set([before?.[0] ?? path, text]);
    return () => set(before);
  }
}
