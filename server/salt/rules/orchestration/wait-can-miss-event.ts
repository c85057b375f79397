import { hasUnknown } from "../../../base/text/unknown.ts";
import { argumentOf, isTrue, textsArgument } from "../../effects/arguments.ts";
import { disruptionsBy, isStep, lastDisruption } from "../../effects/orchestration.ts";
import type { Step } from "../../effects/step.ts";
import { replaceWaitWithPoll } from "../../fixes/recipes/polls.ts";
import { POLL, RECONFIGURE, restartExample } from "../support/orchestration-examples.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

/** A restart this late leaves the wait time to start listening. */
const SAFE_DELAY = 60;

export const waitCanMissEvent: StepRule = {
  id: "salt/wait-can-miss-event",
  severity: "warning",
  summary: "`salt.wait_for_event` can miss the start that it waits for.",
  explanation: `
    The step listens only once its turn has come. A minion that is back before the slowest one has answered the step
    before is missed, as is one that had nothing to restart for, and the wait fails when its timeout ends. \`id_list\`
    must also be a list of exact ids: a pattern never matches, and a plain string raises an error.

    The rule is quiet if the restart is delayed by 60 seconds or more. The fix pauses and then polls the same minions,
    a bounded number of times.`,
  fixable: true,
  bad: restartExample(`${RECONFIGURE}
      wait-for-minion:
        salt.wait_for_event:
          - name: salt/minion/*/start
          - id_list:
            - web1`),
  good: restartExample(RECONFIGURE + POLL),

  scope: "orchestration",
  concerns: (step) => isStep(step, "wait_for_event"),

  judge(step) {
    if (!isStep(step, "wait_for_event")) return undefined;
    if (cannotMatch(step)) {
      return {
        message: `${step.label} has an id_list that is not a list of exact ids, so no event can ever match it. List the ids, or poll the target instead.`,
      };
    }
    const cause = /^salt\/minion\/.*\/start$/.test(step.state.name) ? lastDisruption(step)?.cause : undefined;
    if (!cause || isTrue(cause.state, "parallel")) return undefined;
    if (
      disruptionsBy(cause).every(
        ({ attachment, delay }) => attachment !== "inline" && (delay ?? SAFE_DELAY) >= SAFE_DELAY,
      )
    )
      return undefined;
    return {
      message: `${step.label} starts listening only after ${cause.label} has ended, so it misses a minion that is back by then. Poll the minions instead.`,
      related: relatedSteps([cause], "restarts them"),
    };
  },

  fixes: (target) => [replaceWaitWithPoll(target, lastDisruption(target.step)?.cause)],
};

function cannotMatch({ state }: Step): boolean {
  const ids = textsArgument(state, "id_list").filter((id) => !hasUnknown(id));
  return (argumentOf(state, "id_list")?.kind === "scalar" && ids.length > 0) || ids.some((id) => /[*?]/.test(id));
}
