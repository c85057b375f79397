import { distance } from "fastest-levenshtein";

/** How many slips of the finger lie between two words. Swapped neighbours and a wrong case count as one. */
function typosBetween(word: string, candidate: string): number {
  if (Math.abs(word.length - candidate.length) > 2) return Number.POSITIVE_INFINITY;
  const [a, b] = [word.toLowerCase().replaceAll("-", "_"), candidate.toLowerCase().replaceAll("-", "_")];
  const gap = distance(a, b);
  if (gap !== 2 || a.length !== b.length) return gap;
  let index = 0;
  while (a[index] === b[index]) index++;
  return a[index] === b[index + 1] && a[index + 1] === b[index] ? 1 : gap;
}

/** A word that says the opposite, counts differently or has a part more is another thing and no slip. */
function differsInMeaning(a: string, b: string): boolean {
  const opposes = (long: string, short: string): boolean => /^(un|de|no)$/.test(long.replace(short, ""));
  const [letterOfA, letterOfB] = [a, b].map((word) => /[-_]([a-z])$/.exec(word)?.[1]);
  const isLettered = letterOfA !== undefined && letterOfB !== undefined && letterOfA !== letterOfB;
  const extendsBy = (long: string, short: string): boolean => /^\w[-_]$|^[-_]\w$/.test(long.replace(short, ""));
  const isOther = (long: string, short: string): boolean => opposes(long, short) || extendsBy(long, short);
  return isOther(a, b) || isOther(b, a) || isLettered || a.replace(/\D/g, "") !== b.replace(/\D/g, "");
}

/** The one candidate that a word is plainly a slip for. Unlike a suggestion in a message, a fix may rest on it. */
export function intended(
  word: string,
  candidates: Iterable<string>,
  mostTypos = word.length > 5 ? 2 : 1,
): string | undefined {
  let best = new Set<string>();
  let least = mostTypos;
  for (const candidate of candidates) {
    const typos = typosBetween(word, candidate);
    if (typos > least || candidate === word || differsInMeaning(word, candidate)) continue;
    if (typos < least) best = new Set();
    least = typos;
    best.add(candidate);
  }
  return best.size === 1 ? [...best][0] : undefined;
}
