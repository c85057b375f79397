import { entriesOf } from "./declarations.ts";
import { type Link, linksOf, REQUISITE_KINDS, REVERSED_KINDS } from "./links.ts";
import type { Argument } from "./model.ts";

/** An argument of a block. One that only other states' `_in` forms made has no `argument`. */
export interface Slot {
  readonly name: string;
  readonly argument: Argument | undefined;
  readonly links: readonly Link[];
}

const NO_LINKS: readonly Link[] = [];

export function slotOf(argument: Argument): Slot {
  return { name: argument.name, argument, links: REQUISITE_KINDS.has(argument.name) ? linksOf(argument) : NO_LINKS };
}

/** Salt looks at only the first key of an item in some places, and at only single-key items in others. */
export function leadsItem(argument: Argument): boolean {
  return entriesOf(argument.item)[0]?.key === argument.key;
}

export function standsAlone(argument: Argument): boolean {
  return entriesOf(argument.item).length === 1;
}

/** Whether its entries act on other states before the run: the `_in` forms, `prereq` and `use`. */
export function isFollowed({ name }: Slot): boolean {
  return name === "prereq" || name === "use" || name === "use_in" || REVERSED_KINDS.has(name);
}

export function linksToFollow({ name, argument, links }: Slot): readonly Link[] {
  if (!argument || !leadsItem(argument)) return NO_LINKS;
  return name === "prereq" ? links : linksOf(argument);
}
