import { inTime, mayBeSlow, PATTERN_SECONDS } from "../../base/text/slow-patterns.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Budget } from "./budget.ts";
import type { Pattern, Value } from "./values.ts";

/** Whether a pattern matches a value. Gives `undefined` for syntax that only Ruby has. */
export function search({ source }: Pattern, value: Value, budget: Budget): boolean | undefined {
  if (typeof value !== "string") return false;
  const regex = toRegExp(source);
  if (!regex || !mayBeSlow(regex, value)) return regex?.test(value);
  const match = budget.isSpent ? undefined : inTime(() => regex.test(value));
  if (!match) budget.giveUp("A regular expression that this uses takes more than # second", PATTERN_SECONDS);
  return match?.result;
}

function toRegExp(source: string): RegExp | undefined {
  if (hasUnknown(source) || /\[:|\\[hHpPR]/.test(source)) return undefined;
  const plain = source
    .replace(/\(\?i:/, "(?:")
    .replace("(?i)", "")
    .replace(/\\A/g, "^")
    .replace(/\\z/gi, "$");
  try {
    return new RegExp(plain, source.includes("(?i") ? "im" : "m");
  } catch {
    return undefined;
  }
}
