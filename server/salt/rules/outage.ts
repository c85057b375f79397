import { interruptsMinion, isReboot, type StateEffect } from "../effects/effects.ts";
import type { Step } from "../effects/step.ts";
import { upgradesIn } from "../effects/upgrades.ts";
import { STEP_RULES } from "./registry.ts";
import { isInScope } from "./support/step-rule.ts";

/** How a step takes the minion down, for the picture of a run. */
export interface Outage {
  /** `now`: inside the step. `soon`: on its own schedule, racing the rest. `after-job`: with no harm to the run. */
  readonly when: "now" | "soon" | "after-job";
  readonly sentence: string;
}

const SENTENCES: Readonly<Record<Outage["when"], string>> = {
  now: "The minion goes down here",
  soon: "From here on, the minion can go down at any moment",
  "after-job": "The minion goes down later, apart from this job",
};

/** `isListener` tells the call that `listen` adds at the end from the state's own turn. */
export function outageOf(step: Step, isListener: boolean): Outage | undefined {
  if (step.document.role !== "state" || !isInScope("minion", step) || isListener !== step.isOnlyAListener)
    return undefined;
  const rules = STEP_RULES.filter(({ scope }) => isInScope(scope, step));
  const harmful = rules.flatMap((rule) => rule.judge(step, [step])?.outage ?? []);
  const [worst] = [...harmful.filter(isInline), ...harmful];
  if (worst) return outage(isInline(worst) ? "now" : "soon", worst);
  const intended = step.effects.find((effect) => isIntended(step, effect));
  return intended && outage(isInline(intended) ? "now" : "after-job", intended);
}

/** No rule minds it, and yet it takes the minion down: a restart that was put off, or a stop that retires it. */
function isIntended(step: Step, effect: StateEffect): boolean {
  if (!interruptsMinion(effect)) return isReboot(effect);
  return effect.action !== "upgrade" || (!isInline(effect) && upgradesIn(step).includes(effect));
}

function isInline({ attachment }: StateEffect): boolean {
  return attachment === "inline";
}

function outage(when: Outage["when"], { action }: StateEffect): Outage {
  return { when, sentence: `${SENTENCES[when]} (${action})` };
}
