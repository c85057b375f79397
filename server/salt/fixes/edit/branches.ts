import type { Range } from "../../../base/text/span.ts";
import type { Argument, Declaration } from "../../compile/model.ts";
import type { Step } from "../../effects/step.ts";
import type { Patch } from "./patch.ts";
import { orRefuse, refuseUnless } from "./refusal.ts";
import { liesWithin } from "./source.ts";
import type { WrittenState } from "./target.ts";

// Jinja inside a state gives it other arguments in other renderings, and a fix is written from one of them.

/** Tells the places of a source apart, however many runs and renderings show them. */
export function sourceKeyOf({ document: { path, rendering } }: Declaration, { start }: Range): string {
  return `${path}:${rendering.map.locate({ start, end: start }).start}`;
}

/** One of each thing that stems from the same place. */
export function onePerPlace<T>(things: readonly T[], keyOf: (thing: T) => string): T[] {
  return [...new Map(things.toReversed().map((thing) => [keyOf(thing), thing])).values()].reverse();
}

export function placeOfArgument({ declaration, key }: Argument): string {
  return sourceKeyOf(declaration, key);
}

/** The arguments with such names that the steps have, in any branch. */
export function argumentsIn(steps: readonly Step[], isWanted: (name: string) => boolean): Argument[] {
  const lists = new Set(steps.map(({ state }) => state.arguments));
  const all = [...lists].flatMap((list) => [...list.values()].filter(({ name }) => isWanted(name)));
  return onePerPlace(all, placeOfArgument);
}

/** No branch adds, drops or swaps an argument with such a name. */
export function refuseIfArgumentsVary(steps: readonly Step[], isWanted: (name: string) => boolean): void {
  const all = argumentsIn(steps, isWanted);
  for (const step of steps) {
    const own = argumentsIn([step], isWanted).map(placeOfArgument);
    const lacking = all.find((argument) => !own.includes(placeOfArgument(argument)));
    refuseUnless(!lacking, `A branch or an "extend" changes "${lacking?.name}", which the fix rests on.`);
  }
}

/** The steps that take their command, or else their function, from the same text as the one to be fixed. */
export function sameCommand({ step, everywhere }: WrittenState): Step[] {
  return everywhere.filter((other) => other.at.start === step.at.start);
}

/** Where a branch picks only the function, an argument below it also serves the other branches' functions. */
export function liesWithItsFunction(patch: Patch, { declaration, item }: Argument): boolean {
  return liesWithin(
    patch.conditionsOf(declaration, item),
    patch.conditionsOf(declaration, orRefuse(declaration.funNode)),
  );
}
