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

/** The letters on one side of a place in a word, up to the next thing that is no lower-case letter. */
const partsAround = (word: string, at: number): [string, string] => [
  /[a-z]*$/.exec(word.slice(0, at))?.[0] ?? "",
  /^[a-z]*/.exec(word.slice(at + 1))?.[0] ?? "",
];

/**
 * Whether two words differ as only a finger makes them differ: two letters are swapped, one is doubled, or one is wrong,
 * missing or added inside a word. At a word's edge a letter often makes another word, as in `ssh_key` and `sshd_key`.
 */
function isPlainSlip(word: string, meant: string): boolean {
  if (Math.abs(word.length - meant.length) > 1 || word === meant) return false;
  const [long, short] = word.length < meant.length ? [meant, word] : [word, meant];
  let at = 0;
  while (long[at] === short[at]) at++;
  const isSameLength = long.length === short.length;
  const isSwap = isSameLength && long[at] === short[at + 1] && long[at + 1] === short[at];
  const skipped = isSwap ? 2 : 1;
  if (!short.endsWith(long.slice(at + skipped))) return false;
  if (!(isSwap ? /^[a-z_-]+$/ : /^[a-z]+$/).test(long.slice(at, at + skipped) + (isSameLength ? short.charAt(at) : "")))
    return false;
  if (isSwap || (long === word && !isSameLength && long[at] === long[at - 1])) return true;
  const [before, after] = partsAround(long, at);
  return before !== "" && after !== "" && (!isSameLength || before.length + after.length > 4);
}

/** As `intended`, for where nothing else says that a word is wrong: it could as well name something that isn't here. */
export function plainlyIntended(word: string, candidates: Iterable<string>): string | undefined {
  let meant: string | undefined;
  for (const candidate of candidates) {
    if (candidate === meant || !isPlainSlip(word, candidate)) continue;
    if (meant !== undefined) return undefined;
    meant = candidate;
  }
  return meant;
}

/** The offset of the first letter at which a word leaves the one that was meant. */
export function placeOfSlip(word: string, meant: string): number {
  let at = 0;
  while (at < word.length - 1 && word[at] === meant[at]) at++;
  return at;
}
