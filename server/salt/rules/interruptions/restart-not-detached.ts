import { detachRestart } from "../../fixes/recipes/restart.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

export const restartNotDetached: StepRule = {
  id: "salt/restart-not-detached",
  severity: "error",
  summary: "A command restarts the minion in the foreground.",
  explanation: `
    The command waits for the daemon to stop, and the daemon waits for the job that runs the command. After 90 seconds
    systemd kills the daemon. The job's return is lost, and under \`KillMode=process\` what is left of the job keeps the
    new daemon from starting. This happens even as the run's last state. \`systemd-run --scope\` and \`--wait\` are
    foreground too.

    The fix puts the restart in the background, where it first waits for the job to end. Other work in the same command
    stays in the foreground.

    No state can bring back a minion whose new settings are wrong. [\`belay restart --apply SLS\`](../../restart.md)
    restarts in waves, and has such a host put its old settings back.`,
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      restart-minion:
        cmd.run:
          - name: systemctl restart salt-minion
          - onchanges:
            - file: minion-config`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART },

  scope: "minion",
  concerns: (step) => step.effectsOn("salt-minion", "restart").length > 0,

  judge(step) {
    const restart = step
      .effectsOn("salt-minion", "restart")
      .find(({ attachment, command }) => attachment === "inline" && command);
    if (!restart) return undefined;
    return {
      message: `${step.label} restarts the minion in the foreground, so the job never returns and the minion can stay down. Run the restart in the background, after the job has ended.`,
      outage: restart,
      related: relatedScript(restart),
    };
  },

  fixes: (target) => detachRestart(target, "salt-minion"),
};
