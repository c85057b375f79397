import { shellWord } from "../host/quote.ts";
import { UpgradeError } from "../model/error.ts";
import type { OptionKey, Target } from "../model/request.ts";

/** The matchers that go by grains or pillar, which a master knows only from its cache, and their compound letters. */
const BY_DATA: Readonly<Record<string, string>> = {
  grain: "G",
  grain_pcre: "P",
  pillar: "I",
  pillar_pcre: "J",
  ipcidr: "S",
};

/**
 * No minion matches this, and a master expects exactly those whose grains it has not cached:
 * some releases take such a minion to match every grain, and others none.
 */
export const UNCACHED = "( G@saltversion:none or not G@saltversion:* )";

export function compound(expression: string): Target {
  return { target: expression, targetType: "compound" };
}

/** A target as a compound expression; `undefined` if it goes by ids alone. */
export function expressionOf({ target, targetType = "glob" }: Target): string | undefined {
  if (typeof target !== "string") return undefined;
  if (targetType === "compound") return target;
  if (targetType === "nodegroup") return `N@${target}`;
  // A compound expression is split at spaces.
  const space = targetType.endsWith("pcre") ? "\\s" : "[!!-~]";
  return BY_DATA[targetType] && `${BY_DATA[targetType]}@${target.replaceAll(" ", space)}`;
}

/** The expression with its grains and pillar taken as would match the most minions, or the fewest. */
export function boundOf(expression: string, bound: "most" | "fewest"): string {
  const groups = [bound === "most"];
  let isNegated = false;
  const words = expression.split(" ").map((word) => {
    const holds = groups.at(-1) !== isNegated;
    isNegated = word === "not" && !isNegated;
    if (word === "(") groups.push(holds);
    if (word === ")") groups.pop();
    if (!/^[GPIJS]\W?@/.test(word)) return word;
    return holds ? "*" : "E@$^";
  });
  return words.join(" ");
}

export function nodegroupsIn(expression: string): string[] {
  return expression.split(/\s+/).flatMap((word) => (word.startsWith("N@") ? [word.slice(2)] : []));
}

/** A master can expect minions for such a glob, which none of them then takes to be meant. */
export function refuseMistypedGlob({ target, targetType = "glob" }: Target, option: OptionKey): void {
  if (typeof target !== "string" || targetType !== "glob") return;
  const refuse = (kind: string, flag: string): never => {
    throw new UpgradeError(`"${target}" is read as a glob. For ${kind}, write ${flag} ${shellWord(target)}.`, option);
  };
  if (/(^|[\s(])[GPIJLNSER]@|(^|\s)(and|or|not)\s/.test(target)) refuse("a compound target", "-C");
  if (target.replace(/\[.+?\]/g, "").includes(",")) refuse("a list of ids", "-L");
}

export function noMatch({ target, targetType = "glob" }: Target): UpgradeError {
  const looksLikeGrain = targetType === "glob" && typeof target === "string" && /^\w+:/.test(target);
  const hint = looksLikeGrain ? ` For a grain, write -G ${shellWord(target)}.` : "";
  return new UpgradeError(`No minion matches "${target}".${hint}`, "target");
}
