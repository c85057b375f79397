import { itemsOf, plainData, textOf, type YamlNode } from "../../syntax/yaml/node.ts";
import type { Requisite, State } from "../compile/model.ts";

export function argumentOf(state: State, name: string): YamlNode | undefined {
  return state.arguments.get(name)?.value;
}

export function textArgument(state: State, name: string): string | undefined {
  return textOf(argumentOf(state, name));
}

/** The texts of an argument that holds one or a list of them. */
export function textsArgument(state: State, name: string): string[] {
  return itemsOf(argumentOf(state, name))
    .map(textOf)
    .filter((text) => text !== undefined);
}

export function isTrue(state: State, name: string): boolean {
  const node = argumentOf(state, name);
  return node?.kind === "scalar" && (node.value === true || node.value === 1 || /^true$/i.test(node.text));
}

export function isFalse(state: State, name: string): boolean {
  const node = argumentOf(state, name);
  return node?.kind === "scalar" && node.value === false;
}

/** As `plainData`, but a number keeps its spelling, since it may be a version. */
export function writtenData(node: YamlNode): unknown {
  if (node.kind === "scalar") return node.isFloat ? node.text : node.value;
  if (node.kind === "list") return node.items.map(writtenData);
  return Object.fromEntries(node.entries.map(({ key, value }) => [String(plainData(key)), writtenData(value)]));
}

export function keywordsOf(state: State): Record<string, unknown> {
  return Object.fromEntries([...state.arguments].map(([name, { value }]) => [name, writtenData(value)]));
}

/** The requisites that call a state's `mod_watch` when their target changes. */
export function watchesOf(state: State): Requisite[] {
  return state.requisites.filter(({ kind }) => kind === "watch" || kind === "watch_any" || kind === "listen");
}

/** The arguments that say when a state runs, and not what it does. */
export const CONTROL =
  /^(order|onlyif|unless|creates|failhard|parallel|retry|check_cmd|fire_event|(require|watch|onchanges|onfail|listen|prereq|use)(_in|_any|_all)?)$/;

/** The arguments that keep a state from acting at all. */
export const GUARDS = /^(onlyif|unless|creates|onchanges(_any)?|onfail(_any|_all)?)$/;

/** The requisites that decide whether a state acts, and not only when. */
export function triggersOf(state: State): Requisite[] {
  return state.requisites.filter(({ kind }) => /^(watch|listen|onchanges|onfail|prereq)/.test(kind));
}

/** Something decides on each run whether the state acts. */
export function isGuarded(state: State): boolean {
  return triggersOf(state).length > 0 || ["unless", "onlyif", "creates"].some((name) => state.arguments.has(name));
}
