import { hasUnknown } from "../../../base/text/unknown.ts";
import { textArgument } from "../../effects/arguments.ts";
import { disruptionsBy, expectsMinions, isStep, lastDisruption, shareMinions } from "../../effects/orchestration.ts";
import { expectMinions } from "../../fixes/recipes/polls.ts";
import { POLL, RECONFIGURE, restartExample } from "../support/orchestration-examples.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

const CHECKS =
  /^(test\.(ping|version|true|echo)|match\.\w+|grains\.(get|item|equals|has_value)|pkg\.version|service\.status|status\.\w+)$/;

export const silentMinionsPass: StepRule = {
  id: "salt/silent-minions-pass",
  severity: "warning",
  summary: "A `salt.function` check after a restart passes when some minions don't answer.",
  explanation: `
    Unlike \`salt.state\`, \`salt.function\` leaves silent minions out of its result and succeeds as long as one answers.
    So the check passes over exactly the hosts that it was written to find.

    The fix sets \`expect_minions: True\`.`,
  fixable: true,
  bad: restartExample(RECONFIGURE + POLL.replace(/\n.*expect_minions.*/, "")),
  good: restartExample(RECONFIGURE + POLL),

  scope: "orchestration",
  concerns: (step) => isStep(step, "function"),

  judge(step) {
    const { state } = step;
    if (!isStep(step, "function") || expectsMinions(step) || hasUnknown(textArgument(state, "expect_minions") ?? ""))
      return undefined;
    const tests = step.commands.some(
      ({ words, program }) => program === "grep" || words.some((word) => /^(--version|is-active|status)$/.test(word)),
    );
    if (!(CHECKS.test(state.name) || tests || state.arguments.has("retry")) || disruptionsBy(step).length > 0)
      return undefined;
    const cause = lastDisruption(step, (other) => shareMinions(step, other))?.cause;
    if (!cause) return undefined;
    return {
      message: `${step.label} succeeds even if some minions never come back from ${cause.label}. Add "expect_minions: True".`,
      related: relatedSteps([cause], "takes them down"),
    };
  },

  fixes: (target) => [expectMinions(target)],
};
