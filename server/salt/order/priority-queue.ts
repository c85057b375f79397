import { compareText, getOrAdd } from "../compile/collections.ts";
import type { State } from "../compile/model.ts";
import { Heap } from "./heap.ts";
import { labelOf, type Numbers, orderingRequisites, type Watches } from "./numbers.ts";

const WEAK_TO_STRONG = [
  "onfail",
  "onfail_any",
  "onfail_all",
  "require",
  "require_any",
  "onchanges",
  "onchanges_any",
  "watch",
  "watch_any",
  "prereq",
];

/** A state, or the dry run of a state that another names in `prereq`. */
interface Node {
  readonly state: State;
  readonly isDry: boolean;
  /** With the kinds of the edges to each, in the order in which they were added. */
  readonly dependents: Map<Node, Set<string>>;
  readonly waitsFor: Set<Node>;
}

interface Queued {
  readonly node: Node;
  readonly pull: number;
  readonly number: number;
  readonly label: string;
}

/** Salt 3008: of the states whose targets have run, always the one that an early dependent needs, or else the earliest. */
export function priorityQueue(
  states: readonly State[],
  numbers: Numbers,
  watches: Watches,
): { states: State[]; pulledBy: Map<State, State> } {
  const queue = new Heap(compareQueued);
  const pulledBy = new Map<State, State>();
  const numbered = new Set<State>();
  const enqueue = (node: Node): void => {
    const number = numbers.of(node.state);
    numbered.add(node.state);
    let pull = number;
    let strongest = 0;
    for (const [{ state }, kinds] of node.dependents) {
      for (const kind of kinds) {
        const strength = WEAK_TO_STRONG.indexOf(kind);
        if (strength < strongest) continue;
        strongest = strength;
        const order = numbered.has(state) ? numbers.of(state) : numbers.base(state);
        if (order >= pull) continue;
        pull = order;
        if (!node.isDry) pulledBy.set(node.state, state);
      }
    }
    queue.push({ node, pull, number, label: labelOf(node.state) });
  };
  for (const node of graphOf(states, watches)) if (node.waitsFor.size === 0) enqueue(node);
  const ran = new Set<State>();
  for (let next = queue.pop(); next; next = queue.pop()) {
    const { node } = next;
    if (!node.isDry) ran.add(node.state);
    for (const dependent of node.dependents.keys()) {
      dependent.waitsFor.delete(node);
      if (dependent.waitsFor.size === 0) enqueue(dependent);
    }
  }
  // Salt refuses a run with a cycle. The states behind one come last, so that other rules still see them.
  return { states: [...ran, ...numbers.sorted(states.filter((state) => !ran.has(state)))], pulledBy };
}

function compareQueued(a: Queued, b: Queued): number {
  return (
    a.pull - b.pull || a.number - b.number || compareText(a.label, b.label) || compareText(tagOf(a.node), tagOf(b.node))
  );
}

function tagOf({ state, isDry }: Node): string {
  return [state.module, state.id, state.name, state.fun, ...(isDry ? ["__prereq_test__"] : [])].join("_|-");
}

function graphOf(states: readonly State[], watches: Watches): Node[] {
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
    for (const { kind, requisite } of orderingRequisites(state, watches)) {
      for (const target of requisite.targets.flatMap((matched) => real.get(matched) ?? [])) {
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
