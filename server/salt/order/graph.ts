import { getOrAdd } from "../../base/collections.ts";
import type { State } from "../compile/model.ts";
import type { Ordering } from "./numbers.ts";

/** A state, or the dry run of a state that another names in `prereq`. */
export interface Node {
  readonly state: State;
  readonly isDry: boolean;
  /** With the kinds of the edges to each, in the order in which they were added. */
  readonly dependents: Map<Node, Set<string>>;
  readonly waitsFor: Set<Node>;
}

/** The graph that Salt 3008 builds from the requisites of each state. */
export function graphOf(states: readonly State[], requisitesOf: (state: State) => readonly Ordering[]): Node[] {
  const nodeOf = (state: State, isDry: boolean): Node => ({ state, isDry, dependents: new Map(), waitsFor: new Set() });
  const real = new Map(states.map((state) => [state, nodeOf(state, false)]));
  const dry = new Map<State, Node>();
  const connect = (from: Node, to: Node, kind: string): void => {
    getOrAdd(from.dependents, to, () => new Set<string>()).add(kind);
    to.waitsFor.add(from);
  };
  const dryRunOf = (target: Node): Node => {
    const node = nodeOf(target.state, true);
    for (const source of target.waitsFor) {
      for (const kind of source.dependents.get(target) ?? []) if (kind !== "prereq") connect(source, node, kind);
    }
    return node;
  };
  for (const [state, node] of real) {
    for (const { kind, requisite } of requisitesOf(state)) {
      for (const matched of requisite.targets) {
        const target = real.get(matched);
        if (!target) continue;
        const source = kind === "prereq" ? getOrAdd(dry, target.state, () => dryRunOf(target)) : target;
        const ownDryRun = dry.get(state);
        if (ownDryRun && kind !== "prereq") connect(source, ownDryRun, kind);
        connect(source, node, kind);
        if (kind !== "prereq") continue;
        connect(node, target, "require");
        if (ownDryRun) connect(source, ownDryRun, kind);
      }
    }
  }
  return [...real.values(), ...dry.values()];
}

/** The groups of items that all lead to each other, or the single items that lead to themselves. */
export function cyclicGroups<T>(items: Iterable<T>, next: (item: T) => Iterable<T>): T[][] {
  const groups: T[][] = [];
  const numbers = new Map<T, number>();
  const open: T[] = [];
  const frames: { item: T; rest: Iterator<T>; low: number; height: number; loops: boolean }[] = [];
  const enter = (item: T): void => {
    frames.push({ item, rest: next(item)[Symbol.iterator](), low: numbers.size, height: open.length, loops: false });
    numbers.set(item, numbers.size);
    open.push(item);
  };
  for (const start of items) {
    if (!numbers.has(start)) enter(start);
    for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
      const step = frame.rest.next();
      if (!step.done) {
        const number = numbers.get(step.value);
        frame.loops ||= step.value === frame.item;
        if (number === undefined) enter(step.value);
        else frame.low = Math.min(frame.low, number);
        continue;
      }
      frames.pop();
      const parent = frames.at(-1);
      if (parent) parent.low = Math.min(parent.low, frame.low);
      if (frame.low !== numbers.get(frame.item)) continue;
      const group = open.splice(frame.height);
      for (const member of group) numbers.set(member, Number.POSITIVE_INFINITY);
      if (group.length > 1 || frame.loops) groups.push(group);
    }
  }
  return groups;
}
