import { truthOf } from "../values/coerce.ts";
import type { Claim, Unknown } from "../values/unknown.ts";
import { Undefined, type Value } from "../values/value.ts";

interface Fact {
  isTrue?: boolean;
  isPresent?: boolean;
  among?: readonly Value[];
  excluded?: readonly Value[];
}

/** What one rendering has taken to be so about unknown values, and all that follows from it. */
export class Facts {
  private readonly facts = new Map<string, Fact>();

  /** Whether a claim holds, if what was learnt so far decides it. */
  verdict(claim: Claim): boolean | undefined {
    const { subject } = claim;
    const fact = this.facts.get(subject.id);
    if (this.isAbsent(subject)) return holdsWhenAbsent(claim);
    if (claim.kind === "present") return fact?.isPresent;
    if (claim.kind === "true" && fact?.isTrue !== undefined) return fact.isTrue;
    const isPossible = (value: Value): boolean =>
      !fact?.excluded?.includes(value) && (fact?.isTrue === undefined || fact.isTrue === truthOf(value));
    const holdsFor = (value: Value): boolean =>
      claim.kind === "among" ? claim.values.includes(value) : truthOf(value) === true;
    const candidates = (fact?.among ?? subject.traits.range)?.filter(isPossible);
    if (candidates) return candidates.some(holdsFor) ? candidates.every(holdsFor) || undefined : false;
    return claim.kind === "among" && !claim.values.some(isPossible) ? false : undefined;
  }

  /** Takes note of a claim that is still open. */
  learn(claim: Claim, holds: boolean): void {
    const { subject } = claim;
    const fact = this.facts.get(subject.id) ?? {};
    this.facts.set(subject.id, fact);
    if (claim.kind !== "among") fact[claim.kind === "true" ? "isTrue" : "isPresent"] = holds;
    else if (holds) fact.among = claim.values.filter((value) => fact.among?.includes(value) ?? true);
    else fact.excluded = [...(fact.excluded ?? []), ...claim.values];
    if (holds === holdsWhenAbsent(claim)) return;
    fact.isPresent = true;
    if (subject.traits.parent) this.learn({ kind: "true", subject: subject.traits.parent }, true);
  }

  private isAbsent({ id, traits: { parent } }: Unknown): boolean {
    const isPresent = this.facts.get(id)?.isPresent;
    if (isPresent !== undefined || !parent) return isPresent === false;
    return this.facts.get(parent.id)?.isTrue === false || this.isAbsent(parent);
  }
}

/** Whether a claim holds where its subject is missing, as with an empty pillar. */
export function holdsWhenAbsent(claim: Claim): boolean {
  const { whenAbsent } = claim.subject.traits;
  if (claim.kind === "present" || whenAbsent === undefined || whenAbsent instanceof Undefined) return false;
  return claim.kind === "among" ? claim.values.includes(whenAbsent) : truthOf(whenAbsent) === true;
}
