import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { causeOf } from "../server/disk/files.ts";
import { Failure } from "./failure.ts";
import { shownPath } from "./session.ts";

/** Replaces a file in one step, through any link, keeping its mode, and its owner where the user may. */
export function save(path: string, text: string): Promise<void> {
  return saveAll(new Map([[path, text]]));
}

/** Writes nothing unless every file may be written, since one fix can lie in several. */
export async function saveAll(texts: ReadonlyMap<string, string>): Promise<void> {
  const { default: writeAtomically } = await import("write-file-atomic");
  const forEach = (act: (path: string, text: string) => void): void => {
    for (const [path, text] of texts) {
      try {
        act(path, text);
      } catch (error) {
        throw new Failure(`Can't write ${shownPath(path)}: ${causeOf(error)}.`);
      }
    }
  };
  forEach((path) => {
    // A rename needs the folder, and would replace a read-only file without complaint.
    for (const each of existsSync(path) ? [path, dirname(realpathSync(path))] : []) accessSync(each, constants.W_OK);
  });
  forEach((path, text) => writeAtomically.sync(path, text));
}
