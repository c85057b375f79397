import { append, compareText } from "../../base/collections.ts";
import type { State } from "../compile/model.ts";
import { graphOf, type Node } from "./graph.ts";
import { Heap } from "./heap.ts";
import { labelOf, type Numbers, orderingRequisites, type Watches } from "./numbers.ts";
import { isSkipped, type Need } from "./skipped.ts";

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
  for (const node of graphOf(states, (state) => orderingRequisites(state, watches)))
    if (node.waitsFor.size === 0) enqueue(node);
  const ran = new Set<State>();
  const skipped = new Set<State>();
  const needsOf = new Map<Node, Need[]>();
  for (let next = queue.pop(); next; next = queue.pop()) {
    const { node } = next;
    const needs = needsOf.get(node) ?? [];
    if (!ran.has(node.state) && isSkipped(needs, skipped)) skipped.add(node.state);
    if (!node.isDry || skipped.has(node.state)) ran.add(node.state);
    for (const [dependent, kinds] of node.dependents) {
      for (const kind of kinds) append(needsOf, dependent, { kind, targets: [node.state] });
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
