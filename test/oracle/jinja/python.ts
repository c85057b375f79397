import { run } from "../../support/cache.ts";
import { realSalt } from "../../support/salt.ts";

/** `BELAY_JINJA_SCALE=20` runs twenty times CI's share, and `BELAY_JINJA_SEED` other cases. */
export const SCALE = Number(process.env.BELAY_JINJA_SCALE ?? 1);
export const SEED = Number(process.env.BELAY_JINJA_SEED ?? 1);

/** Runs a script of this folder in the Python of a real Salt, with JSON in and out. */
export function askPython(version: string, script: string, request: unknown) {
  const path = new URL(script, import.meta.url).pathname;
  return JSON.parse(run(`${realSalt(version)}/bin/python`, ["-B", path], { input: JSON.stringify(request) }));
}
