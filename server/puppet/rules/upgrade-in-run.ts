import type { Resource } from "../evaluate/catalog.ts";
import { agentUpgrades, declarationsOf } from "../run/agent.ts";
import { PUPPET, type RunRule } from "../run/rule.ts";
import type { Run } from "../run/run.ts";

export const upgradeInRun: RunRule = {
  id: "puppet/upgrade-in-run",
  severity: "warning",
  summary: "A run upgrades the agent that is applying it.",
  explanation: `
    The package replaces Ruby files that the running agent has yet to load, so what follows in the run can meet a mix
    of two versions. Which files load that late depends on the release and the catalog. An agent of 7.23 loads none
    for ordinary resources, but does for a \`Deferred\` value if \`preprocess_deferred\` is off, as it is in Puppet 8.
    \`puppet apply\` loads its report's code at the very end, so there even the last resource is too early.

    On Windows the installer needs \`ruby.exe\` itself and stops the run midway, so there the finding is an error.

    It fires on a \`package\` with \`latest\` or a version, and on an \`exec\` that waits for a package manager or an
    installer. An MSI is known by its \`source\`. It is quiet for \`installed\`, for a version that Belay can't know,
    and for the \`puppet_agent\` class, which ends the run after the upgrade.`,
  fixable: false,
  bad: {
    "manifests/site.pp": `
      package { 'puppet-agent':
        ensure => latest,
      }`,
  },
  good: {
    "manifests/site.pp": `
      package { 'puppet-agent':
        ensure => installed,
      }`,
  },

  clue: PUPPET,
  concerns: (step) => step.mayActOn("puppet-agent"),

  *check(run) {
    for (const step of run.steps) {
      const upgrade = agentUpgrades(step).find(({ attachment }) => attachment === "inline");
      if (!upgrade) continue;
      const { resource } = step;
      const onWindows = upgrade.platform === "windows" || isOnlyOnWindows(run, resource);
      const harm = onWindows
        ? "so the installer stops the run midway"
        : "so the rest of the run can load a mix of two versions";
      const remedy = resource.type === "package" ? 'Write "ensure => installed", and upgrade' : "Upgrade";
      yield {
        at: resource.spanOf(upgrade.attribute),
        severity: onWindows ? "error" : undefined,
        message: `${resource.label} upgrades the agent that is applying it, ${harm}. ${remedy} with the puppet_agent class or "belay upgrade --agent puppet".`,
        related: declarationsOf(resource),
      };
    }
  },
};

function isOnlyOnWindows({ onUnix }: Run, { at }: Resource): boolean {
  const upgradesThere = ({ steps }: Run): boolean =>
    steps.some(
      (it) => it.resource.at.start === at.start && it.resource.at.path === at.path && agentUpgrades(it).length > 0,
    );
  return onUnix !== undefined && !onUnix.some(upgradesThere);
}
