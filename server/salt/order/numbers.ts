import { compareText } from "../../base/collections.ts";
import { ORDERING_KINDS } from "../compile/links.ts";
import type { Requisite, State } from "../compile/model.ts";

const FAR = 1_000_000;

/** Turns each state's `order` into the number that it sorts by. */
export class Numbers {
  /** Above every whole number that the run uses. */
  private readonly cap: number = 1;

  constructor(states: readonly State[]) {
    for (const { order } of states) {
      if (typeof order === "number" && Number.isInteger(order) && order >= this.cap) this.cap = order + 100;
    }
  }

  /** Before `names` and the wrapping of negative numbers. */
  base({ order }: State): number {
    if (typeof order === "number") return order;
    return order === "first" ? 0 : order === "last" ? this.cap + FAR : this.cap;
  }

  of(state: State): number {
    const number = this.base(state) + state.namesIndex / 10000;
    return number < 0 ? this.cap + FAR + number : number;
  }

  /** The order of a run without requisites. */
  sorted(states: readonly State[]): State[] {
    return states.toSorted((a, b) => this.of(a) - this.of(b) || compareText(labelOf(a), labelOf(b)));
  }
}

export function labelOf({ module, name, fun }: State): string {
  return module + name + fun;
}

/** Whether a state module has `mod_watch`. */
export type Watches = (module: string) => boolean;

/** A requisite, with the kind that it acts as. */
export interface Ordering {
  readonly kind: string;
  readonly requisite: Requisite;
}

/** The requisites that order a state, by kind as Salt takes them. With no `mod_watch`, `watch` acts as `require`. */
export function orderingRequisites(state: State, watches: Watches): Ordering[] {
  const found = state.requisites
    .filter(({ kind }) => kind !== "listen")
    .map((requisite) => {
      const isDemoted = requisite.kind.startsWith("watch") && !watches(state.module);
      const kind = isDemoted ? requisite.kind.replace("watch", "require") : requisite.kind;
      return { kind, requisite, rank: ORDERING_KINDS.indexOf(kind) + (isDemoted ? 0.5 : 0) };
    });
  return found.sort((a, b) => a.rank - b.rank);
}
