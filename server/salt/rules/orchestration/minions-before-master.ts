import { textArgument } from "../../effects/arguments.ts";
import { neighboursOf, shareMinions, upgradesMaster, upgradesMinions } from "../../effects/orchestration.ts";
import { SAFE_UPGRADE } from "../support/examples.ts";
import { upgradeExample, upgradeStep, versionPoll } from "../support/orchestration-examples.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

const MINIONS = upgradeStep("web*") + versionPoll("web*");

export const minionsBeforeMaster: StepRule = {
  id: "salt/minions-before-master",
  severity: "warning",
  summary: "Minions are upgraded before their master is.",
  explanation: `
    Salt supports minions that are older than their master, not newer. Several releases, patch releases among them,
    changed how a minion signs in, and a minion that can't sign in can't be sent the repair.

    Upgrade the master first, in a run of its own. \`belay upgrade\` refuses a version above the master's.`,
  basis:
    "This rests on reports for 2016.3.6, 3004.1 and 3006.7, and on what Salt supports. It did not show in the lab, where a 3008.4 minion worked under a 3006.25 master, so it is a warning.",
  fixable: false,
  bad: {
    ...upgradeExample(`${MINIONS}
      upgrade-master:
        salt.state:
          - tgt: master.example.com
          - sls: master`),
    "master.sls": SAFE_UPGRADE.replaceAll("minion", "master"),
  },
  good: upgradeExample(MINIONS),

  scope: "orchestration",
  concerns: (step) => upgradesMinions(step),

  judge(step) {
    if (!upgradesMinions(step) || upgradesMaster(step)) return undefined;
    const { before, after } = neighboursOf(step);
    const master = after.find(upgradesMaster);
    // The minion on the master's own host takes the master along.
    const isOwnHost =
      master && shareMinions(step, master) && textArgument(step.state, "tgt") === textArgument(master.state, "tgt");
    if (!master || isOwnHost || before.some(upgradesMaster)) return undefined;
    return {
      message: `${step.label} upgrades minions before ${master.label} upgrades their master, so they may be unable to sign in. Upgrade the master first.`,
      related: relatedSteps([master], "upgrades the master"),
    };
  },
};
