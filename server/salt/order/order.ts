// Puts the compiled states of a run in the order in which Salt runs them: depth first in 3006, by a priority queue in 3008.

import type { Series } from "../catalog/series.ts";
import { linksOf } from "../compile/links.ts";
import { Lookup } from "../compile/lookup.ts";
import type { Listener, RunOrder, State } from "../compile/model.ts";
import { depthFirst } from "./depth-first.ts";
import { Numbers, type Watches } from "./numbers.ts";
import { priorityQueue } from "./priority-queue.ts";

/** The order in which Salt runs a table of states, if nothing fails and every state that runs changes something. */
export function orderStates(table: readonly State[], series: Series, watches: Watches): RunOrder {
  const numbers = new Numbers(table);
  const sorted = numbers.sorted(table);
  const order = series === "3006" ? depthFirst(sorted, watches) : priorityQueue(table, numbers, watches);
  const { states, pulledBy } = order;
  return {
    ...order,
    listeners: listenersOf(series === "3006" ? sorted : states),
    pulledBy: realPulls(states, sorted, pulledBy),
  };
}

/** Keeps the pulls of states that really overtake one that sorts before them. */
function realPulls(
  states: readonly State[],
  sorted: readonly State[],
  pulls: ReadonlyMap<State, State>,
): Map<State, State> {
  const places = new Map(sorted.map((state, index) => [state, index]));
  const kept = new Map<State, State>();
  let earliestToCome = Number.POSITIVE_INFINITY;
  for (const state of states.toReversed()) {
    const place = places.get(state) ?? 0;
    const puller = pulls.get(state);
    if (puller && place > earliestToCome) kept.set(state, puller);
    earliestToCome = Math.min(earliestToCome, place);
  }
  return kept;
}

function listenersOf(states: readonly State[]): Listener[] {
  if (!states.some(({ arguments: args }) => args.has("listen") || args.has("listen_in"))) return [];
  const lookup = new Lookup(states);
  const called = new Set<State>();
  for (const state of states) {
    const listens = state.requisites.some(
      ({ kind, reversed, targets }) => kind === "listen" && !reversed && targets.length > 0,
    );
    const listenIn = state.arguments.get("listen_in");
    const named = [
      ...(listens ? [{ module: state.module, target: state.id }] : []),
      ...(listenIn ? linksOf(listenIn) : []),
    ];
    for (const { module, target } of named) for (const listener of lookup.exactly(module, target)) called.add(listener);
  }
  return [...called].map((state) => ({ state }));
}
