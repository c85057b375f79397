import { setFlagsFromString } from "node:v8";

/**
 * Left alone, V8 spends half of a check's CPU time on optimising code that has seconds left to run.
 * Call this once the code is loaded: after a change of flags, Node compiles its own modules afresh.
 */
export function tuneForShortRun(): void {
  setFlagsFromString("--no-turbo-inlining");
  setFlagsFromString("--semi-space-growth-factor=16");
  // Later versions have no such flag, and would say so on stderr.
  if (process.versions.v8.startsWith("11.3.")) setFlagsFromString("--interrupt-budget=250000");
}
