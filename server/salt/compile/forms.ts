import { hasUnknown } from "../../base/text/unknown.ts";
import { textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import { argumentsIn, entriesOf, listItemsOf, stringOf } from "./declarations.ts";
import { type Link, REQUISITE_KINDS } from "./links.ts";
import type { Argument, Declaration, State } from "./model.ts";
import { type Slot, slotOf } from "./slots.ts";

/** The part of a state that follows from its block's arguments. A block has one for each of its `names`. */
export interface Form extends Pick<State, "name" | "nameNode" | "nameDocument" | "arguments" | "namesIndex"> {
  /** Those of its item of `names`, which win over the block's. */
  readonly ownSlots: readonly Slot[];
}

interface NamesItem {
  readonly node: YamlNode;
  readonly argument: Argument;
  readonly index: number;
  readonly slots: readonly Slot[];
}

export function formsOf(home: Declaration, slots: readonly Slot[]): Form[] {
  const items = slots.some(({ name }) => name === "names") ? namesItemsOf(slots) : [];
  return items.length > 0 ? items.map((item) => formOf(home, slots, item)) : [formOf(home, slots, undefined)];
}

/** The requisites of a form, from the last slot of each kind. */
export function linksOfForm({ ownSlots }: Form, slots: readonly Slot[]): readonly Link[] {
  const all = ownSlots.length > 0 ? [...slots, ...ownSlots] : slots;
  const found: Link[] = [];
  for (const slot of all) {
    if (!REQUISITE_KINDS.has(slot.name) || all.find(({ name }) => name === slot.name) !== slot) continue;
    for (const link of all.findLast(({ name }) => name === slot.name)?.links ?? []) found.push(link);
  }
  return found;
}

function namesItemsOf(slots: readonly Slot[]): NamesItem[] {
  const items: NamesItem[] = [];
  const seen = new Set<string>();
  for (const { argument } of slots) {
    if (argument?.name !== "names") continue;
    for (const item of listItemsOf(argument.value)) {
      const [pair] = entriesOf(item);
      const node = pair?.key ?? item;
      const name = textOf(node);
      if (name === undefined || (seen.has(name) && !hasUnknown(name))) continue;
      seen.add(name);
      const own = argumentsIn(listItemsOf(pair?.value), argument.declaration).map(slotOf);
      items.push({ node, argument, index: items.length + 1, slots: own });
    }
  }
  return items;
}

function formOf(home: Declaration, slots: readonly Slot[], item: NamesItem | undefined): Form {
  const ownSlots = item?.slots ?? [];
  const args = new Map<string, Argument>();
  for (const { name, argument } of item ? [...slots, ...ownSlots] : slots) if (argument) args.set(name, argument);
  const name = args.get("name");
  const isOverridden = item && !ownSlots.some((slot) => slot.name === "name");
  const naming = isOverridden
    ? item
    : name && stringOf(name.value) !== undefined
      ? { node: name.value, argument: name }
      : undefined;
  return {
    name: textOf(naming?.node) ?? home.id,
    nameNode: naming?.node ?? home.idEntry.key,
    nameDocument: (naming?.argument.declaration ?? home).document,
    arguments: args,
    namesIndex: item?.index ?? 0,
    ownSlots,
  };
}
