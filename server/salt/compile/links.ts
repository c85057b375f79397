import { textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import { entriesOf, listItemsOf } from "./declarations.ts";
import type { Argument, Requisite } from "./model.ts";

/** The requisites that order a run, in the order in which Salt takes them. */
export const ORDERING_KINDS: readonly string[] = [
  "require",
  "require_any",
  "watch",
  "watch_any",
  "prereq",
  "onfail",
  "onfail_any",
  "onfail_all",
  "onchanges",
  "onchanges_any",
];

export const REQUISITE_KINDS: ReadonlySet<string> = new Set([...ORDERING_KINDS, "listen"]);

/** The `_in` forms that become a requisite of their target before the run, and that requisite. */
export const REVERSED_KINDS: ReadonlyMap<string, string> = new Map(
  ["require", "watch", "onchanges", "onfail", "prereq"].map((kind) => [`${kind}_in`, kind]),
);

const LISTS_OF_STATES = new Set([...REQUISITE_KINDS, ...REVERSED_KINDS.keys(), "listen_in", "use", "use_in"]);

/** Whether an argument is a list of other states. */
export function namesStates(argument: string): boolean {
  return LISTS_OF_STATES.has(argument);
}

/** A requisite that is not yet matched to states. */
export type Link = Omit<Requisite, "targets">;

export function linksOf(argument: Argument): Link[] {
  const { name: kind, value } = argument;
  const links: Link[] = [];
  const add = (entry: YamlNode, key: string | undefined, named: YamlNode): void => {
    const target = textOf(named);
    if (key === undefined || target === undefined) return;
    const dot = key.indexOf(".");
    links.push({ kind, entry, argument, reversed: false, module: dot < 0 ? key : key.slice(0, dot), target });
  };
  if (REVERSED_KINDS.has(kind)) for (const entry of entriesOf(value)) add(value, textOf(entry.key), entry.value);
  for (const item of listItemsOf(value)) {
    const [pair] = entriesOf(item);
    add(item, pair ? textOf(pair.key) : "id", pair?.value ?? item);
  }
  return links;
}

/** Whether the entry is an id alone, with no module. */
export function isBare(link: Pick<Link, "entry">): boolean {
  return link.entry.kind === "scalar";
}
