import { type Command, InvalidArgumentError, Option } from "commander";
import { AGENTS } from "../../upgrade/model/request.ts";
import { collect, exitWith, formatOption } from "../shared/declare.ts";
import { targetOptions, withTargetType } from "./target-flags.ts";

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const CONFIG = ["--config <file>", "the settings file (default: the nearest belay.yaml)"] as const;

const EXAMPLES = `
Examples:
  belay upgrade 'web*' --to 3008                 list the 3008 releases on offer
  belay upgrade 'web*' --to 3008.4 --dry-run     show the plan
  belay upgrade -L db1,web2 --to 3008.4 --move-pin
  belay upgrade 'db*' --to 3008.4 --pip saltext-mysql
  belay upgrade -G os:Debian --to 3008.4 --batch 20% --connection prod
  belay upgrade -N web --to 3008.4 --verify 'curl -fsS localhost/health'
  belay upgrade --resume                         go on with the latest run`;

export function addUpgradeCommands(program: Command): void {
  const upgrade: Command = program
    .command("upgrade")
    .description("upgrade the agents of a fleet without losing a host")
    .argument("[target]", "the hosts to upgrade: a glob, unless a flag says otherwise")
    .optionsGroup("Which hosts:");
  for (const option of targetOptions()) upgrade.addOption(option);
  upgrade
    .option("--connection <name>", "a connection from belay.yaml (default: Salt's commands on this machine)")
    .option(...CONFIG)
    .optionsGroup("What to install:")
    .option("--to <version>", "the release to end on; a major alone, such as 3008, lists its releases on offer")
    .addOption(
      new Option("--agent <name>", "the agent to upgrade; puppet covers OpenVox (default: salt)").choices(AGENTS),
    )
    .option("--move-pin", "move an apt pin or a repo section that keeps the target out; a rollback puts it back")
    .option("--pip <package>", "also install this extension or library for the new Salt; repeatable", collect)
    .option("--skip-salt-pip", "don't install salt-pip packages again where the bundled Python changes")
    .option("--allow-downgrade", "also take hosts that run a newer version")
    .option("--allow-broken-highstate", "also take hosts whose highstate won't work on the new version")
    .option("--allow-version-conflict", "also take hosts whose highstate would move Salt to another version")
    .option("--include-master", "also upgrade hosts with salt-master or salt-syndic, first and one at a time")
    .optionsGroup("How fast:")
    .option("--canary <n>", "canaries for each OS and package type (default: 1)", wholeNumber)
    .option("--canary-target <target>", "choose the canaries")
    .option("--batch <n|n%>", "hosts in a wave (default: 10%, at least 5 and at most 100)")
    .option("--pause <seconds>", "wait between waves", wholeNumber)
    .option("--max-failures <n|n%>", "past this many failures no further host starts (default: 0)")
    .optionsGroup("Proof and rollback:")
    .option("--verify <command>", "a health check to run on each upgraded host; failing it rolls the host back")
    .option(
      "--deadline <seconds>",
      "for each host, from the start of its install to its proof (default: 600)",
      wholeNumber,
    )
    .option("--no-rollback", "go ahead without a way back")
    .optionsGroup("Your own states or playbook:")
    .option("--orchestration <sls>", "run your own orchestration instead of the built-in upgrade")
    .option("--pillar <file>", "pillar for the orchestration, as YAML or JSON")
    .option("--playbook <file>", "run your own Ansible playbook for each hop of the route")
    .option("--force", "run an orchestration or a playbook despite its errors, or steps that reach outside the target")
    .option("--eject <dir>", "write the built-in upgrade as plain states into this file root, and run nothing")
    .optionsGroup("Running:")
    .option("--dry-run", "show the plan and change nothing")
    .option("-y, --yes", "don't ask before starting")
    .option("--resume [run]", "go on with a run (default: the latest)")
    .addOption(formatOption())
    .helpOption("-h, --help", "show this help")
    // Left unknown, Salt's word for a dry run would get the suggestion --yes.
    .addOption(new Option("--test [value]").hideHelp())
    .on("option:test", () => upgrade.error("error: unknown option '--test'\n(Did you mean --dry-run?)"))
    .addHelpText("after", EXAMPLES)
    .action(async (target, flags) => exitWith((await import("./upgrade.ts")).upgrade(target, withTargetType(flags))));

  program
    .command("rescue")
    .description("repair the packages and start the agent on the hosts that a report calls offline or lost")
    .argument("[run]", "the run whose report to go by (default: the latest)")
    .option("--report <file>", "go by this output of belay upgrade --format json instead")
    .option("--hosts <ids>", "rescue these hosts instead, separated by commas")
    .option("--connection <name>", "an ansible connection from belay.yaml (default: the only one)")
    .addOption(new Option("--agent <name>", "the agent to start (default: the run's, or salt)").choices(AGENTS))
    .option(...CONFIG)
    .option("-y, --yes", "don't ask before starting")
    .addOption(formatOption())
    .action(async (run, flags) => exitWith((await import("./rescue.ts")).rescueHosts(run, flags)));

  program
    .command("route")
    .description("print the hops that lead safely from one version to another")
    .requiredOption("--from <version>", "the version that runs now")
    .requiredOption("--to <version>", "the version to end on")
    .option("--gates <file>", "gates to use instead of those in belay.yaml; repeatable", collect)
    .option("--product <name>", "the product (default: the one whose gates cover these versions)")
    .option("--package <type>", "leave out the gates of other package types: deb, rpm, msi or exe")
    .option(...CONFIG)
    .addOption(formatOption())
    .action(async (flags) => exitWith((await import("./route.ts")).printRoute(flags)));
}
