import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Where real tools for the tests are kept between runs. */
export const cacheDir =
  process.env.BELAY_TEST_CACHE ?? join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "belay-tests");

export function run(command: string, args: string[], options = {}) {
  return execFileSync(command, args, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28, ...options });
}

/** Runs `work` while no other process does so under this name. The kernel frees the lock if we are killed. */
export function exclusively<T>(name: string, work: () => T): T {
  mkdirSync(cacheDir, { recursive: true });
  const lock = openSync(join(cacheDir, `${name}.lock`), "w");
  try {
    execFileSync("flock", ["3"], { stdio: ["ignore", "ignore", "inherit", lock] });
    return work();
  } finally {
    closeSync(lock);
  }
}

/** A folder of the cache, which `fill` makes the first time. */
export function cached(name: string, fill: (folder: string) => void) {
  const folder = join(cacheDir, name);
  const marker = `${folder}.complete`;
  exclusively(name, () => {
    if (existsSync(marker)) return;
    rmSync(folder, { recursive: true, force: true });
    fill(folder);
    writeFileSync(marker, "");
  });
  return folder;
}
