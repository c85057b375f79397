import { getOrAdd } from "../compile/collections.ts";
import { globMatcher } from "../compile/glob.ts";
import type { Requisite, State } from "../compile/model.ts";
import { orderingRequisites, type Watches } from "./numbers.ts";
import { isSkipped, type Need } from "./skipped.ts";

/** What a requisite matches in 3006, where `sls` takes nothing from includes. */
export function targetsIn3006({ module, target, targets }: Requisite): readonly State[] {
  if (module !== "sls") return targets;
  const matches = globMatcher(target);
  return targets.filter(({ sls }) => matches(sls));
}

/** How often Salt tries one state before it calls its requisites recursive. */
const MAX_TRIES = 20;

/** A visit that yields the visits it waits for, so that a long chain needs no deep stack. */
type Visit = Generator<Visit, void, void>;

/** Salt 3006: each state in sorted order, after a visit to all that it waits for. */
export function depthFirst(
  sorted: readonly State[],
  watches: Watches,
): { states: State[]; pulledBy: Map<State, State> } {
  const walk = new Walk(sorted, watches);
  for (const state of sorted) {
    if (walk.ran.has(state)) continue;
    walk.active.clear();
    const stack = [walk.visit(state)];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const step = top.next();
      if (step.done) stack.pop();
      else stack.push(step.value);
    }
  }
  return { states: [...walk.ran], pulledBy: walk.pulledBy };
}

class Walk {
  readonly ran = new Set<State>();
  readonly active = new Set<State>();
  readonly pulledBy = new Map<State, State>();
  /** Those whose next visit is a dry run, and those that have had one. */
  private readonly dry = new Set<State>();
  private readonly tested = new Set<State>();
  private readonly skipped = new Set<State>();
  private readonly awaited = new Set<State>();
  private readonly needs = new Map<State, Need[]>();
  private readonly places: Map<State, number>;
  private readonly waiting = new Set<State>();

  constructor(
    sorted: readonly State[],
    private readonly watches: Watches,
  ) {
    this.places = new Map(sorted.map((state, index) => [state, index]));
  }

  *visit(state: State, tries = 1, puller?: State): Visit {
    if (state.prerequiredBy.length === 0) this.active.add(state);
    const isDry = this.dry.has(state);
    const needs = this.needsOf(state).filter(({ kind }) => !(isDry && kind === "prerequired"));
    const isMet = ({ kind, targets }: Need): boolean =>
      targets.length > 0 && targets.every((target) => (kind === "prereq" ? this.tested : this.ran).has(target));
    if (needs.every(isMet))
      return isSkipped(needs, this.skipped) ? this.skip(state, needs, puller) : this.call(state, puller);
    for (const { kind, targets } of needs) {
      const marked = kind === "prereq" ? this.dry : kind === "prerequired" ? this.awaited : undefined;
      if (marked) for (const target of targets) marked.add(target);
    }
    // A state with a missing target fails at once, and pulls nothing.
    if (needs.some(({ targets }) => targets.length === 0)) return this.call(state, puller);
    const wasWaiting = this.waiting.has(state);
    this.waiting.add(state);
    for (const target of needs.flatMap(({ targets }) => targets)) {
      if (this.ran.has(target)) continue;
      // Salt itself recurses without end where targets of `prereq` form a cycle.
      if (this.active.has(target) || (wasWaiting && this.waiting.has(target))) {
        if (!this.awaited.has(target) || !this.active.has(target)) this.ran.add(state);
        else if (!this.tested.has(state)) {
          this.dry.delete(state);
          this.tested.add(target);
        }
        if (!wasWaiting) this.waiting.delete(state);
        return;
      }
      yield this.visit(target, 1, state);
    }
    if (!wasWaiting) this.waiting.delete(state);
    if (this.dry.has(state)) this.call(state, puller);
    else if (tries >= MAX_TRIES) this.ran.add(state);
    else yield this.visit(state, tries + 1, puller);
  }

  private skip(state: State, needs: readonly Need[], puller: State | undefined): void {
    if (needs.some(({ kind, targets }) => kind === "prereq" && targets.some((target) => this.skipped.has(target))))
      this.tested.add(state);
    this.skipped.add(state);
    this.dry.delete(state);
    this.call(state, puller);
  }

  private call(state: State, puller: State | undefined): void {
    if (this.dry.delete(state)) {
      this.tested.add(state);
      return;
    }
    // A state that Salt calls twice is reported at the later place.
    this.ran.delete(state);
    this.ran.add(state);
    if (puller) this.pulledBy.set(state, puller);
  }

  private needsOf(state: State): Need[] {
    return getOrAdd(this.needs, state, () => {
      const byPlace = (a: State, b: State): number => (this.places.get(a) ?? 0) - (this.places.get(b) ?? 0);
      const needs = orderingRequisites(state, this.watches)
        .filter(({ kind }) => kind !== "onfail_all")
        .map(({ kind, requisite }) => ({ kind, targets: targetsIn3006(requisite).toSorted(byPlace) }));
      if (state.prerequiredBy.length > 0) needs.push({ kind: "prerequired", targets: [...state.prerequiredBy] });
      return needs;
    });
  }
}
