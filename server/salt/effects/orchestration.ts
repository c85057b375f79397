import { hasUnknown } from "../../base/text/unknown.ts";
import { globMatcher } from "../render/glob.ts";
import { isFalse, isTrue, textArgument, textsArgument } from "./arguments.ts";
import { interruptsMinion, isMinionUpgrade, isReboot, type StateEffect } from "./effects.ts";
import type { Step } from "./step.ts";

// What the steps of an orchestration do to minions, found by following them into the states that they apply.

export function isStep({ state }: Step, ...funs: string[]): boolean {
  return state.module === "salt" && funs.includes(state.fun);
}

/** What takes a step's minions away for a while, around the time of the step. */
export function disruptionsBy(step: Step): StateEffect[] {
  return step.effectsOnTargets.filter(
    (effect) => (interruptsMinion(effect) || isReboot(effect)) && !effect.atClockTime,
  );
}

export function upgradesMinions(step: Step): boolean {
  return disruptionsBy(step).some(isMinionUpgrade);
}

export function upgradesMaster(step: Step): boolean {
  const effects = step.isLoneJob ? step.effectsOnTargets : step.effects;
  return effects.some(({ lifeline, action }) => lifeline === "salt-master" && action === "upgrade");
}

/** The steps of the orchestration before and after one. Both of Salt's orders agree on all but odd ones. */
export function neighboursOf(step: Step): { before: Step[]; after: Step[] } {
  const steps = step.run.order("3008").states.map((state) => step.stepCache.step(state, step.run));
  const index = steps.indexOf(step);
  return { before: steps.slice(0, index), after: steps.slice(index + 1) };
}

/** Whether two steps surely have minions in common. Unknown targets do if they are typed alike. */
export function shareMinions(a: Step, b: Step): boolean {
  const [first, second] = [a, b].map(({ state }) => textsArgument(state, "tgt")) as [string[], string[]];
  if (first.length === 0 || second.length === 0) return false;
  if ([...first, ...second].some(hasUnknown))
    return typedTarget(a) === typedTarget(b) || [first, second].some((list) => list[0] === "*");
  const covers = (step: Step, patterns: string[], ids: string[]): boolean => {
    const isGlob = (textArgument(step.state, "tgt_type") ?? "glob") === "glob";
    const names = isGlob ? patterns : patterns.flatMap((list) => list.split(","));
    return names.some((name) => ids.some((id) => id === name || (isGlob && globMatcher(name)(id))));
  };
  return first.join() === second.join() || covers(a, first, second) || covers(b, second, first);
}

function typedTarget({ workspace, state }: Step): string | undefined {
  const argument = state.arguments.get("tgt");
  if (!argument) return undefined;
  const { path, rendering } = argument.declaration.document;
  const { start, end } = rendering.map.locate(argument.value);
  return workspace
    .file(path)
    ?.text.slice(start, end)
    .replace(/\|\s*(to)?(json|yaml)|[\s'"]/g, "");
}

/** The nearest earlier step that takes minions down, and the steps since. `concerns` narrows it to some minions. */
export function lastDisruption(
  step: Step,
  concerns: (other: Step) => boolean = () => true,
): { cause: Step; between: Step[] } | undefined {
  const { before } = neighboursOf(step);
  const index = before.findLastIndex((other) => concerns(other) && disruptionsBy(other).length > 0);
  const cause = before[index];
  return cause && { cause, between: before.slice(index + 1) };
}

/** The step holds the orchestration back in some way, well or badly. One of a module that Belay doesn't know may. */
export function waits(step: Step): boolean {
  const { state } = step;
  if (state.module === "loop" || isStep(step, "wait_for_event") || state.arguments.has("retry")) return true;
  if (isStep(step, "runner", "parallel_runners"))
    return !/^(saltutil|fileserver|cache|pillar|mine|git_pillar|jobs)\./.test(state.name);
  if (step.isLoneJob) return false;
  const sleeps =
    step.commands.some(({ program }) => /sleep$/.test(program)) ||
    /wait|sleep|until/.test(`${state.fun} ${state.name} ${[...state.arguments.keys()]}`);
  return sleeps || !["cmd", "file", "test", "grains", "event", "pkg", "service"].includes(state.module);
}

export function expectsMinions(step: Step): boolean {
  return isStep(step, "state") ? !isFalse(step.state, "expect_minions") : isTrue(step.state, "expect_minions");
}
