import { setImmediate as nextTurn } from "node:timers/promises";
import { statesIn } from "../../salt/editor/states.ts";
import { slsFilesOf } from "../../salt/tree/layout.ts";
import type { Session } from "../session/session.ts";

const TURN_MS = 20;

/** Runs a query for many files, and lets other requests in between. The answer that needs them all then finds them ready. */
export async function inTurns(paths: readonly string[], prepare: (path: string) => unknown): Promise<void> {
  let until = performance.now() + TURN_MS;
  for (const path of paths) {
    prepare(path);
    if (performance.now() < until) continue;
    await nextTurn();
    until = performance.now() + TURN_MS;
  }
}

/** Rendering every state of an SLS file's tree takes seconds the first time. */
export function renderTree(session: Session, uri: string): Promise<void> {
  const path = session.pathOf(uri);
  const files = path?.endsWith(".sls") ? slsFilesOf(session.workspace, path) : [];
  return inTurns(files, (file) => statesIn(session.workspace, file));
}
