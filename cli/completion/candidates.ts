import type { Command } from "commander";

/** What the last of `words` can become. Nothing, where it is a path or free text. */
export async function candidatesFor(program: Command, words: readonly string[]): Promise<string[]> {
  const current = words.at(-1) ?? "";
  return (await allowedAfter(program, words.slice(0, -1), current)).filter((word) => word.startsWith(current));
}

async function allowedAfter(program: Command, before: readonly string[], current: string): Promise<readonly string[]> {
  const help = program.createHelp();
  const command = before.length === 0 ? program : program.commands.find((each) => each.name() === before[0]);
  if (!command) return [];
  const option = command.options.find(({ long }) => long === before.at(-1));
  if (option?.required) return option.argChoices ?? [];
  if (current.startsWith("-")) return help.visibleOptions(command).flatMap(({ long }) => long ?? []);
  if (command === program) return help.visibleCommands(program).map((each) => each.name());
  if (command.name() === "rules")
    return (await import("../../server/analysis/rules/index.ts")).allRules.map(({ id }) => id);
  return command.registeredArguments[0]?.argChoices ?? [];
}
