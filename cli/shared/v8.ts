// All that Belay asks of V8 beyond its defaults. A plain build checks a quarter slower. No command that changes hosts
// gets any of it.
import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";

/** V8 doesn't notice every difference between two builds of itself, so the name says which one made the cache. */
export function codeCacheOf(bundle: string): string {
  return `${bundle}.${process.versions.v8}-${process.version}-${process.platform}-${process.arch}.cache`;
}

/** A CommonJS file as a script that gives its function. V8 compiles it afresh if it doesn't accept the cache. */
export function scriptOf(bundle: string, cachedData?: Buffer): Script {
  const source = `(function (exports, require, module, __filename) {${readFileSync(bundle, "utf8")}\n})`;
  return new Script(source, { filename: bundle, cachedData });
}

/**
 * Left alone, V8 spends half of a check's CPU time on optimising code that has seconds left to run, and lets the
 * heap of a large tree grow to four times what it holds.
 * Call this once the code is loaded: after a change of flags, Node compiles its own modules afresh.
 */
export function tuneForShortRun(): void {
  setFlags("--no-turbo-inlining --semi-space-growth-factor=16 --heap-growing-percent=25");
  // Later versions have no such flag, and would say so on stderr.
  if (process.versions.v8.startsWith("11.3.")) setFlags("--interrupt-budget=500000");
}

/** Left alone, V8 lets the heap of a server that is typed into all day grow to four times what it holds. */
export function tuneForLongRun(): void {
  setFlags("--heap-growing-percent=50");
}

function setFlags(flags: string): void {
  // A V8 whose flags are frozen aborts on a change, and only Node's is known to allow one.
  if (!process.versions.electron) setFlagsFromString(flags);
}
