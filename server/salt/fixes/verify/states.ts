import { isDeepStrictEqual } from "node:util";
import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Objection } from "../../../model/fix.ts";
import { plainData, type YamlNode } from "../../../syntax/yaml/node.ts";
import type { Declaration, State } from "../../compile/model.ts";
import { argumentOf, CONTROL } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import { lifelinesOf } from "../edit/intent.ts";
import { allows, isMended } from "./declared.ts";
import type { Pairing } from "./pairing.ts";

/** In a state that a fix edits, these are compared by what they resolve to, in requisites.ts. */
const REQUISITE = /^(require|watch|onchanges|onfail|listen|prereq)(_in|_any|_all)?$/;

/** The states that come, go, or change their function or an argument, where no fix said that they would. */
export function* changedStates(pairing: Pairing): Iterable<Objection> {
  for (const step of pairing.before) {
    const reason = whyNotChange(pairing, step, pairing.laterOf(step.state));
    if (reason) yield pairing.objection(reason, step.state);
  }
  const { declared, before } = pairing;
  const loaded = new Set(before[0]?.run.documents.map(({ path }) => path));
  const hasRoom = before.some(({ state }) =>
    allows(declared.for(state.declaration), "gain neighbour", "change wholly"),
  );
  for (const { state, document, label } of pairing.added) {
    if (!loaded.has(document.path) || allows(declared.forLater(state.declaration), "change wholly")) continue;
    if (!declared.origin(state.declaration).isNew)
      yield { reason: `The fix would also bring a state ${label} into the run.` };
    else if (!hasRoom)
      yield { reason: `The new state ${label} would also run where the one that it goes with is left out.` };
  }
}

function whyNotChange({ declared }: Pairing, step: Step, later: Step | undefined): string | undefined {
  const { state } = step;
  const changed = later ? changedArguments(state, later.state) : [];
  const keepsFunction = later?.state.module === state.module && later.state.fun === state.fun;
  if (keepsFunction && changed.length === 0) return undefined;
  const { label } = step;
  const subject = declared.subjectOf(state);
  if (subject && lifelinesOf(step) !== subject.lifelines && !mayBeAlike(step))
    return `A loop, a branch or a macro also makes ${label} do something else with the same text, and the fix would change that too.`;

  const extensions = extensionsOf(step);
  const lenders = changed.flatMap((name) => later?.state.arguments.get(name)?.declaration ?? []);
  const permissions = [
    ...[state.declaration, ...extensions].flatMap((declaration) => declared.for(declaration)),
    // A typo that is mended also counts where its state lends arguments, or has only now become an `extend`.
    ...[...lenders, ...(later ? extensionsOf(later) : [])]
      .map((each) => declared.forLater(each))
      .filter(isMended)
      .flat(),
  ];
  if (isMended(permissions)) return undefined;
  const mayChange = (name: string): boolean =>
    permissions.some((each) => each.may === "change argument" && each.name === name);
  const overriding = [...state.arguments.values()].find(({ name, declaration }) => {
    const isUntouched = extensions.includes(declaration) && declared.for(declaration).length === 0;
    return isUntouched && !CONTROL.test(name) && (!keepsFunction || mayChange(name));
  });
  if (overriding)
    return `An "extend" in ${overriding.declaration.document.sls} sets "${overriding.name}" of ${label}, which would no longer count.`;

  if (allows(permissions, "change wholly")) return undefined;
  if (!later) return mayChange("names") ? undefined : `The fix would take ${label} out of the run.`;
  if (!keepsFunction && !allows(permissions, "change function"))
    return `The fix would also change the function of ${label}.`;
  const stray = changed.find((name) => !mayChange(name) && !(REQUISITE.test(name) && permissions.length > 0));
  return stray && `The fix would also change "${stray}" of ${label}.`;
}

function extensionsOf({ run, state }: Step): Declaration[] {
  return run.documents.flatMap(({ extensions }) => extensions.filter(({ id }) => id === state.id || id === state.name));
}

function changedArguments(before: State, after: State): string[] {
  if (before.arguments === after.arguments) return [];
  const names = new Set([...before.arguments.keys(), ...after.arguments.keys()]);
  // Each item of `names` is a state of its own, which the other items don't concern.
  names.delete("names");
  return [...names].filter((name) => !isSameData(argumentOf(before, name), argumentOf(after, name)));
}

function isSameData(a: YamlNode | undefined, b: YamlNode | undefined): boolean {
  if (a?.kind === "scalar" && b?.kind === "scalar") return Object.is(a.value, b.value);
  return isDeepStrictEqual(a && plainData(a), b && plainData(b));
}

/** It may be the same thing under a name that pillar gives, one that nothing triggers in that run, or the other daemon in `names`. */
function mayBeAlike({ state, effects }: Step): boolean {
  if (state.namesIndex > 0 && effects.length > 0) return true;
  return hasUnknown(state.name) || (state.fun.startsWith("wa") && effects.length === 0);
}
