import { type Context, createContext, runInContext } from "node:vm";

export const PATTERN_SECONDS = 1;
const SAFE_WORK = 1e6;
let watched: Context | undefined;

/** Whether a pattern could backtrack for long on this text. */
export function mayBeSlow({ source }: RegExp, text: string): boolean {
  const repeats = source.match(/[*+?{|]/g)?.length ?? 0;
  return /\)[*+{]/.test(source) || (text.length + 2) ** (repeats + 1) >= SAFE_WORK;
}

/** Runs a match, or gives `undefined` if it takes longer than `PATTERN_SECONDS`. */
export function inTime<T>(match: () => T): { readonly result: T } | undefined {
  watched ??= createContext({});
  watched.match = match;
  try {
    return { result: runInContext("match()", watched, { timeout: PATTERN_SECONDS * 1000 }) };
  } catch (failure) {
    if ((failure as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw failure;
    return undefined;
  }
}
