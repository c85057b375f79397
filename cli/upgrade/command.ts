import { type Command, InvalidArgumentError, Option } from "commander";
import { type Action, AGENTS, DEFAULT_DEADLINE } from "../../upgrade/model/request.ts";
import { collect, exitWith, formatOption } from "../shared/declare.ts";
import { targetTypeOptions, withTargetType } from "./target-flags.ts";

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

const CONFIG = ["--config <file>", "the settings file (default: the nearest belay.yaml)"] as const;

const EXAMPLES: Readonly<Record<Action, string>> = {
  upgrade: `
  belay upgrade 'web*' --to 3008                 list the 3008 releases on offer
  belay upgrade 'web*' --to 3008.4 --dry-run     show the plan
  belay upgrade -L db1,web2 --to 3008.4 --move-pin
  belay upgrade 'db*' --to 3008.4 --pip saltext-mysql
  belay upgrade -G os:Debian --to 3008.4 --batch 20% --connection prod
  belay upgrade -N web --to 3008.4 --verify 'curl -fsS localhost/health'
  belay upgrade --resume                         go on with the latest run`,
  restart: `
  belay restart 'web*'                           restart the minions
  belay restart 'web*' --apply salt.minion       change their settings first
  belay restart 'web*' --apply salt.move --connection old --new-connection new
  belay restart web1 --apply salt.rename --new-id '{id}.example.com'`,
  reboot: `
  belay reboot '*' --if-needed --dry-run         show which hosts ask for one
  belay reboot 'db*' --batch 1 --not-before 22:00 --not-after 02:00
  belay reboot 'web*' --before 'lb out "$BELAY_HOST"' --after 'lb in "$BELAY_HOST"'`,
};

function targetOptions(command: Command): Command {
  command.optionsGroup("Which hosts:");
  for (const option of targetTypeOptions()) command.addOption(option);
  return command
    .option("--connection <name>", "a connection from belay.yaml (default: Salt's commands on this machine)")
    .addOption(new Option("--agent <name>", "the agent; puppet covers OpenVox (default: salt)").choices(AGENTS))
    .option(...CONFIG);
}

/** What every command that goes through hosts in waves takes. `own` adds the command's further options to a group. */
function rolloutOptions(command: Command, action: Action, own: { proof?(): void; running?(): void } = {}): Command {
  const onFailure = action === "reboot" ? "fails the host" : "rolls the host back";
  const change = action === "upgrade" ? "install" : action;
  command
    .optionsGroup("How fast:")
    .option("--canary <n>", "canaries for each OS and package type (default: 1)", wholeNumber)
    .option("--canary-target <target>", "choose the canaries")
    .option("--batch <n|n%>", "hosts in a wave (default: 10%, at least 5 and at most 100)")
    .option("--pause <seconds>", "wait between waves", wholeNumber)
    .option("--max-failures <n|n%>", "past this many failures no further host starts (default: 0)")
    .optionsGroup(action === "reboot" ? "Proof:" : "Proof and rollback:")
    .option("--verify <command>", `a health check to run on each host afterwards; failing it ${onFailure}`)
    .option(
      "--deadline <seconds>",
      `for each host, from the start of its ${change} to its proof (default: ${DEFAULT_DEADLINE[action]})`,
      wholeNumber,
    );
  own.proof?.();
  command
    .optionsGroup("Change process:")
    .option("--before <command>", "run this here before each host's turn, with its id in BELAY_HOST")
    .option("--after <command>", "run this here after each host's turn, with its outcome in BELAY_OUTCOME too")
    .option("--not-before <time>", "start no host before this time, such as 22:00 or 2027-01-15T22:00+01:00")
    .option("--not-after <time>", "start no host whose deadline would end after this time")
    .option("--allow-offline", "exit with 0 if the only hosts left were offline")
    .optionsGroup("Running:")
    .option("--dry-run", "show the plan and change nothing")
    .option("-y, --yes", "don't ask before starting");
  own.running?.();
  return (
    command
      .addOption(formatOption())
      .helpOption("-h, --help", "show this help")
      // Left unknown, Salt's word for a dry run would get the suggestion --yes.
      .addOption(new Option("--test [value]").hideHelp())
      .on("option:test", () => command.error("error: unknown option '--test'\n(Did you mean --dry-run?)"))
  );
}

function actionCommand(program: Command, action: Action, description: string, own: (command: Command) => void): void {
  const command = program
    .command(action)
    .description(description)
    .argument("[target]", `the hosts to ${action}: a glob, unless a flag says otherwise`);
  own(targetOptions(command));
  rolloutOptions(command, action, {
    proof: () => action === "upgrade" && command.option("--no-rollback", "go ahead without a way back"),
    running: () =>
      command
        .option("--resume [run]", `go on with a run (default: the latest ${action})`)
        .option("--retry <run>", "plan the hosts that a run did not finish, with its options"),
  })
    .addHelpText("after", `\nExamples:${EXAMPLES[action]}`)
    .action(async (target, flags) =>
      exitWith((await import("./rollout.ts")).rollOut(action, target, withTargetType(flags))),
    );
}

function installOptions(command: Command): Command {
  return command
    .option("--move-pin", "move an apt pin or a repo section that keeps the target out; a rollback puts it back")
    .option("--skip-salt-pip", "don't install salt-pip packages again where the bundled Python changes")
    .option("--allow-broken-highstate", "also take hosts whose highstate won't work on the new version")
    .option("--allow-version-conflict", "also take hosts whose highstate would move Salt to another version");
}

export function addUpgradeCommands(program: Command): void {
  actionCommand(program, "upgrade", "upgrade the agents of a fleet without losing a host", (command) =>
    installOptions(
      command
        .optionsGroup("What to install:")
        .option("--to <version>", "the release to end on; a major alone, such as 3008, lists its releases on offer"),
    )
      .option("--pip <package>", "also install this extension or library for the new Salt; repeatable", collect)
      .option("--allow-downgrade", "also take hosts that run a newer version")
      .option("--include-master", "also upgrade hosts with salt-master or salt-syndic, first and one at a time")
      .optionsGroup("Your own states or playbook:")
      .option("--orchestration <sls>", "run your own orchestration instead of the built-in upgrade")
      .option("--pillar <file>", "pillar for the orchestration, as YAML or JSON")
      .option("--playbook <file>", "run your own Ansible playbook for each hop of the route")
      .option(
        "--force",
        "run an orchestration or a playbook despite its errors, or steps that reach outside the target",
      )
      .option("--eject <dir>", "write the built-in upgrade as plain states into this file root, and run nothing"),
  );

  actionCommand(program, "restart", "restart agents; settings that cut a host off are undone by the host", (command) =>
    command
      .optionsGroup("What to change:")
      .option("--apply <sls>", "apply these SLS names first, once the host has saved its settings")
      .option("--new-connection <name>", "the minions move: the connection to the master that proves them")
      .option("--new-id <id>", "the minions are renamed: the id that proves them, in which {id} is the present one"),
  );

  actionCommand(program, "reboot", "reboot hosts in waves, and prove that each came back", (command) =>
    command.option("--if-needed", "take only the hosts whose system asks for a reboot"),
  );

  const rollback = program
    .command("rollback")
    .description("take each host that a run upgraded back to its own earlier version")
    .argument("<run>", "the upgrade to undo; its pace, hooks and health check are the defaults")
    .optionsGroup("What to install:")
    .option(...CONFIG);
  rolloutOptions(installOptions(rollback), "upgrade").action(async (run, flags) =>
    exitWith((await import("./rollout.ts")).rollBack(run, flags)),
  );

  targetOptions(
    program
      .command("status")
      .description("show which hosts run which version, which are down, and which a gate concerns")
      .argument("<target>", "the hosts: a glob, unless a flag says otherwise"),
  )
    .optionsGroup("Output:")
    .option("--allow-offline", "exit with 0 even if hosts are down")
    .addOption(formatOption())
    .helpOption("-h, --help", "show this help")
    .action(async (target, flags) =>
      exitWith((await import("./status.ts")).printStatus(target, withTargetType(flags))),
    );

  program
    .command("runs")
    .description("list the runs that were made on this machine, or report on one; no host is asked")
    .argument("[run]")
    .addOption(formatOption("markdown"))
    .action(async (run, flags) => exitWith((await import("./runs.ts")).printRuns(run, flags)));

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
