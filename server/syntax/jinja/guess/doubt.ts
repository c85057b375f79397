import type { Claim } from "../values/unknown.ts";

/** Why a known value may be otherwise in a real run: it would change if one of some claims held. */
export interface Doubt {
  /** False where the value is right for some real host, as a typical grain is. */
  readonly isGuess: boolean;
  /** One claim, or two doubts that have claims. A loop can join thousands, so joining copies none. */
  readonly grounds?: Claim | readonly [Doubt, Doubt];
}

export const GUESS: Doubt = { isGuess: true };

export function bothDoubts(a: Doubt | undefined, b: Doubt | undefined): Doubt | undefined {
  if (!a || !b) return a ?? b;
  const isGuess = a.isGuess || b.isGuess;
  if (a.grounds && b.grounds && a.grounds !== b.grounds) return { isGuess, grounds: [a, b] };
  const fuller = a.grounds ? a : b;
  return fuller.isGuess === isGuess ? fuller : { isGuess, grounds: fuller.grounds };
}

/** One claim for each subject, in the order in which they were read. */
export function claimsOf(doubt: Doubt): Claim[] {
  const claims = new Map<string, Claim>();
  const seen = new Set<Doubt["grounds"]>();
  const pending = [doubt];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { grounds } = next;
    if (!grounds || seen.has(grounds)) continue;
    seen.add(grounds);
    if (!("subject" in grounds)) pending.push(grounds[1], grounds[0]);
    else if (!claims.has(grounds.subject.id)) claims.set(grounds.subject.id, grounds);
  }
  return [...claims.values()];
}
