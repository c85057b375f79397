import { getOrAdd } from "../../base/collections.ts";
import type { Requisite, RunOrder, State } from "../compile/model.ts";
import { globMatcher } from "../render/glob.ts";
import { orderingRequisites, type Watches } from "./numbers.ts";
import type { Need } from "./skipped.ts";
import { type Outcome, type Verdict, verdictOn } from "./verdict.ts";

/** What a requisite matches in 3006, where `sls` takes nothing from includes. */
export function targetsIn3006({ module, target, targets }: Requisite): readonly State[] {
  if (module !== "sls") return targets;
  const matches = globMatcher(target);
  return targets.filter(({ sls }) => matches(sls));
}

/** How often Salt tries one state before it calls its requisites recursive. */
const MAX_TRIES = 20;

/** Visits to one state that are open at once. Past this Salt is going round in a circle, until Python stops it. */
const MAX_OPEN_VISITS = 60;

/** A visit that yields the visits it waits for, so that a long chain needs no deep stack. */
type Visit = Generator<Visit, void, void>;

/** Salt 3006: each state in sorted order, after a visit to all that it waits for. */
export function depthFirst(sorted: readonly State[], watches: Watches): Omit<RunOrder, "listeners"> {
  const walk = new Walk(sorted, watches);
  for (const state of sorted) {
    if (walk.outcomes.has(state)) continue;
    walk.active.clear();
    const stack = [walk.visit(state)];
    for (let top = stack.at(-1); top && !walk.endlessAt; top = stack.at(-1)) {
      const step = top.next();
      if (step.done) stack.pop();
      else stack.push(step.value);
    }
  }
  // Those that Salt never comes to are last, so that rules still see them.
  const states = [...walk.outcomes.keys(), ...sorted.filter((state) => !walk.outcomes.has(state))];
  return { states, pulledBy: walk.pulledBy, endlessAt: walk.endlessAt };
}

class Walk {
  /** In the order of the report. */
  readonly outcomes = new Map<State, Outcome>();
  readonly active = new Set<State>();
  readonly pulledBy = new Map<State, State>();
  endlessAt: State | undefined;
  /** Those whose next call is a dry run, and what the dry runs so far gave. */
  private readonly dry = new Set<State>();
  private readonly trials = new Map<State, Outcome>();
  private readonly awaited = new Set<State>();
  private readonly needs = new Map<State, Need[]>();
  private readonly openVisits = new Map<State, number>();
  private readonly places: Map<State, number>;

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
    const verdict = verdictOn(needs, (kind, target) => (kind === "prereq" ? this.trials : this.outcomes).get(target));
    if (verdict !== "wait") return this.settle(state, verdict, puller);
    for (const { kind, targets } of needs) {
      const marked = kind === "prereq" ? this.dry : kind === "prerequired" ? this.awaited : undefined;
      if (marked) for (const target of targets) marked.add(target);
    }
    // A state with a missing target fails at once, and pulls nothing.
    if (needs.some(({ targets }) => targets.length === 0)) {
      if (this.dry.has(state)) this.trials.set(state, "failed");
      else this.report(state, "failed", puller);
      return;
    }
    const open = this.openVisits.get(state) ?? 0;
    if (open > MAX_OPEN_VISITS) this.endlessAt = state;
    this.openVisits.set(state, open + 1);
    yield* this.pull(state, needs, tries, puller);
    this.openVisits.set(state, open);
  }

  private *pull(state: State, needs: readonly Need[], tries: number, puller: State | undefined): Visit {
    for (const target of needs.flatMap(({ targets }) => targets)) {
      if (this.outcomes.has(target)) continue;
      if (!this.active.has(target)) yield this.visit(target, 1, state);
      else if (!this.awaited.has(target)) return this.report(state, "failed", undefined);
      // The state is tried in place of the one that names it in `prereq`.
      else return this.trials.has(state) ? undefined : this.tryOut(state, target);
    }
    if (this.dry.has(state)) this.tryOut(state, state);
    else if (tries >= MAX_TRIES) this.report(state, "failed", undefined);
    else yield this.visit(state, tries + 1, puller);
  }

  private settle(state: State, verdict: Exclude<Verdict, "wait">, puller: State | undefined): void {
    if (verdict === "run" && this.dry.has(state)) {
      this.tryOut(state, state);
      return;
    }
    const failure = this.trials.get(state) ?? "failed";
    const outcome = ({ run: "changed", skip: "skipped", needless: "unchanged", fail: failure } as const)[verdict];
    if (verdict === "needless" || verdict === "fail") this.trials.set(state, outcome);
    this.report(state, outcome, puller);
  }

  private tryOut(state: State, standsFor: State): void {
    this.dry.delete(state);
    this.trials.set(standsFor, "pending");
  }

  private report(state: State, outcome: Outcome, puller: State | undefined): void {
    // A state that Salt calls twice is reported at the later place.
    this.outcomes.delete(state);
    this.outcomes.set(state, outcome);
    if (puller) this.pulledBy.set(state, puller);
  }

  private needsOf(state: State): Need[] {
    return getOrAdd(this.needs, state, () => {
      const byPlace = (a: State, b: State): number => (this.places.get(a) ?? 0) - (this.places.get(b) ?? 0);
      const needs = orderingRequisites(state, this.watches)
        .filter(({ kind }) => kind !== "onfail_all")
        .map(({ kind, requisite }) => ({ kind, targets: targetsIn3006(requisite).toSorted(byPlace) }));
      for (const others of state.prerequiredBy) needs.push({ kind: "prerequired", targets: others.toSorted(byPlace) });
      return needs;
    });
  }
}
