import { Option } from "commander";

export async function exitWith(status: number | Promise<number>): Promise<void> {
  process.exitCode = await status;
}

export function formatOption(...more: string[]): Option {
  return new Option("--format <format>", "the form of the output").choices(["text", "json", ...more]).default("text");
}

/** The parser of a repeatable option. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
