import { isStep, lastDisruption } from "../../effects/orchestration.ts";
import { replaceWaitWithPoll } from "../../fixes/recipes/polls.ts";
import { POLL, RECONFIGURE, restartExample } from "../support/orchestration-examples.ts";
import type { StepRule } from "../support/step-rule.ts";

export const waitWithoutTimeout: StepRule = {
  id: "salt/wait-without-timeout",
  severity: "error",
  summary: "The `state.event` runner is used as a wait, and it never gives up.",
  explanation: `
    The runner has no timeout, and listens only from the moment that its step starts. One minion that stays down, or that
    started a second too early, holds the orchestration for ever, and with it every host that comes after.

    For a minion's start event, the fix pauses and then polls the same minions, a bounded number of times.`,
  fixable: true,
  bad: restartExample(`${RECONFIGURE}
      wait-for-minion:
        salt.runner:
          - name: state.event
          - tagmatch: salt/minion/web1/start
          - count: 1`),
  good: restartExample(RECONFIGURE + POLL),

  scope: "orchestration",
  concerns: (step) => isStep(step, "runner"),

  judge(step) {
    if (!isStep(step, "runner") || step.state.name !== "state.event") return undefined;
    return {
      message: `${step.label} waits with the state.event runner, which has no timeout, so one missed event hangs the orchestration for ever. Poll instead, with a limit.`,
    };
  },

  fixes: (target) => [replaceWaitWithPoll(target, lastDisruption(target.step)?.cause)],
};
