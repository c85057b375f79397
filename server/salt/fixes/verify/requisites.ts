import { reachable } from "../../../base/collections.ts";
import type { Objection } from "../../../model/fix.ts";
import type { Requisite, State } from "../../compile/model.ts";
import type { Step } from "../../effects/step.ts";
import { allows, isMended } from "./declared.ts";
import { onlyRestarts, putOff } from "./deferrals.ts";
import type { Pairing } from "./pairing.ts";

/** What a requisite does besides waiting: it sets its state off on a change or on a failure, or prepares for a change. */
function triggerOf({ kind }: Requisite): string | undefined {
  return /^(watch|listen|onchanges)/.test(kind) ? "change" : /^(onfail|prereq)/.exec(kind)?.[0];
}

/** The waits and the triggers that a fix loses, or makes up. A state that it adds may take over from one that it changes. */
export function* changedRequisites(pairing: Pairing): Iterable<Objection> {
  const { declared } = pairing;
  const labelOf = ({ stepCache, run }: Step, state: State): string => stepCache.step(state, run).label;
  for (const step of pairing.before) {
    const { state } = step;
    const later = pairing.laterOf(state);
    for (const [index, requisite] of state.requisites.entries()) {
      if (isSame(pairing, requisite, later?.state.requisites[index])) continue;
      const permissions = [...declared.for(state.declaration), ...declared.for(requisite.argument.declaration)];
      if (allows(permissions, "drop requisites") || isMended(permissions)) continue;
      const lost = requisite.targets.find((target) => !isKept(pairing, step, requisite, target));
      if (!lost) continue;
      const what = triggerOf(requisite) ? "be set off by" : "wait for";
      yield pairing.objection(
        `After the fix, ${step.label} would no longer ${what} ${labelOf(step, lost)}.`,
        state,
        lost,
      );
    }
    for (const [index, requisite] of later?.state.requisites.entries() ?? []) {
      if (isSame(pairing, state.requisites[index], requisite)) continue;
      const { declaration } = requisite.argument;
      if (!later || declared.forLater(declaration).length > 0 || declared.origin(declaration).isNew) continue;
      const gained = requisite.targets.find((target) => isGained(pairing, state, target));
      if (gained)
        yield {
          reason: `After the fix, "${requisite.kind}" of ${step.label} would also match ${labelOf(later, gained)}.`,
        };
    }
  }
}

function isSame(pairing: Pairing, before: Requisite | undefined, after: Requisite | undefined): boolean {
  if (!before || before.kind !== after?.kind || before.targets.length !== after.targets.length) return false;
  return before.targets.every((target, index) => pairing.laterOf(target)?.state === after.targets[index]);
}

function isKept(pairing: Pairing, step: Step, requisite: Requisite, target: State): boolean {
  const heirsOf = (state: State): State[] => {
    const hasHeirs = allows(pairing.declared.for(state.declaration), "gain neighbour", "change wholly");
    const heirs = [pairing.laterOf(state) ?? [], hasHeirs ? pairing.added : []];
    return heirs.flat().map((heir) => heir.state);
  };
  const [waiters, targets] = [heirsOf(step.state), heirsOf(target)];
  const trigger = triggerOf(requisite);
  const isDirect = waiters.some(({ requisites }) =>
    requisites.some(
      (each) => (!trigger || triggerOf(each) === trigger) && targets.some((heir) => each.targets.includes(heir)),
    ),
  );
  if (isDirect) return true;
  // An upgrade that is put off ends with a restart of its own.
  if (trigger)
    return onlyRestarts(step) && putOff(pairing, step.stepCache.step(target, step.run))?.action === "upgrade";
  const next = ({ requisites }: State): State[] => requisites.flatMap((each) => each.targets);
  const awaited = reachable(waiters.flatMap(next), next);
  return targets.some((heir) => awaited.has(heir));
}

/** A pattern can come to match a state whose module or name the fix changes. */
function isGained(pairing: Pairing, state: State, target: State): boolean {
  const earlier = pairing.earlierOf(target)?.state;
  const permissions = earlier ? pairing.declared.for(earlier.declaration) : [];
  if (!earlier || permissions.length === 0 || isMended(permissions)) return false;
  return !state.requisites.some(({ targets }) => targets.includes(earlier));
}

/** A cycle that a changed state closes. Its finding may lie in any file that it passes through. */
export function* newCycles(pairing: Pairing): Iterable<Objection> {
  const next = ({ requisites }: State): State[] =>
    requisites.flatMap(({ kind, module, targets }) =>
      /^(listen|prereq)/.test(kind) || module === "sls" ? [] : targets,
    );
  const waitsForItself = (state: State): boolean => reachable(next(state), next).has(state);
  for (const step of pairing.after) {
    const { state } = step;
    const earlier = pairing.earlierOf(state)?.state;
    if (earlier && !pairing.declared.touches(earlier)) continue;
    if (waitsForItself(state) && !(earlier && waitsForItself(earlier)))
      yield { reason: `After the fix, ${step.label} would wait for itself.` };
  }
}
