import type { StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";
import { upgradesIn } from "../../effects/upgrades.ts";
import { AFTER_JOB } from "../../fixes/recipes/commands.ts";
import { detachRestart, replaceWithRestart } from "../../fixes/recipes/restart.ts";
import { upgradeThroughFormula } from "../../fixes/recipes/upgrade.ts";
import { LATER_STATE } from "../support/examples.ts";
import { relatedScript, relatedSteps, type StepRule } from "../support/step-rule.ts";

const MASTER_CONFIG = `
      master-config:
        file.managed:
          - name: /etc/salt/master.d/threads.conf
          - contents: 'worker_threads: 8'
`;

export const masterRestartInRun: StepRule = {
  id: "salt/master-restart-in-run",
  severity: "warning",
  summary: "A run restarts or upgrades the master that it depends on.",
  explanation: `
    While the master is down, the run can fetch no \`salt://\` file, and the client that started it loses its connection
    and never shows the result. It is an error in an orchestration, whose steps all go through that master: restart or
    upgrade the master in a run of its own, before the orchestration.

    The fix moves a restart to a command that waits for the job to end, and hands an upgrade to
    [Belay's formula](../../upgrade-formula.md).`,
  fixable: true,
  bad: {
    "master.sls": `${MASTER_CONFIG}
      salt-master:
        service.running:
          - watch:
            - file: master-config
${LATER_STATE}`,
  },
  good: {
    "master.sls": `${MASTER_CONFIG}
      restart-master:
        cmd.run:
          - name: ${AFTER_JOB}; sleep 5; salt-call --local service.restart salt-master
          - bg: True
          - order: last
          - onchanges:
            - file: master-config
${LATER_STATE}`,
  },

  scope: "daemon",
  concerns: (step) => step.isLoneJob || step.effectsOn("salt-master", "upgrade", "restart", "stop").length > 0,

  judge(step) {
    const applied = step.applied.filter(masterEffect);
    const effect = masterEffect(step) ?? applied.map(masterEffect)[0];
    if (!effect) return undefined;
    const verb = { upgrade: "upgrades", restart: "restarts" }[effect.action as string] ?? "stops";
    const related = [...relatedScript(effect), ...relatedSteps(applied, `${verb} it`)];
    if (step.document.role === "orchestration") {
      const message = `${step.label} ${verb} the master that this orchestration runs through, so the step gets no answer and the rest fails or hangs. Do it in a run of its own, beforehand.`;
      return { message, severity: "error", related };
    }
    return {
      message: `${step.label} ${verb} the master in the middle of the run, so later "salt://" files can fail and the result may never be shown. Do it in the background, after the job has ended.`,
      related,
    };
  },

  fixes(target) {
    if (target.step.document.role === "orchestration") return [];
    const effect = masterEffect(target.step);
    if (effect?.action === "stop") return replaceWithRestart(target, "salt-master", effect);
    if (effect?.action === "restart") return detachRestart(target, "salt-master");
    return [upgradeThroughFormula(target)];
  },
};

function masterEffect(step: Step): StateEffect | undefined {
  const own = step.effectsOn("salt-master");
  const cycles = own.some(({ action }) => action === "start");
  const restarts = own.filter(({ action }) => action === "restart" || (cycles && action === "stop"));
  return [...upgradesIn(step, "salt-master"), ...restarts].find(({ attachment }) => attachment === "inline");
}
