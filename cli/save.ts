import { SaveError, saveAll } from "../server/disk/save.ts";
import { Failure } from "./shared/failure.ts";
import { shownPath } from "./shared/session.ts";

/** Writes all of these files or none, and names the one that failed. */
export function save(texts: Iterable<readonly [path: string, text: string]>): void {
  try {
    saveAll(texts);
  } catch (error) {
    throw error instanceof SaveError ? new Failure(`Can't write ${shownPath(error.path)}: ${error.message}.`) : error;
  }
}
