import type { Step } from "../../effects/step.ts";
import { deferToEnd } from "../../fixes/recipes/defer.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { racingEffect, verbOf } from "../support/racing.ts";
import { labelsOf, relatedSteps, type StepRule } from "../support/step-rule.ts";

const DEPENDENT = `
      record-restart:
        file.touch:
          - name: /var/tmp/minion-configured
          - require:
            - cmd: restart-minion`;

export const orderLastOverridden: StepRule = {
  id: "salt/order-last-overridden",
  severity: "warning",
  summary: "A detached restart has `order: last`, but other states still run after it.",
  explanation: `
    \`order: last\` is only a sort key. A state that names the restart in a requisite pulls it forward. Several \`last\`
    states run in the order of their module and name, not of the file. And the calls that \`listen\` adds come after
    every state. Whatever runs after the restart can be cut off, and the job's return with it.

    The fix has the command wait for the job to end, which is safe wherever the state stands in the run.`,
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      restart-minion:
        cmd.run:
          - name: salt-call --local service.restart salt-minion
          - bg: True
          - order: last
          - onchanges:
            - file: minion-config
${DEPENDENT}`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART + DEPENDENT },

  scope: "minion",
  concerns: (step) => racingEffect(step) !== undefined,

  judge(step) {
    const effect = racingEffect(step);
    const later = effect && step.isOrderedLast ? step.later : [];
    if (!effect || later.length === 0) return undefined;
    const dependents = later.filter(({ state }) =>
      state.requisites.some(({ kind, targets }) => kind !== "listen" && targets.includes(step.state)),
    );
    return {
      message: `${step.label} ${verbOf(effect)} the minion before ${labelsOf([...dependents, ...later], step)} can run, because ${causeOf(dependents, later)}. Have it wait for the job to end.`,
      outage: effect,
      related: relatedSteps([...new Set([...dependents, ...later])], "runs after it"),
    };
  },

  fixes: (target) => deferToEnd(target, racingEffect(target.step)),
};

function causeOf(dependents: readonly Step[], later: readonly Step[]): string {
  if (dependents.length > 0) return 'a requisite outranks "order: last"';
  const isListener = ({ state }: Step): boolean => state.requisites.some(({ kind }) => kind === "listen");
  return later.every(isListener)
    ? 'listeners come after "order: last"'
    : 'states with "order: last" run in the order of their names';
}
