interface Parsed {
  readonly parts: readonly number[];
  /** Infinite for a release, so that its candidates sort before it. */
  readonly candidate: number;
  readonly release: string;
}

// An epoch or `v`, one to four numbers, a release candidate, and a package's suffix (`-1.el9`, `+ds-1`).
const VERSION = /^(?:\d+:|v)?(\d{1,9}(?:\.\d{1,9}){0,3})(?:[-~.]?rc(\d{1,9}))?(?:[-+~][\w.+~-]+)?$/;

function parse(text: string): Parsed | undefined {
  const [, numbers, candidate] = VERSION.exec(text) ?? [];
  if (numbers === undefined) return undefined;
  return {
    parts: numbers.split(".").map(Number),
    candidate: candidate === undefined ? Number.POSITIVE_INFINITY : Number(candidate),
    release: candidate === undefined ? numbers : `${numbers}rc${candidate}`,
  };
}

export function isVersion(text: string): boolean {
  return VERSION.test(text);
}

/** The upstream release in a package's version: `3006.10` in `1:3006.10-0.el9`. */
export function releaseOf(text: string): string | undefined {
  return parse(text)?.release;
}

/** The number of a Salt patch release, which changes code but not the release: 1 in `3008.1-1`. Otherwise 0. */
export function patchOf(text: string): number {
  return Number(/^\d{4}\.\d+-(\d{1,2})$/.exec(text)?.[1] ?? 0);
}

/** A version's numbers; none if the text is not a version. */
export function partsOf(text: string): readonly number[] {
  return parse(text)?.parts ?? [];
}

/**
 * Negative if `a` is older. Missing parts count as zero, and a package's suffix doesn't count.
 * `NaN` if either is not a version, so that every comparison with the result is false.
 */
export function compareVersions(a: string, b: string): number {
  const left = parse(a);
  const right = parse(b);
  if (!left || !right) return Number.NaN;
  for (let index = 0; index < Math.max(left.parts.length, right.parts.length); index++) {
    const difference = (left.parts[index] ?? 0) - (right.parts[index] ?? 0);
    if (difference !== 0) return Math.sign(difference);
  }
  return left.candidate === right.candidate ? 0 : Math.sign(left.candidate - right.candidate);
}

export function sameVersion(a: string | null | undefined, b: string | null | undefined): boolean {
  return compareVersions(a ?? "", b ?? "") === 0;
}
