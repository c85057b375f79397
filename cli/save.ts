import { accessSync, constants, existsSync } from "node:fs";
import { causeOf } from "../server/disk/files.ts";
import { Failure } from "./failure.ts";
import { shownPath } from "./session.ts";

/** Replaces a file in one step, through any link, keeping its mode and owner. */
export async function save(path: string, text: string): Promise<void> {
  const { default: writeAtomically } = await import("write-file-atomic");
  try {
    // A rename would replace a read-only file without complaint.
    if (existsSync(path)) accessSync(path, constants.W_OK);
    writeAtomically.sync(path, text);
  } catch (error) {
    throw new Failure(`Can't write ${shownPath(path)}: ${causeOf(error)}.`);
  }
}
