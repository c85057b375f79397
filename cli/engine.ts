import { setFlagsFromString } from "node:v8";

/**
 * Left alone, V8 spends half of a check's CPU time on optimising code that has seconds left to run.
 * Call this once the code is loaded: after a change of flags, Node compiles its own modules afresh.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=16");
  // Later versions have no such flag, and would say so on stderr.
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=500000");
}

/** Left alone, V8 lets the heap of a server that is typed into all day grow to four times what it holds. */
export function tuneForLongRun(): void {
  // A V8 whose flags are frozen aborts on a change, and only Node's is known to allow one.
  if (!process.versions.electron) setFlagsFromString("--heap-growing-percent=50");
}

/** V8's own `flatMap` takes a slow path for every item, which costs a tenth of a check. */
export function speedUpFlatMap(): void {
  Object.defineProperty(Array.prototype, "flatMap", { value: flatMap });
}

/** As the built-in one does it, for an array. */
export function flatMap<T>(
  this: readonly T[],
  convert: (item: T, index: number, all: readonly T[]) => unknown,
  self?: unknown,
): unknown[] {
  const flat: unknown[] = [];
  for (let index = 0, { length } = this; index < length; index++) {
    const item = this[index] as T;
    if (item === undefined && !(index in this)) continue;
    const result = self === undefined ? convert(item, index, this) : convert.call(self, item, index, this);
    if (!Array.isArray(result)) flat.push(result);
    else for (let at = 0; at < result.length; at++) if (result[at] !== undefined || at in result) flat.push(result[at]);
  }
  return flat;
}
