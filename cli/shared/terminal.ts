import { fstatSync, writeFileSync } from "node:fs";
import picocolors from "picocolors";
import { causeOf } from "../../server/disk/files.ts";
import { escapedJson } from "../../upgrade/base/json.ts";
import { Failure } from "./failure.ts";

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";

/** Colours for stdout. Unlike picocolors' own choice, a pipe in CI gets none. */
export const colors = picocolors.createColors(wanted && !NO_COLOR);

/** What can steer a terminal, and yet JSON.stringify leaves raw. */
const STEERING = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function jsonText(value: unknown): string {
  return `${escapedJson(value, STEERING, 2)}\n`;
}

export function printJson(value: unknown): void {
  print(jsonText(value));
}

/** Prints a result. Where stdout is a file, Node's own stream takes a short write, on a full disk, for a whole one. */
export function print(content: string | Uint8Array): void {
  const { fd } = process.stdout;
  try {
    if (fstatSync(fd).isFile()) writeFileSync(fd, content);
    else process.stdout.write(content);
  } catch (error) {
    throw new Failure(`Can't write the output: ${causeOf(error)}.`);
  }
}
