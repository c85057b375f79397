import { textArgument } from "../../effects/arguments.ts";
import { addSystemAccount } from "../../fixes/recipes/windows.ts";
import { WINDOWS_CONFIG, WINDOWS_REPORTS } from "../support/examples.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

const example = (account: string): Record<string, string> => ({
  "windows.sls": `${WINDOWS_CONFIG}
      restart-task:
        cmd.run:
          - name: schtasks /create${account} /f /tn restart-minion /sc once /st 23:30 /tr "cmd /c net stop salt-minion & net start salt-minion"
          - onchanges:
            - file: minion-config`,
});

export const taskWithoutAccount: StepRule = {
  id: "salt/task-without-account",
  severity: "error",
  summary: "`schtasks /create` names no account for a task that starts, restarts or upgrades the minion.",
  explanation: `
    The minion runs as LocalSystem, and \`schtasks\` can't map that account by itself, so the task is not created. The
    restart or upgrade never happens, and a minion that was stopped in the hope of it stays stopped.

    The fix adds \`/ru SYSTEM\`.`,
  basis: WINDOWS_REPORTS,
  fixable: true,
  bad: example(""),
  good: example(" /ru SYSTEM"),

  scope: "any",
  concerns: (step) => step.effectsOn("salt-minion").some(({ lacksAccount }) => lacksAccount),

  judge(step) {
    const task = step.effectsOn("salt-minion").find(({ lacksAccount }) => lacksAccount);
    if (!task || !/system$/i.test(textArgument(step.state, "runas") ?? "SYSTEM")) return undefined;
    return {
      message: `${step.label} creates the minion's task with no account, which fails under LocalSystem, so the task never runs. Add "/ru SYSTEM".`,
      related: relatedScript(task),
    };
  },

  fixes: (target) => [addSystemAccount(target)],
};
