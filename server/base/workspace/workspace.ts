import { isDeepStrictEqual } from "node:util";
import { decode, type Unreadable } from "../text/decode.ts";
import { SourceFile } from "../text/source-file.ts";
import { type Files, type FolderEntry, withFiles } from "./files.ts";
import { type KeyParts, Memo, Table } from "./memo.ts";
import { basename, join, parentOf, pathBelow } from "./paths.ts";

/** What the command line or the editor says. It wins over `belay.yaml`. */
export interface Options {
  /** The working directory, or the editor's folders. */
  readonly folders: readonly string[];
  readonly roots?: readonly string[];
  readonly saltVersion?: string;
  readonly upgradeTo?: string;
  /** Plain data. Where given it is complete: a missing key is missing. */
  readonly grains?: Readonly<Record<string, unknown>>;
  readonly pillar?: Readonly<Record<string, unknown>>;
  /** A settings file to use for every path. */
  readonly config?: string;
  readonly reportUnusedSuppressions?: boolean;
  /** The files of Belay's upgrade formula, by their paths in its folder. Without it, no fix can write them. */
  readonly formula?: () => Readonly<Record<string, string>>;
  /** Turns off every shortcut that is only there for speed, so that tests can show that none changes a finding. */
  readonly exhaustive?: boolean;
  /** Called after each query, and may end the analysis by throwing. With `isKept`, the results so far outlive that. */
  readonly checkpoint?: (isKept: boolean) => void;
}

/** Ansible Vault, GPG, age and OpenSSL write valid text, which would pass for a broken state or for a string of data. */
const CIPHERTEXT = /^(\$ANSIBLE_VAULT;|-----BEGIN (PGP MESSAGE|AGE ENCRYPTED FILE)-----|U2FsdGVkX1)/;
const ENCRYPTED: Unreadable = { reason: "This file is encrypted, so it was not checked.", encrypted: true };

const CONTENTS = new Table((workspace: Workspace, path): SourceFile | Unreadable | undefined => {
  const content = workspace.laidText(path) ?? workspace.files.read(path);
  const file = content === undefined ? undefined : decode(path, content);
  return file instanceof SourceFile && CIPHERTEXT.test(file.text) ? ENCRYPTED : file;
}, sameContent);

const BYTES = new Table((workspace: Workspace, path): Uint8Array | undefined => {
  const content = workspace.files.read(path);
  return typeof content === "string" ? Buffer.from(content) : content instanceof Error ? undefined : content;
}, isDeepStrictEqual);

const LISTINGS = new Table(
  (workspace: Workspace, folder): ReadonlyMap<string, FolderEntry> => {
    const entries = withFiles(workspace.files, workspace.laid)
      .list(folder)
      .toSorted((a, b) => (a.name < b.name ? -1 : 1));
    return new Map(entries.map((entry) => [entry.name, entry]));
  },
  (a, b) => JSON.stringify([...a]) === JSON.stringify([...b]),
);

/** A table of its own, so that a new file disturbs nobody who asked for one beside it. */
const ENTRIES = new Table((workspace: Workspace, path): FolderEntry | undefined => {
  const parent = parentOf(path);
  return parent === undefined ? undefined : workspace.list(parent).get(basename(path));
}, isDeepStrictEqual);

/** Where a path leads once every link in it is followed. */
export const realPathOf: (workspace: Workspace, path: string) => string = query((workspace, path) => {
  const parent = parentOf(path);
  if (parent === undefined) return path;
  const above = realPathOf(workspace, parent);
  return workspace.entry(path)?.linksTo ?? (above === parent ? path : join(above, basename(path)));
});

/** Whole texts, as they are to be saved, by path. */
export type Texts = Iterable<readonly [path: string, text: string]>;

/** The files under analysis. Every read is noted, so that a `query` knows when to run again. */
export class Workspace {
  readonly memo: Memo<Workspace>;
  private readonly overlay = new Map<string, string>();
  /** By real path: the name under which a file is in the overlay. */
  private readonly laidNames = new Map<string, string>();

  constructor(
    /** What is read here directly is not noted. */
    readonly files: Files,
    readonly options: Options,
  ) {
    this.memo = new Memo<Workspace>(this, options.checkpoint?.bind(undefined, true));
  }

  /** The text of a file, if it exists and is text. */
  file(path: string): SourceFile | undefined {
    const content = this.content(path);
    return content instanceof SourceFile ? content : undefined;
  }

  content(path: string): SourceFile | Unreadable | undefined {
    return this.memo.get(CONTENTS, path);
  }

  /** For the files that are no text to their own program either, such as git's. */
  bytes(path: string): Uint8Array | undefined {
    return this.memo.get(BYTES, path);
  }

  /** A folder's entries by name, in code-point order. */
  list(folder: string): ReadonlyMap<string, FolderEntry> {
    return this.memo.get(LISTINGS, folder);
  }

  /** Unlike `file`, these three don't make the caller depend on any text. */
  entry(path: string): FolderEntry | undefined {
    return this.memo.get(ENTRIES, path);
  }

  isFile(path: string): boolean {
    return this.entry(path)?.isFolder === false;
  }

  isFolder(path: string): boolean {
    return this.entry(path)?.isFolder ?? parentOf(path) === undefined;
  }

  /** Says that a file's text changed. */
  edited(path: string): void {
    this.memo.invalidate(CONTENTS, (key) => key === path);
    this.memo.invalidate(BYTES, (key) => key === path);
  }

  /** Says that a file or folder appeared, went or was replaced. */
  moved(path: string): void {
    this.memo.invalidate(CONTENTS, (key) => pathBelow(path, key) !== undefined);
    this.memo.invalidate(BYTES, (key) => pathBelow(path, key) !== undefined);
    this.memo.invalidate(LISTINGS, (key) => (pathBelow(path, key) ?? pathBelow(key, path)) !== undefined);
  }

  /** The overlay: the texts that have been laid over the files. */
  get laid(): ReadonlyMap<string, string> {
    return this.overlay;
  }

  laidText(path: string): string | undefined {
    return this.overlay.size === 0 ? undefined : this.overlay.get(this.laidNames.get(realPathOf(this, path)) ?? path);
  }

  /** Gives files new texts, under every name that links give them, or creates them. Returns the way to take that back. */
  lay(texts: Texts): () => void {
    const changes = [...texts].map(([path, text]) => {
      const real = realPathOf(this, path);
      const name = this.laidNames.get(real) ?? path;
      return { real, name, text, before: this.overlay.get(name), isNew: !this.isFile(path) };
    });
    const set = (side: "text" | "before"): void => {
      const names = this.namesOf(changes.map(({ name }) => name));
      for (const { real, name, isNew, [side]: text } of changes) {
        if (text === undefined) this.overlay.delete(name);
        else this.overlay.set(name, text);
        this.laidNames.set(real, name);
        if (isNew) this.moved(name);
      }
      this.memo.invalidate(CONTENTS, (key) => names.has(key));
    };
    set("text");
    return () => set("before");
  }

  /** What `work` gives with these texts laid over the files. Only what rests on them is computed anew. No query may call it. */
  supposing<T>(texts: Texts, work: () => T): T {
    return this.memo.tentatively(() => {
      const takeBack = this.lay(texts);
      try {
        return work();
      } finally {
        takeBack();
      }
    });
  }

  /** These paths, and every other name under which their files have been read. */
  namesOf(paths: readonly string[]): Set<string> {
    const real = new Set(paths.map((path) => realPathOf(this, path)));
    return new Set([...paths, ...this.memo.keysOf(CONTENTS).filter((key) => real.has(realPathOf(this, key)))]);
  }
}

/**
 * Makes a function remember its result for each key, until a file or another query that it read changes.
 * With `same`, an equal result leaves whatever depends on it alone. A query must not depend on itself.
 * A key is a text, and any further parameters: `query((workspace, path, series: Series) => …)`.
 */
export function query<T, More extends KeyParts = []>(
  compute: (workspace: Workspace, key: string, ...more: More) => T,
  same?: (a: T, b: T) => boolean,
): (workspace: Workspace, key: string, ...more: More) => T {
  const table = new Table(compute, same);
  return (workspace, key, ...more) => workspace.memo.get(table, key, more);
}

function sameContent(a: SourceFile | Unreadable | undefined, b: SourceFile | Unreadable | undefined): boolean {
  return a instanceof SourceFile && b instanceof SourceFile ? a.saved === b.saved : a === b;
}
