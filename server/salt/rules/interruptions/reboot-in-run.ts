import { isReboot, type StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { AFTER_JOB } from "../../fixes/recipes/commands.ts";
import { deferReboot } from "../../fixes/recipes/reboot.ts";
import { labelsOf, relatedScript, relatedSteps, type StepRule } from "../support/step-rule.ts";

export const rebootInRun: StepRule = {
  id: "salt/reboot-in-run",
  severity: "error",
  summary: "The host reboots before the job has returned.",
  explanation: `
    A reboot with no delay races the job's return, and Salt resumes nothing afterwards: later states are skipped, and an
    orchestration sees a failed step. A delayed reboot has the same fault while other states are still to come.

    A \`sleep\` in a background command counts as a delay. In \`salt.function\`, only \`arg\` and \`kwarg\` reach
    \`system.reboot\`: the step's own \`timeout\` is no delay. The rule is quiet for a reboot that waits for the job to
    end or is set for a time of day.

    The fix gives \`system.reboot\` a minute's delay, as the last state. It has any other reboot, or one that states would
    still follow, wait for the job to end. To go on after a reboot, use the snippet \`salt-orch-reboot\`.

    [\`belay reboot\`](../../restart.md#reboots) needs no state: it reboots in waves, and proves that each host came back.`,
  fixable: true,
  bad: {
    "kernel.sls": `
      reboot-host:
        cmd.run:
          - name: systemctl reboot
          - onlyif: test -e /run/reboot-required`,
  },
  good: {
    "kernel.sls": `
      reboot-host:
        cmd.run:
          - name: ${AFTER_JOB}; systemctl reboot
          - onlyif: test -e /run/reboot-required
          - bg: True
          - order: last`,
  },

  scope: "daemon",
  concerns: (step) => step.effects.some(isReboot),

  judge(step) {
    const reboot = earlyReboot(step);
    if (!reboot) return undefined;
    const { later } = step;
    const harm =
      later.length > 0
        ? `while ${labelsOf(later, step)} must still run, and nothing resumes the run`
        : "before the job has ended, so its return can be lost";
    return {
      message: `${step.label} reboots the host ${harm}. ${adviceFor(step, reboot)}`,
      outage: reboot,
      related: [...relatedScript(reboot), ...relatedSteps(later, "may not get to run")],
    };
  },

  fixes: (target) => deferReboot(target, earlyReboot(target.step)),
};

function adviceFor(step: Step, { command }: StateEffect): string {
  if (step.isLoneJob) return 'Give it a delay, in "arg" or "kwarg".';
  const isLast = step.later.length === 0;
  if (!command && isLast && !step.isOnWindows)
    return step.isOrderedLast ? 'Delay it with "at_time: 1".' : 'Order it last, and delay it with "at_time: 1".';
  return step.isOrderedLast
    ? "Have it wait for the job to end."
    : "Order it last, and have it wait for the job to end.";
}

function earlyReboot(step: Step): StateEffect | undefined {
  return step.effects.find((effect) => {
    if (!isReboot(effect) || effect.waitsForJob || effect.atClockTime) return false;
    const isImmediate = effect.attachment === "inline" || effect.delay === 0;
    return isImmediate || step.later.length > 0;
  });
}
