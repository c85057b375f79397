import { interruptsMinion, type StateEffect } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";

/** A detached effect that takes the minion down on its own schedule, whether or not the run is over by then. */
export function racingEffect(step: Step): StateEffect | undefined {
  if (step.isLoneJob) return undefined;
  return step.effects.find(
    (effect) =>
      interruptsMinion(effect) && effect.attachment !== "inline" && !effect.waitsForJob && !effect.atClockTime,
  );
}

export function verbOf({ action }: StateEffect): string {
  return action === "upgrade" ? "upgrades" : "restarts";
}
