import picocolors from "picocolors";
import { escapedJson } from "../upgrade/json.ts";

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
  process.stdout.write(jsonText(value));
}
