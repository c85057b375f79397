import { distance } from "fastest-levenshtein";

/** The candidate that `word` is most likely a slip for. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  let best: string | undefined;
  let least = word.length > 4 ? 3 : 2;
  for (const candidate of candidates) {
    const gap = distance(word.toLowerCase(), candidate.toLowerCase());
    if (gap < least) [best, least] = [candidate, gap];
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const guess = nearest(word, candidates);
  return guess === undefined ? "" : ` Did you mean "${guess}"?`;
}
