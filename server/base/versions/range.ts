import { compareVersions, isVersion } from "./version.ts";

const HOLDS: Readonly<Record<string, (order: number) => boolean>> = {
  "<": (order) => order < 0,
  "<=": (order) => order <= 0,
  ">": (order) => order > 0,
  ">=": (order) => order >= 0,
  "=": (order) => order === 0,
};

interface Bound {
  readonly operator: string;
  readonly version: string;
}

function alternativesOf(range: string): Bound[][] {
  return range.split("||").map((alternative) =>
    alternative
      .trim()
      .split(/(?<![<>=\s])\s+/)
      .map((bound) => {
        const operator = /^(?:[<>]=?|=)/.exec(bound)?.[0];
        return { operator: operator ?? "=", version: bound.slice(operator?.length).trim() };
      }),
  );
}

/** A range is bounds that must all hold, with `||` between alternatives: `>=3006.24 <=3006.26 || 3007.14`. */
export function isRange(text: string): boolean {
  return alternativesOf(text).every((bounds) => bounds.every(({ version }) => isVersion(version)));
}

export function inRange(version: string, range: string): boolean {
  return alternativesOf(range).some((bounds) =>
    bounds.every((bound) => HOLDS[bound.operator]?.(compareVersions(version, bound.version))),
  );
}
