import { isWindowsInstaller } from "../../effects/effects.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import { upgradeThroughFormula } from "../../fixes/recipes/upgrade.ts";
import { CALLS_FORMULA } from "../support/examples.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

export const detachInsideUnit: StepRule = {
  id: "salt/detach-inside-unit",
  severity: "warning",
  summary: "An upgrade of the minion is put in the background, but stays inside the minion's systemd unit.",
  explanation: `
    \`nohup\`, \`&\`, \`setsid\`, \`disown\` and \`bg: True\` leave a process in the cgroup of \`salt-minion.service\`. When
    the package restarts the minion, a unit with \`KillMode=mixed\` (3006.26 and later) kills that whole group, package
    manager included, and the package is left half configured. Older units let it finish, which is why the recipe
    seems to work until it doesn't.

    The fix replaces a command that only upgrades Salt with a call of [Belay's formula](../../upgrade-formula.md), whose
    worker runs in a unit of its own once the job has ended.`,
  fixable: true,
  bad: {
    "minion.sls": `
      upgrade-minion:
        cmd.run:
          - name: nohup apt-get install -y salt-minion=3008.4 salt-common=3008.4 >/dev/null 2>&1 &
          - unless: salt-minion --version | grep -qwF 3008.4
          - order: last`,
  },
  good: { "minion.sls": CALLS_FORMULA },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "upgrade").length > 0,

  judge(step) {
    if (step.run.hosts.every((host) => ["Windows", "MacOS", "FreeBSD"].includes(host))) return undefined;
    // Whatever the version, the command was written to change it.
    const upgrade = step
      .effectsOn("salt-minion", "upgrade")
      .find(
        (effect) =>
          effect.attachment === "child" &&
          effect.platform !== "windows" &&
          !isWindowsInstaller(effect) &&
          effect.format !== "pip" &&
          effect.format !== "other",
      );
    if (!upgrade || (step.settings.saltVersion !== undefined && upgradesIn(step).length === 0)) return undefined;
    return {
      message: `${step.label} upgrades the minion in the background but inside its systemd unit, so the package's own restart kills the install halfway. Hand it to systemd-run, or use the snippet salt-upgrade.`,
      outage: upgrade,
      related: relatedScript(upgrade),
    };
  },

  fixes: (target) => [upgradeThroughFormula(target)],
};
