import { truthOf } from "../values/coerce.ts";
import type { Claim, Unknown } from "../values/unknown.ts";
import { Undefined, type Value } from "../values/value.ts";
import type { Decision } from "./coverage.ts";

class Fact {
  isTrue: boolean | undefined;
  isPresent: boolean | undefined;
  among: readonly Value[] | undefined;
  readonly excluded = new Set<Value>();

  allows(value: Value): boolean {
    return !this.excluded.has(value) && (this.isTrue === undefined || this.isTrue === truthOf(value));
  }
}

const NO_FACT = new Fact();

/** What one rendering has taken to be so about unknown values, and all that follows from it. */
export class Facts {
  private readonly facts = new Map<string, Fact>();

  /** Whether a claim holds, if what was learnt so far decides it. */
  verdict(claim: Claim): boolean | undefined {
    const { subject } = claim;
    const fact = this.facts.get(subject.id) ?? NO_FACT;
    if (this.isAbsent(subject, fact)) return holdsWhenAbsent(claim);
    if (claim.kind === "present") return fact.isPresent;
    if (claim.kind === "true" && fact.isTrue !== undefined) return fact.isTrue;
    const range = fact.among ?? subject.traits.range;
    if (range) return verdictAmong(claim, range, fact);
    if (claim.kind !== "among") return undefined;
    for (const value of claim.values) if (fact.allows(value)) return undefined;
    return false;
  }

  /** Takes note of a claim that is still open. */
  learn(claim: Claim, holds: boolean): void {
    const { subject } = claim;
    let fact = this.facts.get(subject.id);
    if (!fact) {
      fact = new Fact();
      this.facts.set(subject.id, fact);
    }
    const { among } = fact;
    if (claim.kind !== "among") fact[claim.kind === "true" ? "isTrue" : "isPresent"] = holds;
    else if (holds) fact.among = among ? claim.values.filter((value) => among.includes(value)) : claim.values;
    else for (const value of claim.values) fact.excluded.add(value);
    if (holds === holdsWhenAbsent(claim)) return;
    fact.isPresent = true;
    if (subject.traits.parent) this.learn({ kind: "true", subject: subject.traits.parent }, true);
  }

  private isAbsent({ traits: { parent } }: Unknown, { isPresent }: Fact): boolean {
    if (isPresent !== undefined || !parent) return isPresent === false;
    const ofParent = this.facts.get(parent.id) ?? NO_FACT;
    return ofParent.isTrue === false || this.isAbsent(parent, ofParent);
  }
}

function verdictAmong(claim: Claim, range: readonly Value[], fact: Fact): boolean | undefined {
  const candidates = range.filter((value) => fact.allows(value));
  const holdsFor = (value: Value): boolean =>
    claim.kind === "among" ? claim.values.includes(value) : truthOf(value) === true;
  return candidates.some(holdsFor) ? candidates.every(holdsFor) || undefined : false;
}

/** Whether a claim holds where its subject is missing, as with an empty pillar. */
export function holdsWhenAbsent(claim: Claim): boolean {
  const { whenAbsent } = claim.subject.traits;
  if (claim.kind === "present" || whenAbsent === undefined || whenAbsent instanceof Undefined) return false;
  return claim.kind === "among" ? claim.values.includes(whenAbsent) : truthOf(whenAbsent) === true;
}

/** Whether some data could bear out all these decisions at once. */
export function canAllHold(decisions: readonly Decision[]): boolean {
  const facts = new Facts();
  return decisions.every(({ claim, holds }) => {
    const verdict = facts.verdict(claim);
    if (verdict === undefined) facts.learn(claim, holds);
    return verdict !== !holds;
  });
}
