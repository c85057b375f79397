import type { Effect } from "../../../model/effect.ts";
import type { Objection } from "../../../model/fix.ts";
import { triggersOf } from "../../effects/arguments.ts";
import { packagesOf } from "../../effects/packages.ts";
import type { Step } from "../../effects/step.ts";
import { isMended } from "./declared.ts";
import type { Pairing } from "./pairing.ts";

function isOnDaemon({ lifeline }: Effect): boolean {
  return lifeline === "salt-minion" || lifeline === "salt-master";
}

/** The run outlives these, so that the states after them count on their having happened. */
function isCountedOn(effect: Effect): boolean {
  const { lifeline, action, attachment } = effect;
  const installs = action === "upgrade" && isOnDaemon(effect);
  return attachment === "inline" && (installs || (lifeline === "salt-master" && action === "restart"));
}

/** The install, or the restart of the master, that a step did in the run, and that a fix leaves for later. */
export function putOff(pairing: Pairing, step: Step): Effect | undefined {
  const permissions = pairing.declared.for(step.state.declaration);
  if (permissions.length === 0 || isMended(permissions)) return undefined;
  const left = pairing.laterOf(step.state)?.effects.filter(isCountedOn) ?? [];
  return step.effects
    .filter(isCountedOn)
    .find(({ lifeline, action }) => !left.some((each) => each.lifeline === lifeline && each.action === action));
}

/** All that it does is to run or restart Salt's daemons. */
export function onlyRestarts({ state, effects }: Step): boolean {
  return state.module !== "pkg" && effects.length > 0 && effects.every(isOnDaemon);
}

/** The states that wait for something that a fix puts off, and so would now run before it. */
export function* deferredTooFar(pairing: Pairing): Iterable<Objection> {
  for (const step of pairing.before) {
    const effect = putOff(pairing, step);
    const waiter = effect && pairing.before.find((other) => pairing.laterOf(other.state) && needs(other, step));
    if (!waiter) continue;
    const what = effect.action === "restart" ? "restart of the master" : "install";
    const reason = `${waiter.label} waits for ${step.label}, and would run before the ${what} once that is put off.`;
    yield pairing.objection(reason, step.state);
  }
}

function needs(waiter: Step, { state }: Step): boolean {
  const { requisites, module, declaration } = waiter.state;
  if (declaration === state.declaration || !requisites.some(({ targets }) => targets.includes(state))) return false;
  if (onlyRestarts(waiter)) return false;
  if (state.module !== "pkg" || triggersOf(waiter.state).some(({ targets }) => targets.includes(state))) return true;
  // Any version of a package brings its folders and its service, and a list may well be awaited for its other packages.
  const hasOthers = packagesOf(state).some(({ name }) => !/salt/.test(name));
  const isSaltsOwn = waiter.effects.length > 0 && waiter.effects.every(isOnDaemon);
  return !hasOthers && !isSaltsOwn && !["file", "service", "test"].includes(module);
}
