import {
  closeSync,
  existsSync,
  fsyncSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readFileSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { causeOf } from "./files.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export class SaveError extends Error {
  constructor(
    readonly path: string,
    message: string,
  ) {
    super(message);
  }
}

/** A file that is about to be written. `before` is left out for a new one. */
interface Target {
  readonly path: string;
  readonly after: Buffer;
  readonly before?: Buffer;
}

/**
 * Writes all of these files or none. Each is written in place, since a new file renamed over it would lose its owner,
 * group, ACL, SELinux label and hard links. Meanwhile a copy of the old text lies beside it, which outlives a crash.
 */
export function saveAll(texts: Iterable<readonly [path: string, text: string]>): void {
  const targets = [...texts].map(([path, text]) => attempt(path, () => targetOf(path, text)));
  const copies = new Set<string>();
  const begun: Target[] = [];
  const folders: string[] = [];
  // With a listener, a signal no longer ends the process between two writes.
  const ignore = (): void => {};
  for (const signal of SIGNALS) process.on(signal, ignore);
  try {
    for (const { path, before } of targets) {
      if (!before) continue;
      if (existsSync(copyOf(path)))
        throw new SaveError(
          path,
          `an interrupted write left its old text in ${copyOf(path)}; compare the two, and remove that`,
        );
      attempt(path, () => create(copyOf(path), before, 0o600));
      copies.add(copyOf(path));
    }
    for (const target of targets) {
      const { path, before, after } = target;
      if (before) begun.push(target);
      else attempt(path, () => makeFolder(dirname(path), folders));
      attempt(path, () => (before ? overwrite(path, after) : create(path, after)));
      if (!before) begun.push(target);
    }
  } catch (error) {
    // Newest first, so that the room that one gives back is there for the next.
    const damaged = begun.toReversed().filter((target) => !restore(target));
    for (const folder of folders.toReversed()) removeIfEmpty(folder);
    for (const { path } of damaged) copies.delete(copyOf(path));
    const path = damaged[0]?.path;
    throw path ? new SaveError(path, `${(error as Error).message}; its old text is in ${copyOf(path)}`) : error;
  } finally {
    for (const copy of copies) rmSync(copy, { force: true });
    for (const signal of SIGNALS) process.off(signal, ignore);
  }
}

function targetOf(path: string, text: string): Target {
  // Opened for writing, so that a file that may not be written stops all the others.
  return { path, after: Buffer.from(text), before: existsSync(path) ? readFileSync(path, { flag: "r+" }) : undefined };
}

function copyOf(path: string): string {
  return `${path}.belay-old`;
}

/** Notes in `made` each folder that was not there, the outermost first. */
function makeFolder(folder: string, made: string[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Someone else has put a file there.
  }
}

function create(path: string, bytes: Buffer, mode?: number): void {
  const file = openSync(path, "wx", mode);
  try {
    fill(file, bytes);
  } catch (error) {
    rmSync(path);
    throw error;
  }
}

/** Not emptied first: the file keeps its blocks, so the old text fits again on a full disk. */
function overwrite(path: string, bytes: Buffer): void {
  fill(openSync(path, "r+"), bytes);
}

function fill(file: number, bytes: Buffer): void {
  try {
    writeFileSync(file, bytes);
    ftruncateSync(file, bytes.length);
    fsyncSync(file);
  } finally {
    closeSync(file);
  }
}

function restore({ path, before }: Target): boolean {
  try {
    if (before) overwrite(path, before);
    else rmSync(path);
    return true;
  } catch {
    return false;
  }
}

function attempt<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new SaveError(path, causeOf(error));
  }
}
