import { isTrue } from "../../effects/arguments.ts";
import { isStep, neighboursOf, upgradesMinions } from "../../effects/orchestration.ts";
import type { Step } from "../../effects/step.ts";
import { pollForVersion } from "../../fixes/recipes/polls.ts";
import { upgradeExample, upgradeStep, versionPoll } from "../support/orchestration-examples.ts";
import type { StepRule } from "../support/step-rule.ts";

const READS_VERSION = /saltversion|test\.version|--version|pkg\.version|manage\.versions/;

export const upgradeNotVerified: StepRule = {
  id: "salt/upgrade-not-verified",
  severity: "warning",
  summary: "Minions are upgraded, and nothing afterwards checks their version.",
  explanation: `
    A detached upgrade has only been handed over when its step succeeds. If it then fails, the old minion goes on
    answering pings and the orchestration reports success. A start event proves no more than a ping does.

    A check compares \`saltversion\`, \`test.version\` or \`--version\` with the target. Where the upgrade spells out its
    version, the fix adds a bounded poll for it. \`belay upgrade --orchestration\` makes this check by itself.`,
  fixable: true,
  bad: upgradeExample(upgradeStep("web*")),
  good: upgradeExample(upgradeStep("web*") + versionPoll("web*")),

  scope: "orchestration",
  concerns: (step) => upgradesMinions(step),

  judge(step) {
    // Over salt-ssh the step itself sees how the install ends.
    if (!upgradesMinions(step) || isTrue(step.state, "ssh") || neighboursOf(step).after.some(checksVersion))
      return undefined;
    return {
      message: `${step.label} upgrades minions, and no later step checks their version, so a failed upgrade passes for a good one. Poll until they report the new version.`,
    };
  },

  fixes: (target) => [pollForVersion(target)],
};

function checksVersion(step: Step): boolean {
  const { state, document, workspace } = step;
  const { start, end } = state.declaration.idEntry.value;
  const text = document.rendering.text.slice(start, end);
  if (isStep(step, "state")) {
    const paths = new Set(upgradesMinions(step) ? [] : step.applied.map((applied) => applied.document.path));
    return /saltversion/.test(text) || [...paths].some((path) => READS_VERSION.test(workspace.file(path)?.text ?? ""));
  }
  // These only print it.
  const onlyReads =
    step.isLoneJob && /^(test\.version|grains\.(get|item)|pkg\.version|manage\.versions)$/.test(state.name);
  const onlyPrints =
    step.commands.length > 0 &&
    step.commands.every(({ words, program }) => words.includes("--version") || program.includes("."));
  return READS_VERSION.test(text) && !onlyReads && !(step.isLoneJob && state.name.startsWith("cmd.") && onlyPrints);
}
