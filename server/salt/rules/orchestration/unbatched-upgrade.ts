import { textArgument } from "../../effects/arguments.ts";
import { upgradesMinions } from "../../effects/orchestration.ts";
import { upgradeExample, upgradeStep, versionPoll } from "../support/orchestration-examples.ts";
import type { StepRule } from "../support/step-rule.ts";

export const unbatchedUpgrade: StepRule = {
  id: "salt/unbatched-upgrade",
  severity: "info",
  summary: "Every minion is upgraded at once.",
  explanation: `
    A bad release then takes the whole fleet, and a good one sends every minion to the repository and back to the master
    in the same minute. \`batch\` spreads the load. To also stop at the first host that doesn't come back, use
    \`belay upgrade\`, which goes through canaries and waves.`,
  basis: "The flood of sign-ins needs about a thousand minions, and rests on Salt's guide to running at scale.",
  fixable: false,
  bad: upgradeExample(upgradeStep("*") + versionPoll("*")),
  good: upgradeExample(upgradeStep("*", "\n          - batch: 10%") + versionPoll("*")),

  scope: "orchestration",
  concerns: (step) => upgradesMinions(step),

  judge(step) {
    const { state } = step;
    const isLimited = state.arguments.has("batch") || state.arguments.has("subset");
    if (textArgument(state, "tgt") !== "*" || isLimited || !upgradesMinions(step)) return undefined;
    return {
      message: `${step.label} upgrades every minion at once, so a bad release takes them all. Add "batch", or go through canaries with "belay upgrade".`,
    };
  },
};
