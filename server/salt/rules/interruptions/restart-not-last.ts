import { deferToEnd } from "../../fixes/recipes/defer.ts";
import { CONFIG, LATER_STATE, SAFE_RESTART } from "../support/examples.ts";
import { racingEffect, verbOf } from "../support/racing.ts";
import { labelsOf, relatedScript, relatedSteps, type StepRule } from "../support/step-rule.ts";

export const restartNotLast: StepRule = {
  id: "salt/restart-not-last",
  severity: "warning",
  summary: "A detached restart or upgrade of the minion can fire while other states are still to run.",
  explanation: `
    \`bg: True\`, \`at\` and \`systemd-run\` let the state return, but the restart still comes within seconds or minutes,
    and the run may be longer than that. Its return is then lost and its remaining states are skipped. The recipe in
    Salt's FAQ has this fault. It holds for a file's final state too, since a highstate puts other files after it.

    The rule is quiet if the command first waits for the job to end, and for a task that is set for a time of day or
    for the next boot.

    The fix adds \`order: last\` and, on Unix, has a background command wait for the job to end.

    No state can bring back a minion whose new settings are wrong. [\`belay restart --apply SLS\`](../../restart.md)
    restarts in waves, and has such a host put its old settings back.`,
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      restart-minion:
        cmd.run:
          - name: salt-call --local service.restart salt-minion
          - bg: True
          - onchanges:
            - file: minion-config
${LATER_STATE}`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART + LATER_STATE },

  scope: "minion",
  concerns: (step) => racingEffect(step) !== undefined,

  judge(step) {
    const effect = racingEffect(step);
    if (!effect || step.isOrderedLast) return undefined;
    const { later } = step;
    const victims = later.length > 0 ? labelsOf(later, step) : "whatever a highstate puts after it";
    return {
      message: `${step.label} ${verbOf(effect)} the minion without waiting for ${victims}, so the run can be cut off and its return lost. Add "order: last", and have it wait for the job to end.`,
      outage: effect,
      related: [...relatedScript(effect), ...relatedSteps(later, "may not get to run")],
    };
  },

  fixes: (target) => deferToEnd(target, racingEffect(target.step)),
};
