import { append, shortestWay } from "../../base/collections.ts";
import type { Series } from "../catalog/series.ts";
import type { Requisite, State } from "../compile/model.ts";
import { targetsIn3006 } from "./depth-first.ts";
import { cyclicGroups, graphOf, type Node } from "./graph.ts";
import { type Ordering, orderingRequisites } from "./numbers.ts";

/** A state of a cycle, and the requisite that ties it to the next. */
export interface Tie {
  readonly state: State;
  readonly requisite: Requisite;
}

/** 3006 gets through some cycles that hold one of these. */
const LENIENT_IN_3006 = new Set(["prereq", "onfail_all"]);
const PAIRED_IN_3006 = new Set(["require", "watch", "prereq", "onchanges"]);

/** One shortest cycle for each knot of states that wait for each other, among the requisites that `count`. */
export function cyclesIn(
  states: readonly State[],
  series: Series,
  counts: (state: State, requisite: Requisite) => boolean,
): Tie[][] {
  const requisitesOf = (state: State): Ordering[] =>
    orderingRequisites(state, () => true).flatMap(({ kind, requisite }) => {
      if (!counts(state, requisite)) return [];
      if (series === "3008") return { kind, requisite };
      return LENIENT_IN_3006.has(kind) ? [] : { kind, requisite: { ...requisite, targets: targetsIn3006(requisite) } };
    });
  const tieOf = (from: State, to: State): Tie[] => {
    const naming = (state: State, target: State): Requisite | undefined =>
      requisitesOf(state).find(({ requisite }) => requisite.targets.includes(target))?.requisite;
    const requisite = naming(from, to) ?? naming(to, from);
    return requisite ? [{ state: from, requisite }] : [];
  };
  const nodes = graphOf(entangled(states), requisitesOf);
  const places = new Map(nodes.map((node, index) => [node, index]));
  const knots = cyclicGroups(nodes, (node) => node.waitsFor).map((group) => {
    const members = new Set(group);
    const start = group.reduce((a, b) => ((places.get(b) ?? 0) < (places.get(a) ?? 0) ? b : a));
    const next = (node: Node): Node[] => [...node.waitsFor].filter((other) => members.has(other));
    const way = shortestWay(next(start), next, (node) => node === start) ?? [];
    return way.flatMap((node, index) => tieOf((way[index - 1] ?? start).state, node.state));
  });
  return series === "3006" ? [...knots, ...prereqPairsIn(states, counts)] : knots;
}

/**
 * The states that lead back to themselves, if `prereq` leads both ways. No other is in a cycle in any series, and
 * most runs have none.
 */
export function entangled(states: readonly State[]): State[] {
  const backwards = new Map<State, State[]>();
  for (const state of states)
    for (const requisite of state.requisites)
      if (requisite.kind === "prereq") for (const target of requisite.targets) append(backwards, target, state);
  const next = (state: State): State[] => {
    const found = backwards.get(state) ?? [];
    for (const { kind, targets } of state.requisites)
      if (kind !== "listen") for (const target of targets) found.push(target);
    return found;
  };
  const members = new Set(cyclicGroups(states, next).flat());
  return states.filter((state) => members.has(state));
}

/**
 * Before a run, 3006 refuses two ids that name each other, though it remembers only the last list of each id.
 * Pairs without `prereq` are among the other cycles.
 */
function prereqPairsIn(states: readonly State[], counts: (state: State, requisite: Requisite) => boolean): Tie[][] {
  if (!states.some(({ arguments: args }) => args.has("prereq"))) return [];
  const lastLists = new Map<string, Tie[]>();
  const pairs: Tie[][] = [];
  const names = ({ requisite }: Tie, { id, module }: State): boolean =>
    requisite.target === id && requisite.module === module;
  for (const state of states.filter(({ namesIndex }) => namesIndex <= 1)) {
    for (const name of [...state.arguments.keys()].filter((each) => PAIRED_IN_3006.has(each))) {
      const list = state.requisites
        .filter((requisite) => requisite.kind === name && !requisite.reversed && counts(state, requisite))
        .map((requisite) => ({ state, requisite }));
      for (const tie of list) {
        const back = lastLists
          .get(tie.requisite.target)
          ?.find((other) => names(other, state) && names(tie, other.state));
        if (back && [name, back.requisite.kind].includes("prereq")) pairs.push([back, tie]);
      }
      lastLists.set(state.id, list);
    }
  }
  return pairs;
}
