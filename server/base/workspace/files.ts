export interface FolderEntry {
  readonly name: string;
  /** Links are followed. */
  readonly isFolder: boolean;
  /** For a link: the path that it really leads to. */
  readonly linksTo?: string;
}

/** All that the analysis knows of the outside. Paths are absolute, with `/`. */
export interface Files {
  /** Bytes from a disk, text from an editor, an `Error` if it can't be read, `undefined` if there is no such file. */
  read(path: string): Uint8Array | string | Error | undefined;
  /** Empty if there is no such folder. */
  list(folder: string): readonly FolderEntry[];
}

/** Files from a table of absolute paths. */
export function memoryFiles(texts: ReadonlyMap<string, string | Uint8Array>): Files {
  return {
    read: (path) => texts.get(path),
    list(folder) {
      const prefix = folder.endsWith("/") ? folder : `${folder}/`;
      const entries = new Map<string, FolderEntry>();
      for (const path of texts.keys()) {
        if (!path.startsWith(prefix)) continue;
        const [name = "", ...below] = path.slice(prefix.length).split("/");
        entries.set(name, { name, isFolder: below.length > 0 });
      }
      return [...entries.values()];
    },
  };
}

/** `files` with more files, or with other texts for some that are there. It follows changes to `texts`. */
export function withFiles(files: Files, texts: ReadonlyMap<string, string | Uint8Array>): Files {
  const added = memoryFiles(texts);
  return {
    read: (path) => added.read(path) ?? files.read(path),
    list(folder) {
      const entries = files.list(folder);
      return [...entries, ...added.list(folder).filter(({ name }) => entries.every((entry) => entry.name !== name))];
    },
  };
}
