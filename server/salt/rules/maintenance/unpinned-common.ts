import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Effect } from "../../../model/effect.ts";
import { isMinionUpgrade } from "../../effects/effects.ts";
import { platformsOf } from "../../effects/platforms.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import { pinCommon } from "../../fixes/recipes/pins.ts";
import { runsOutsideAgent } from "../../tree/agent.ts";
import { type StepRule, someBeside } from "../support/step-rule.ts";

const example = (more: string): Record<string, string> => ({
  "belay.yaml": 'runsOutsideAgent: ["image/**"]',
  "image/minion.sls": `
      minion-packages:
        pkg.installed:
          - pkgs:
            - salt-minion: '3008.4'${more}`,
});

export const unpinnedCommon: StepRule = {
  id: "salt/unpinned-common",
  severity: "warning",
  summary: "`salt-minion` is pinned to a version, and `salt-common` is not.",
  explanation: `
    On Debian and Ubuntu, \`salt-minion\` needs exactly its own version of \`salt-common\`. apt picks the newest one on
    offer, and the install fails as soon as the repository holds a later release. The rule is quiet where no Debian host
    reaches the state, and where the run pins \`salt-common\` elsewhere or writes apt preferences.

    The fix pins both, for Debian hosts.`,
  fixable: true,
  bad: example(""),
  good: example("\n            - salt-common: '3008.4'"),

  scope: "any",
  concerns: (step) => step.effectsOn("salt-minion", "upgrade").length > 0,

  judge(step, everywhere) {
    const upgrade = step.effects.find((effect) => isMinionUpgrade(effect) && (effect.format ?? "deb") === "deb");
    const version = upgrade && pinFor(upgrade, "salt-minion");
    if (
      !version ||
      hasUnknown(version) ||
      /^[<>]|\.(el|fc|amzn)\d/.test(version) ||
      step.state.arguments.has("sources")
    )
      return undefined;
    if (upgradesIn(step).length === 0 && !runsOutsideAgent(step.workspace, step.document.path)) return undefined;
    if (!platformsOf([step]).includes("Debian")) return undefined;
    const isPinned = someBeside(
      step,
      everywhere,
      ({ effects, files }) =>
        effects.some((effect) => pinFor(effect, "salt-common")) ||
        files.written.some((path) => path.startsWith("/etc/apt/preferences")),
    );
    if (isPinned) return undefined;
    return {
      message: `${step.label} pins salt-minion to ${version} but not salt-common, so apt fails once a later release is on offer. Pin both.`,
    };
  },

  fixes: (target) => [pinCommon(target)],
};

function pinFor({ packages = [] }: Effect, name: string): string | undefined {
  return packages.find((request) => request.name === name)?.version;
}
