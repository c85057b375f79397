import { linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isAlive, isFromThisBoot } from "../local/process.ts";

/** The live process that holds a lock. */
export function holderOf(lock: string): number | undefined {
  const holder = inspect(lock);
  return typeof holder === "number" ? holder : undefined;
}

/** Takes a lock, also from a process that has died. Gives the id of the live one that has it instead, if any. */
export function take(lock: string): number | undefined {
  while (!create(lock)) {
    const holder = holderOf(lock) ?? removeIfStale(lock);
    if (holder) return holder;
  }
  return undefined;
}

export function release(lock: string): void {
  rmSync(lock, { force: true });
}

/** Under a lock of its own, or the slower of two processes would remove what the faster has just created. */
function removeIfStale(lock: string): number | undefined {
  const removal = `${lock}.removal`;
  const rival = take(removal);
  if (rival) return rival;
  try {
    if (inspect(lock) === "stale") release(lock);
  } finally {
    release(removal);
  }
  return undefined;
}

/** By a link, so that nobody ever sees the lock without its holder in it. */
function create(lock: string): boolean {
  const own = `${lock}.${process.pid}`;
  try {
    writeFileSync(own, String(process.pid));
    linkSync(own, lock);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    throw error;
  } finally {
    rmSync(own, { force: true });
  }
}

function inspect(lock: string): number | "stale" | "free" {
  try {
    const pid = Number(readFileSync(lock, "utf8"));
    return isFromThisBoot(lock) && isAlive(pid) ? pid : "stale";
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "free";
    throw error;
  }
}
