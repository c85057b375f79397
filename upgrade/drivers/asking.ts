import type { Surroundings } from "../model/run.ts";

/** Questions are asked side by side. When `work` fails, those still open are cancelled, so that the error is the last word. */
export async function asking<T>(surroundings: Surroundings, work: (own: Surroundings) => Promise<T>): Promise<T> {
  const ended = new AbortController();
  if (surroundings.signal?.aborted) ended.abort();
  surroundings.signal?.addEventListener("abort", () => ended.abort(), { signal: ended.signal });
  try {
    return await work({ ...surroundings, signal: ended.signal });
  } catch (error) {
    ended.abort();
    throw error;
  }
}
