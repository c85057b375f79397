import { isTrue } from "../../effects/arguments.ts";
import { isReboot } from "../../effects/effects.ts";
import { disruptionsBy, isStep, lastDisruption, shareMinions, waits } from "../../effects/orchestration.ts";
import type { Step } from "../../effects/step.ts";
import { insertPoll } from "../../fixes/recipes/polls.ts";
import { POLL, RECONFIGURE, restartExample } from "../support/orchestration-examples.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

const DEPLOY = `
      refresh-pillar:
        salt.function:
          - name: saltutil.refresh_pillar
          - tgt: web1`;

export const noWaitAfterRestart: StepRule = {
  id: "salt/no-wait-after-restart",
  severity: "warning",
  summary: "A step targets minions straight after a step that restarts them.",
  explanation: `
    The first step ends when its job returns, which is before the minion is back. A job that is sent to a minion while
    it is down is never run, and one that it has just begun is cut off. Belay follows \`salt.state\` into the SLS that it
    applies to learn whether a step restarts, upgrades or reboots.

    The fix adds a pause, so that the old daemon can't answer, and then a bounded poll. If the poll gives up,
    one more step names the minions that are missing.

    [\`belay restart\` and \`belay reboot\`](../../restart.md) wait for each host by themselves.`,
  fixable: true,
  bad: restartExample(RECONFIGURE + DEPLOY),
  good: restartExample(RECONFIGURE + POLL + DEPLOY),

  scope: "orchestration",
  concerns: (step) => isStep(step, "state", "function"),

  judge(step) {
    const cause = unawaitedRestart(step);
    if (!cause) return undefined;
    return {
      message: `${step.label} targets minions that ${cause.label} has just taken down, so its job can be lost or cut off. Poll until they answer again first.`,
      related: relatedSteps([cause], "takes them down"),
    };
  },

  fixes: (target) => [insertPoll(target, unawaitedRestart(target.step))],
};

function unawaitedRestart(step: Step): Step | undefined {
  if (!isStep(step, "state", "function") || waits(step)) return undefined;
  // salt-ssh needs only the host.
  const concerns = (other: Step): boolean => !isTrue(step.state, "ssh") || disruptionsBy(other).some(isReboot);
  const last = lastDisruption(step, (other) => shareMinions(step, other) && concerns(other));
  // Only the first step to run into the restart is at fault.
  const isCovered = last?.between.some(
    (other) => waits(other) || other.state.name === "test.sleep" || shareMinions(other, last.cause),
  );
  return isCovered ? undefined : last?.cause;
}
