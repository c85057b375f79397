import picocolors from "picocolors";

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";

/** Colours for stdout. Unlike picocolors' own choice, a pipe in CI gets none. */
export const colors = picocolors.createColors(wanted && !NO_COLOR);

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
