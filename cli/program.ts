import { Command, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { SEVERITIES } from "../server/model/finding.ts";
import { addCompletionCommands } from "./completion/command.ts";
import { collect, exitWith, formatOption } from "./shared/declare.ts";
import { tuneForLongRun } from "./shared/v8.ts";
import { addUpgradeCommands } from "./upgrade/command.ts";

/** Declares the commands. Each loads its code only when it runs, so that none pays for another. */
export function buildProgram(): Command {
  const program = new Command("belay")
    .description(
      "Finds where a Salt, Puppet or Ansible run cuts off its own agent, fixes it, and upgrades, restarts or reboots fleets safely.",
    )
    .version(manifest.version)
    .exitOverride();

  fileCommand(program, "check", "check files and folders")
    .addOption(formatOption("sarif", "github", "gitlab"))
    .option("--baseline <file>", "report only findings that this baseline doesn't hold")
    .option("--write-baseline <file>", "write all present findings to a baseline")
    .option("--report-unused-suppressions", "report ignore comments that silence nothing")
    .action(async (paths, flags) => exitWith((await import("./check.ts")).check(paths, flags)));

  fileCommand(program, "fix", "apply each finding's preferred fix, until nothing changes")
    .option("--diff", "print the changes instead of writing them")
    .action(async (paths, flags) => exitWith((await import("./fix.ts")).fix(paths, flags)));

  treeCommand(program, "order", "print the order in which Salt runs these SLS names")
    .argument("<sls...>")
    .addOption(formatOption())
    .action(async (names, flags) => {
      const [{ order }, { openWorkspace }] = await Promise.all([import("./order.ts"), import("./shared/session.ts")]);
      await exitWith(order(await openWorkspace(flags), names, flags));
    });

  program
    .command("rules")
    .description("list the rules, or explain one")
    .argument("[id]")
    .addOption(formatOption())
    .action(async (id, flags) => exitWith((await import("./rules.ts")).rules(id, flags)));

  program
    .command("init")
    .description("write a belay.yaml from what is in this folder")
    .option("--salt-version <version>", "the Salt version that the minions run")
    .action(async (flags) => exitWith((await import("./init.ts")).init(flags)));

  program
    .command("lsp")
    .description("run the language server, for any editor")
    .option("--stdio", "speak over standard input and output (the only transport)")
    .addOption(new Option("--clientProcessId <pid>").hideHelp())
    .action(async () => {
      const { startServer } = await import("../server/lsp/main.ts");
      tuneForLongRun();
      startServer();
    });

  addUpgradeCommands(program);
  addCompletionCommands(program);
  return program;
}

function treeCommand(program: Command, name: string, description: string): Command {
  return program
    .command(name)
    .description(description)
    .option("--root <dir>", "a Salt file root; repeatable, and found by itself when left out", collect)
    .option("--grains <file>", "a host's complete grains, as YAML or JSON")
    .option("--pillar <file>", "a host's complete pillar, as YAML or JSON")
    .option("--salt-version <version>", "the Salt version that the minions run")
    .option("--config <file>", "settings to use instead of the nearest belay.yaml");
}

function fileCommand(program: Command, name: string, description: string): Command {
  const failOn = new Option("--fail-on <severity>", "the lowest severity that gives exit status 1");
  return treeCommand(program, name, description)
    .argument("[paths...]", 'files and folders (default: "."), or "-" for standard input')
    .option("--upgrade-to <version>", "add what a move to this version of Salt would break")
    .option("--stdin-filename <path>", "the file that standard input stands for")
    .addOption(failOn.choices(SEVERITIES.toReversed()).default("warning"));
}
