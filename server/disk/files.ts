import { closeSync, type Dirent, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync } from "node:fs";
import { resolve, sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { MAX_FILE_BYTES } from "../base/text/decode.ts";
import type { Files, FolderEntry } from "../base/workspace/files.ts";

const ABSENT = new Set(["ENOENT", "ENOTDIR", "EISDIR", "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE"]);

/** A path of this system as the analysis writes it: absolute, with `/`, and a lower-case drive as editors send it. */
export function toPath(native: string): string {
  const absolute = resolve(native);
  return sep === "/" ? absolute : absolute.replaceAll(sep, "/").replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
}

/** The cause of a failed file operation, without Node's codes. */
export function causeOf(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

export const diskFiles: Files = {
  read(path) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return /\uFFFD[^/]*$/.test(path) ? new Error("its name is not UTF-8") : undefined;
      // Reading a pipe or a device would never end.
      if (!stats.isFile()) return undefined;
      return stats.size > MAX_FILE_BYTES ? readStart(path, MAX_FILE_BYTES + 1) : readFileSync(path);
    } catch (error) {
      return ABSENT.has((error as NodeJS.ErrnoException).code ?? "") ? undefined : new Error(causeOf(error));
    }
  },
  list(folder) {
    try {
      return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => describe(folder, entry));
    } catch {
      return [];
    }
  },
};

function readStart(path: string, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  const handle = openSync(path, "r");
  try {
    readSync(handle, bytes);
  } finally {
    closeSync(handle);
  }
  return bytes;
}

function describe(folder: string, entry: Dirent): FolderEntry[] {
  const { name } = entry;
  if (!entry.isSymbolicLink())
    return entry.isFile() || entry.isDirectory() ? [{ name, isFolder: entry.isDirectory() }] : [];
  try {
    const real = realpathSync(resolve(folder, name));
    return [{ name, isFolder: statSync(real).isDirectory(), linksTo: toPath(real) }];
  } catch {
    // A link that leads nowhere, or in a circle.
    return [];
  }
}
