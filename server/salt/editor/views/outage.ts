import type { Effect } from "../../../model/effect.ts";
import { interruptsMinion, isReboot } from "../../effects/effects.ts";
import type { Step } from "../../effects/step.ts";

/** How a step takes the minion down. */
export interface Outage {
  /** `now`: inside the step. `soon`: on its own schedule, racing the rest. `after-job`: once the job is over. */
  readonly when: "now" | "soon" | "after-job";
  readonly sentence: string;
}

/** The worst first. */
const SENTENCES: readonly (readonly [Outage["when"], string])[] = [
  ["now", "The minion goes down here"],
  ["soon", "From here on, the minion can go down at any moment"],
  ["after-job", "The minion goes down later, apart from this job"],
];

/** `isListener` tells the call that `listen` adds at the end from the state's own turn. */
export function outageOf(step: Step, isListener: boolean): Outage | undefined {
  const { document, settings } = step;
  const isInMinion = document.role === "state" && !settings.runsOutsideAgent(document.path);
  if (!isInMinion || isListener !== step.isOnlyAListener) return undefined;
  const effects = step.effects.filter((effect) => interruptsMinion(effect) || isReboot(effect));
  for (const [when, sentence] of SENTENCES) {
    const effect = effects.find((each) => whenOf(each) === when);
    if (effect) return { when, sentence: `${sentence} (${effect.action})` };
  }
  return undefined;
}

function whenOf({ attachment, waitsForJob, atClockTime }: Effect): Outage["when"] {
  if (attachment === "inline") return "now";
  return waitsForJob || atClockTime ? "after-job" : "soon";
}
