import { append } from "../../../base/collections.ts";
import type { Objection } from "../../../model/fix.ts";
import type { State } from "../../compile/model.ts";
import { placeOfState, type Step } from "../../effects/step.ts";
import type { Declared } from "./declared.ts";

/** A state keeps its id through a fix. Among the states of one id, these tell which became which. */
const LIKENESSES: readonly ((state: State) => string)[] = [
  ({ sls, id, module, name }) => `${sls}\0${id}\0${module}\0${name}`,
  ({ sls, id, module }) => `${sls}\0${id}\0${module}`,
  ({ sls, id }) => `${sls}\0${id}`,
];

/** One run before and after a fix, with each state matched to what it became. */
export class Pairing {
  /** The states that only the later run has. */
  readonly added: readonly Step[];
  private readonly later = new Map<State, Step>();
  private readonly earlier = new Map<State, Step>();

  constructor(
    readonly before: readonly Step[],
    readonly after: readonly Step[],
    readonly declared: Declared,
  ) {
    let unpaired = after;
    for (const keyOf of LIKENESSES) {
      const byKey = new Map<string, Step[]>();
      for (const step of before) if (!this.later.has(step.state)) append(byKey, keyOf(step.state), step);
      unpaired = unpaired.filter((step) => {
        const twin = byKey.get(keyOf(step.state))?.shift();
        if (!twin) return true;
        this.later.set(twin.state, step);
        this.earlier.set(step.state, twin);
        return false;
      });
    }
    this.added = unpaired;
  }

  /** What a state became, unless it went. */
  laterOf(state: State): Step | undefined {
    return this.later.get(state);
  }

  /** What a state was, unless it is new. */
  earlierOf(state: State): Step | undefined {
    return this.earlier.get(state);
  }

  /** It is laid to the first of these earlier states that a fix says that it changes. */
  objection(reason: string, ...states: State[]): Objection {
    const touched = states.find((state) => this.declared.touches(state));
    return { reason, at: touched && placeOfState(touched) };
  }
}
