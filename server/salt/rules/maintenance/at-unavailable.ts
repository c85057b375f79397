import { packagesOf } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import { replaceAt } from "../../fixes/recipes/at.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { relatedScript, type StepRule, someBeside } from "../support/step-rule.ts";

export const atUnavailable: StepRule = {
  id: "salt/at-unavailable",
  severity: "warning",
  summary: "The minion's restart is handed to `at`, which may not be there to run it.",
  explanation: `
    Windows has dropped \`at\`, so the restart never happens there, and a minion that is stopped afterwards stays stopped.
    On Linux it is a note, given when nothing in the run installs \`at\` or starts \`atd\`: most images have neither, and
    with \`atd\` stopped the job is queued without a word and never runs.

    Where the job only restarts the minion, the fix uses a restart that waits for the job to end. On Windows, Salt then
    makes a task of its own.`,
  basis: "The Windows half rests on reports from the field.",
  fixable: true,
  bad: {
    "minion.sls": `${CONFIG}
      restart-minion:
        cmd.run:
          - name: echo 'systemctl restart salt-minion' | at now + 1 minute
          - order: last
          - onchanges:
            - file: minion-config`,
  },
  good: { "minion.sls": CONFIG + SAFE_RESTART },

  scope: "any",
  concerns: (step) => step.effectsOn("salt-minion").some(({ scheduler }) => scheduler === "at"),

  judge(step, everywhere) {
    const handed = step.effectsOn("salt-minion").find(({ scheduler }) => scheduler === "at");
    if (!handed) return undefined;
    const related = relatedScript(handed);
    if (handed.platform === "windows" || step.isOnWindows) {
      return {
        message: `${step.label} hands the minion to "at", which Windows no longer has, so nothing happens. Use schtasks with "/ru SYSTEM".`,
        related,
      };
    }
    if (someBeside(step, everywhere, providesAt)) return undefined;
    return {
      message: `${step.label} hands the minion to "at", but nothing in the run installs it or starts atd, so it may never happen. Use a command that waits for the job to end, or require atd.`,
      severity: "info",
      related,
    };
  },

  fixes: replaceAt,
};

function providesAt({ state, commands }: Step): boolean {
  if (state.module === "service") return /^atd(\.service)?$/.test(state.name) && state.fun !== "dead";
  if (state.module === "pkg")
    return ["installed", "latest"].includes(state.fun) && packagesOf(state).some(({ name }) => name === "at");
  return commands.some(({ words }) => words.includes("atd") || (words.includes("install") && words.includes("at")));
}
