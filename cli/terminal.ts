import picocolors from "picocolors";

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;
const wanted = FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb";

/** Colours for stdout. Unlike picocolors' own choice, a pipe in CI gets none. */
export const colors = picocolors.createColors(wanted && !NO_COLOR);

/** Text from a file or a host, with whatever could steer the terminal shown as an escape. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]|[\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0).toString(16);
    return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, "0")}`;
  });
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
