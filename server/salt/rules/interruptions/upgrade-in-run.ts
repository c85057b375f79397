import { showUnknown } from "../../../base/text/unknown.ts";
import { isWindowsInstaller, pinOf } from "../../effects/effects.ts";
import { POLICY_FILE } from "../../effects/host-files.ts";
import { goesThroughWinrepo, upgradesIn } from "../../effects/upgrades.ts";
import { upgradeThroughFormula } from "../../fixes/recipes/upgrade.ts";
import { CALLS_FORMULA } from "../support/examples.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

export const upgradeInRun: StepRule = {
  id: "salt/upgrade-in-run",
  severity: "error",
  summary: "The minion upgrades its own package while it runs the job.",
  explanation: `
    The package's scripts restart the minion in the middle of the install. The job never returns, later states are
    skipped, and either the minion stays down (\`KillMode=process\`) or the package manager is killed and leaves the
    package half configured (\`KillMode=mixed\`). \`order: last\` doesn't help, and neither does a restart afterwards.

    It is a warning where the version is pinned, since that one may be installed already, and a note under a
    \`policy-rc.d\` shim on Debian. It is quiet for a plain \`pkg.installed\`, for a version that is unknown or equals
    \`saltVersion\`, for a state that runs only where Salt is absent, and for Salt's Windows repository.

    The fix hands the upgrade to [Belay's formula](../../upgrade-formula.md), which it writes into the file root. The
    upgrade then starts once the run has ended, under a guard that rolls a bad release back, and never goes to an older
    version. A \`pkg\` state keeps its other packages, and still installs Salt where it is missing. A restart that only
    followed the upgrade goes. There is no fix where another state reacts to the upgrade, for a command that does
    more than upgrade Salt, or where Salt comes from pip, a file or the bootstrap script.`,
  fixable: true,
  bad: {
    "minion.sls": `
      upgrade-minion:
        pkg.latest:
          - name: salt-minion`,
  },
  good: { "minion.sls": CALLS_FORMULA },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "upgrade").length > 0,

  judge(step) {
    const upgrade = upgradesIn(step).find(
      (effect) => effect.attachment === "inline" && !isWindowsInstaller(effect) && !goesThroughWinrepo(step, effect),
    );
    if (!upgrade) return undefined;
    const related = relatedScript(upgrade);
    const shims = step.all.filter(({ files }) => files.written.includes(POLICY_FILE));
    const shimmed = shims.some((shim) => shim === step || step.earlier.includes(shim));
    if (shimmed && (upgrade.format ?? "deb") === "deb") {
      const message = `${step.label} upgrades the minion in the run, and only policy-rc.d keeps the package from restarting it. An upgrade after the job, by Belay's formula, needs no such shim.`;
      return { message, severity: "info", related };
    }
    const pin = pinOf(upgrade);
    const what = pin === undefined ? "upgrades the minion" : `installs version ${showUnknown(pin)} of the minion`;
    return {
      message: `${step.label} ${what} from inside its own job, so the restart that comes with it cuts off the run and can leave the minion down or half installed. Upgrade after the job has ended, as the snippet salt-upgrade does.`,
      outage: upgrade,
      severity: pin === undefined ? "error" : "warning",
      related,
    };
  },

  fixes: (target) => [upgradeThroughFormula(target)],
};
