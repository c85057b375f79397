import { getOrAdd } from "../collections.ts";
import { SourceFile } from "../text/source-file.ts";
import type { Files } from "./files.ts";
import { realPathOf } from "./links.ts";
import { Workspace } from "./workspace.ts";

/**
 * New texts laid over a workspace, which stays as it is. A file that links give several names has its new text under
 * all of them.
 */
export class Overlay {
  readonly workspace: Workspace;
  /** By real path: the name under which a file was first changed, and its text. */
  private readonly changed = new Map<string, [path: string, text: string]>();
  private readonly names = new Map<string, Set<string>>();

  constructor(
    readonly base: Workspace,
    texts: Iterable<readonly [path: string, text: string]> = [],
  ) {
    const read: Files["read"] = (path) => {
      const content = this.changed.get(this.realPathOf(path))?.[1] ?? this.readBase(path);
      if (content !== undefined) this.namesOf(path).add(path);
      return content;
    };
    const options = { ...base.options, checkpoint: () => base.options.checkpoint?.(false) };
    this.workspace = new Workspace({ list: (folder) => [...base.list(folder).values()], read }, options);
    for (const [path, text] of texts) this.change(path, text);
  }

  /** The new text of each changed file. */
  get texts(): ReadonlyMap<string, string> {
    return new Map(this.changed.values());
  }

  realPathOf(path: string): string {
    return realPathOf(this.base, path);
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

  private readBase(path: string): ReturnType<Files["read"]> {
    const content = this.base.content(path);
    return content instanceof SourceFile ? content.saved : content && this.base.files.read(path);
  }
}
