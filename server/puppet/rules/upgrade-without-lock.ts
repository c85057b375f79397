import type { Command } from "../../syntax/commands/read.ts";
import { holdRuns } from "../fixes/hold-runs.ts";
import { agentUpgrades, declarationsOf } from "../run/agent.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";
import type { Step, StepEffect } from "../run/step.ts";

const AGENT_LOCK = /agent_(catalog_run|disabled)[._]lock/;
const OWN_SCRIPT = /^\/(usr\/local|opt(?!\/puppetlabs)|root|srv|var|tmp|etc(?!\/init\.d))\/|\.(sh|ps1|rb|py|bat|cmd)$/i;

export const upgradeWithoutLock: RunRule = {
  id: "puppet/upgrade-without-lock",
  severity: "warning",
  summary: "A detached upgrade of the agent lets a new run start in the middle of it.",
  explanation: `
    Detaching takes the upgrade out of this run, but the daemon, cron or an operator can start the next one while the
    package is half unpacked. That run fails in ways that change from host to host.

    It is quiet if the upgrade follows \`puppet agent --disable\`, names one of the agent's lock files, or goes
    through a script that Belay can't read.

    On Unix the fix installs \`/usr/local/sbin/puppet-hold\` and runs the package manager through it. That script
    disables the agent, waits for a run in progress, holds the run lock during the upgrade, and then undoes both, even
    if it is killed. It keeps an operator's own \`--disable\`. If the host loses power meanwhile, the agent stays
    disabled, with a message that says how to enable it.`,
  fixable: true,
  bad: {
    "manifests/site.pp": `
      exec { 'upgrade the agent':
        command => '/usr/bin/systemd-run /usr/bin/apt-get install -y puppet-agent',
        onlyif  => '/usr/bin/apt list --upgradable puppet-agent | /bin/grep -q upgradable',
      }`,
  },
  good: {
    "manifests/site.pp": `
      exec { 'upgrade the agent':
        command => '/usr/bin/systemd-run /usr/local/sbin/puppet-hold /usr/bin/apt-get install -y puppet-agent',
        onlyif  => '/usr/bin/apt list --upgradable puppet-agent | /bin/grep -q upgradable',
      }`,
  },

  clue: PUPPET,
  concerns: (step) => step.mayActOn("puppet-agent"),
  needsCatalog: (step) => detachedUpgrades(step).length > 0,

  *check(run) {
    for (const step of run.steps) {
      const upgrades = detachedUpgrades(step);
      const [upgrade] = upgrades;
      if (!upgrade || keepsRunsOut(run, step, upgrade.command)) continue;
      const { resource } = step;
      const remedy =
        upgrade.platform === "windows"
          ? 'Run "puppet agent --disable" before the installer, and "--enable" after it.'
          : "Hold the agent's locks while it upgrades.";
      yield {
        at: resource.spanOf(upgrade.attribute),
        message: `${step.label} upgrades the agent in the background, and nothing keeps a new run from starting on half-replaced files. ${remedy}`,
        related: declarationsOf(resource),
        fixes: holdRuns(run, resource, upgrades),
      };
    }
  },
};

function detachedUpgrades(step: Step): StepEffect[] {
  return agentUpgrades(step).filter(({ attachment }) => attachment !== "inline");
}

function keepsRunsOut(run: Run, step: Step, upgrade: Command | undefined): boolean {
  const commands = step.commands.map(({ command }) => command);
  const earlier = commands.slice(0, upgrade && commands.indexOf(upgrade));
  const mayLock = (command: Command): boolean => disables(command) || OWN_SCRIPT.test(command.words[0] ?? "");
  if (earlier.some(mayLock) || step.texts.some((text) => AGENT_LOCK.test(text))) return true;
  return run.steps.some(
    (other) => other.commands.some(({ command }) => disables(command)) && other.later.includes(step),
  );
}

function disables({ program, words }: Command): boolean {
  return program === "puppet" && words.some((word) => /^--disable(=|$)/.test(word));
}
