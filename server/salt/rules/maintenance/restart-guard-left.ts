import { reachable } from "../../../base/collections.ts";
import type { Action } from "../../../model/effect.ts";
import type { State } from "../../compile/model.ts";
import { isTrue } from "../../effects/arguments.ts";
import { isMinionUpgrade } from "../../effects/effects.ts";
import { POLICY_FILE } from "../../effects/host-files.ts";
import type { Step } from "../../effects/step.ts";
import { relatedSteps, type StepRule } from "../support/step-rule.ts";

const example = (cleanUp: string): Record<string, string> => ({
  "minion.sls": `
      block-service-starts:
        file.managed:
          - name: /usr/sbin/policy-rc.d
          - contents: exit 101
          - mode: '0755'

      # belay: ignore salt/upgrade-in-run -- the shim holds back the restart
      upgrade-minion:
        pkg.latest:
          - name: salt-minion

      allow-service-starts:
        file.absent:
          - name: /usr/sbin/policy-rc.d${cleanUp}`,
});

export const restartGuardLeft: StepRule = {
  id: "salt/restart-guard-left",
  severity: "warning",
  summary: "The minion's unit is masked, or `policy-rc.d` is written, and a failed upgrade leaves it that way.",
  explanation: `
    Both tricks keep a package from restarting the minion. If the state that undoes them is missing, or needs the upgrade
    to succeed, one failed upgrade leaves them behind: a masked minion never starts again, and \`policy-rc.d\` blocks the
    start of every service that a package installs. Salt withdrew this recipe from its FAQ.

    Let the undoing state run whatever happens, with no \`require\` or \`onchanges\` on the upgrade. Better, hand the
    upgrade to \`systemd-run\`, which needs neither trick.`,
  fixable: false,
  bad: example("\n          - onchanges:\n            - pkg: upgrade-minion"),
  good: example(""),

  scope: "any",
  concerns: (step) => does(step, "mask") || step.files.written.includes(POLICY_FILE),

  judge(step) {
    const masks = does(step, "mask");
    if (!masks && !step.files.written.includes(POLICY_FILE)) return undefined;
    const upgrades = step.all.filter(({ effects }) => effects.some(isMinionUpgrade));
    const isRetired = step.all.some((other) => does(other, "disable", "stop", "remove"));
    if (upgrades.length === 0 && (!masks || isRetired)) return undefined;
    const undoes = (other: Step): boolean =>
      masks ? does(other, "unmask") : other.files.removed.includes(POLICY_FILE);
    const undoers = [step, ...step.later].filter(undoes);
    if (undoers.some((undoer) => survivesFailure(undoer, upgrades))) return undefined;
    const what = masks ? "masks the minion, so that it can't start," : "blocks all service starts with policy-rc.d,";
    const when = undoers.length > 0 ? "only a successful upgrade undoes that" : "no state undoes that";
    return {
      message: `${step.label} ${what} and ${when}. Undo it whatever happens, or hand the upgrade to systemd-run instead.`,
      related: relatedSteps(undoers, "is skipped when the upgrade fails"),
    };
  },
};

function does(step: Step, ...actions: Action[]): boolean {
  return step.effectsOn("salt-minion", ...actions).length > 0;
}

function survivesFailure(undoer: Step, upgrades: readonly Step[]): boolean {
  if (upgrades.some(({ state }) => isTrue(state, "failhard") && state !== undoer.state)) return false;
  const needs = (state: State): State[] =>
    state.requisites
      .filter(({ kind }) => /^(require|watch|onchanges|listen)$/.test(kind))
      .flatMap(({ targets }) => [...targets]);
  const needed = reachable(needs(undoer.state), needs);
  return !upgrades.some(({ state }) => needed.has(state));
}
