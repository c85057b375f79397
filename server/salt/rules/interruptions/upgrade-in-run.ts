import { showUnknown } from "../../../base/text/unknown.ts";
import { isWindowsInstaller, pinOf } from "../../effects/effects.ts";
import { POLICY_FILE } from "../../effects/host-files.ts";
import { goesThroughWinrepo, upgradesIn } from "../../effects/upgrades.ts";
import { detachUpgrade } from "../../fixes/recipes/upgrade.ts";
import { SAFE_UPGRADE } from "../support/examples.ts";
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

    The fix leaves the state's other packages, and the install of a missing minion, in the run. A pinned master keeps
    its pin there, so the run that first installs it can still move the minion. The fix hands the upgrade to a systemd
    unit that waits for the job to end, and adds a state that fails in the next run if that unit failed. A restart in
    the same run steps aside for the upgrade. States that react to the package's changes no longer see the upgrade,
    since it happens after the run, and there is no fix where a \`prereq\` prepares for it. A host with no systemd keeps
    its version, and each run there says so.`,
  fixable: true,
  bad: {
    "minion.sls": `
      upgrade-minion:
        pkg.latest:
          - name: salt-minion`,
  },
  good: { "minion.sls": SAFE_UPGRADE },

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
      const message = `${step.label} upgrades the minion in the run, and only policy-rc.d keeps the package from restarting it. An upgrade handed to systemd-run needs no such shim.`;
      return { message, severity: "info", related };
    }
    const pin = pinOf(upgrade);
    const what = pin === undefined ? "upgrades the minion" : `installs version ${showUnknown(pin)} of the minion`;
    return {
      message: `${step.label} ${what} from inside its own job, so the restart that comes with it cuts off the run and can leave the minion down or half installed. Hand the upgrade to systemd-run, after the job has ended.`,
      outage: upgrade,
      severity: pin === undefined ? "error" : "warning",
      related,
    };
  },

  fixes: (target) => detachUpgrade(target, "salt-minion"),
};
