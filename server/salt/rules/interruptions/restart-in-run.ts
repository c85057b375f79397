import { inRange } from "../../../base/versions/range.ts";
import type { Related } from "../../../model/finding.ts";
import { watchesOf } from "../../effects/arguments.ts";
import { placeOfNode, type Step } from "../../effects/step.ts";
import { detachRestart } from "../../fixes/recipes/restart.ts";
import { CONFIG, LATER_STATE, SAFE_RESTART } from "../support/examples.ts";
import { labelsOf, relatedSteps, type StepRule } from "../support/step-rule.ts";

/** These releases give a running job five seconds to return before the minion stops. */
const DRAINS_JOBS = ">=3006.15 <3007 || >=3007.7";

export const restartInRun: StepRule = {
  id: "salt/restart-in-run",
  severity: "error",
  summary: "Salt's own service code restarts the minion in the middle of its run.",
  explanation: `
    A \`watch\` or \`watch_in\` on the minion's service, or \`module.run\` of \`service.restart\` or \`minion.restart\`,
    restarts the daemon under the job. The job's return is lost, and under \`KillMode=mixed\` (3006.26 and later) the
    remaining states never run.

    It is a note where nothing follows the restart in any run, as with \`listen\`: only releases before 3006.15 and
    3007.7 then lose the return, and it is quiet if \`saltVersion\` is later. It is also quiet as a job of its own, from
    a reactor or \`salt.function\`.

    The fix keeps the service state and moves its triggers, also those in other files, to a command that waits for the
    job to end and then restarts the minion. Whatever held the restart back, such as a failed \`require\`, still does.
    Where Jinja prints the service's function, the command restarts only if that is \`running\`.

    The command is written for the hosts that reach the state, or for those of them that \`platforms\` in \`belay.yaml\`
    lists. Without that setting, Windows is left out where the run has Unix paths, and macOS where no file of the tree
    names it. On macOS the command is \`launchctl kickstart -k\`, since Salt's own restart stops the minion together with
    the child that would start it. The commands for Windows and macOS have not been run there.

    No state can bring back a minion whose new settings are wrong. [\`belay restart --apply SLS\`](../../restart.md)
    restarts in waves, and has such a host put its old settings back.`,
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      salt-minion:
        service.running:
          - watch:
            - file: minion-config
${LATER_STATE}`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART + LATER_STATE },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "restart").length > 0,

  judge(step) {
    const restart = step.effectsOn("salt-minion", "restart").find(({ command }) => !command);
    if (!restart || step.isLoneJob) return undefined;
    const { later } = step;
    if (later.length > 0) {
      return {
        message: `${step.label} restarts the minion while ${labelsOf(later, step)} must still run, so the job's return is lost and later states can be skipped. Move its triggers to a restart that waits for the job to end.`,
        outage: restart,
        related: [...triggersIn(step), ...relatedSteps(later, "runs after the restart")],
      };
    }
    const version = step.settings.saltVersion ?? step.workspace.options.grains?.saltversion;
    if (typeof version === "string" && inRange(version, DRAINS_JOBS)) return undefined;
    return {
      message: `${step.label} restarts the minion as the run's last act, which loses the job's return before Salt 3006.15 and cuts off any state that comes to follow it. Move its triggers to a restart that waits for the job to end.`,
      severity: "info",
      outage: restart,
      related: triggersIn(step),
    };
  },

  fixes: (target) => detachRestart(target, "salt-minion"),
};

function triggersIn({ state }: Step): Related[] {
  const places = watchesOf(state).map(({ argument, entry }) => placeOfNode(argument.declaration.document, entry));
  const distinct = new Map(places.map((at) => [`${at.path}:${at.start}`, at]));
  return [...distinct.values()].slice(0, 5).map((at) => ({ at, message: "this triggers the restart" }));
}
