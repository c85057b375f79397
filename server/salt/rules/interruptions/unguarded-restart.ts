import { nodesAt } from "../../../syntax/jinja/syntax/walk.ts";
import { isGuarded } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import { templateOf } from "../../render/render.ts";
import { CONFIG, SAFE_RESTART } from "../support/examples.ts";
import { relatedScript, type StepRule } from "../support/step-rule.ts";

export const unguardedRestart: StepRule = {
  id: "salt/unguarded-restart",
  severity: "warning",
  summary: "The minion is restarted on every run.",
  explanation: `
    With no \`onchanges\`, \`watch\`, \`unless\`, \`onlyif\` or \`creates\`, and no condition in Jinja or in the command, each
    run drops the minion's connection and any other job that it has. If the state is applied by \`startup_states\` or by
    a reactor on the start event, the minion restarts for ever.

    Only you know what should trigger the restart, so there is no fix. For a file that is applied by hand to restart
    minions, add \`# belay: ignore salt/unguarded-restart\`.

    To restart minions by hand, [\`belay restart\`](../../restart.md) needs no state.`,
  fixable: false,
  bad: { "minion.sls": CONFIG + SAFE_RESTART.replace(/ +- onchanges:.*/s, "") },
  good: { "minion.sls": CONFIG + SAFE_RESTART },

  scope: "daemon",
  concerns: (step) => step.effectsOn("salt-minion", "restart", "stop").length > 0,

  judge(step, everywhere) {
    if (!["cmd", "module"].includes(step.state.module) || step.document.role === "orchestration") return undefined;
    const own = step.effectsOn("salt-minion");
    const stop = own.find(({ action }) => action === "stop");
    const restart =
      own.find(({ action }) => action === "restart") ??
      (own.some(({ action }) => action === "start") ? stop : undefined);
    if (!restart || restart.command?.conditional || restart.atClockTime) return undefined;
    if (everywhere.some(({ state }) => isGuarded(state)) || isInCondition(step)) return undefined;
    return {
      message: `${step.label} restarts the minion on every run, and for ever if the minion applies it when it starts. Add "onchanges", "onlyif" or "unless".`,
      related: relatedScript(restart),
    };
  },
};

function isInCondition({ workspace, document, at, state }: Step): boolean {
  const segment = document.rendering.map.segmentAt(state.declaration.idEntry.key.start);
  const { body } = templateOf(workspace, document.path);
  const isInIf = (offset: number): boolean => nodesAt(body, offset).some(({ kind }) => kind === "if");
  return segment?.guess !== undefined || isInIf(at.start) || (segment?.via !== undefined && isInIf(segment.via.start));
}
