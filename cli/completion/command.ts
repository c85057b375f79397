import { Argument, type Command } from "commander";
import { candidatesFor } from "./candidates.ts";
import { COMPLETION_SCRIPTS } from "./scripts.ts";

export function addCompletionCommands(program: Command): void {
  program
    .command("completion")
    .description("print a completion script for a shell")
    .addArgument(new Argument("<shell>").choices(Object.keys(COMPLETION_SCRIPTS)))
    .action((shell: keyof typeof COMPLETION_SCRIPTS) => void process.stdout.write(COMPLETION_SCRIPTS[shell]));

  program
    .command("__complete", { hidden: true })
    .argument("[words...]")
    .action(async (words: string[]) => {
      for (const word of await candidatesFor(program, words)) process.stdout.write(`${word}\n`);
    });
}
