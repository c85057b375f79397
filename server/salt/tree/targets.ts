import { hasUnknown } from "../../base/text/unknown.ts";
import { globMatcher, isGlob } from "../render/glob.ts";
import { BUILT_IN_HOSTS } from "../render/hosts.ts";
import { HOSTS, type Host } from "../render/rendering.ts";

/** One test of a minion: `G` for a grain, `I` for pillar, `glob` for its id, and so on. */
export interface Atom {
  readonly engine: string;
  readonly pattern: string;
}

/** A top file's target. */
export type Target = Atom | { readonly not: Target } | Junction;

/** A list of minions also has their `ids`. */
type Junction = { readonly all: Target[] } | { readonly any: Target[]; readonly ids?: ReadonlySet<string> };

/** All that is known of some minion: the tests that it passes, and those that it fails. */
export type Minion = readonly { readonly atom: Atom; readonly passes: boolean }[];

const ENGINES = new Map(
  Object.entries({
    grain: "G",
    grain_pcre: "P",
    pillar: "I",
    pillar_pcre: "J",
    list: "L",
    nodegroup: "N",
    ipcidr: "S",
    pcre: "E",
  }),
);

/** Alternatives that are joined by `and` multiply. Past this many, a target's other ways of matching are not tried. */
export const MAX_WAYS = 10_000;
/** Salt hands a compound target to Python, which takes no deeper brackets. */
const MAX_NESTING = 200;

const NOBODY: Target = { any: [] };

/** Salt takes a bracket with no space beside it for a part of the name. */
export function hasStuckBracket(word: string): boolean {
  return word.length > 1 && /^\(|\)$/.test(word) && word.split("(").length !== word.split(")").length;
}

function atomOf(engine: string, pattern: string): Target {
  if (engine !== "L" || hasUnknown(pattern)) return { engine, pattern };
  const ids = pattern.split(",").map((id) => id.trim());
  return { any: ids.map((id) => ({ engine: "glob", pattern: id })), ids: isGlob(pattern) ? undefined : new Set(ids) };
}

/** What can't be taken apart is one test, of which nothing more is known. */
export function parseTarget(text: string, matcher = "compound"): Target {
  if (matcher !== "compound") return atomOf(ENGINES.get(matcher) ?? matcher, text);
  const words = text.trim().split(/\s+/);
  let next = 0;
  const take = (word: string): boolean => words[next] === word && ++next > 0;
  const any = (depth: number): Target => {
    const targets = [all(depth)];
    while (take("or")) targets.push(all(depth));
    return { any: targets };
  };
  const all = (depth: number): Target => {
    const targets = [single(depth)];
    while (take("and") || words[next] === "not") targets.push(single(depth));
    return { all: targets };
  };
  const single = (depth: number): Target => {
    if (depth < MAX_NESTING && take("not")) return { not: single(depth + 1) };
    if (depth < MAX_NESTING && take("(")) {
      const inner = any(depth + 1);
      take(")");
      return inner;
    }
    const word = words[next++] ?? "";
    const [, engine = "glob", pattern = ""] = /^(?:([A-Z].?)@)?(.*)$/s.exec(word) ?? [];
    return hasStuckBracket(word) ? NOBODY : atomOf(engine, pattern);
  };
  const target = any(0);
  return next >= words.length ? target : { engine: matcher, pattern: text };
}

/** Puts each nodegroup that the master defines in the place of its name. */
export function withNodegroups(target: Target, groups: ReadonlyMap<string, readonly string[]>): Target {
  if (groups.size === 0) return target;
  if ("not" in target) return { not: withNodegroups(target.not, groups) };
  if ("all" in target) return { all: target.all.map((part) => withNodegroups(part, groups)) };
  if ("any" in target) return { ...target, any: target.any.map((part) => withNodegroups(part, groups)) };
  const words = target.engine === "N" ? groups.get(target.pattern) : undefined;
  // Salt reads a group with no operator as a list of ids, or as a regular expression if it looks like one.
  const isList = words?.every((word) => !/^(and|or|not|[()])$|^[A-Z].?@|\*/.test(word));
  if (!words || (isList && /[[\](){}?\\]/.test(words.join()))) return target;
  const others = new Map([...groups].filter(([name]) => name !== target.pattern));
  return withNodegroups(parseTarget(isList ? `L@${words.join()}` : words.join(" ")), others);
}

/** The parts of a target, and whether one of them is enough to make it come out as `passes`. */
export function partsOf(target: Junction, passes: boolean): { parts: readonly Target[]; oneIsEnough: boolean } {
  return { parts: "all" in target ? target.all : target.any, oneIsEnough: "any" in target === passes };
}

/** The least that must be known of a minion for it to match, for each way in which it can. */
export function minionsMatching(target: Target, passes = true): Minion[] {
  if ("engine" in target) return [[{ atom: target, passes }]];
  if ("not" in target) return minionsMatching(target.not, !passes);
  const { parts, oneIsEnough } = partsOf(target, passes);
  const ways = parts.map((part) => minionsMatching(part, passes));
  if (oneIsEnough) return ways.flat().slice(0, MAX_WAYS);
  const count = Math.min(
    MAX_WAYS,
    ways.reduce((product, { length }) => product * length, 1),
  );
  return Array.from({ length: count }, (_, number) => combination(ways, number));
}

/** One item of each list, picked by the digits of a number. */
function combination(lists: readonly (readonly Minion[])[], number: number): Minion {
  let rest = number;
  const picked = lists.toReversed().map((list) => {
    const item = list[rest % list.length] ?? [];
    rest = Math.floor(rest / list.length);
    return item;
  });
  return picked.reverse().flat();
}

export function hasTooManyWays(target: Target): boolean {
  const count = (each: Target, passes: boolean): number => {
    if ("engine" in each) return 1;
    if ("not" in each) return count(each.not, !passes);
    const { parts, oneIsEnough } = partsOf(each, passes);
    return parts
      .map((part) => count(part, passes))
      .reduce((a, b) => (oneIsEnough ? a + b : a * b), Number(!oneIsEnough));
  };
  return count(target, true) > MAX_WAYS;
}

/** Whether a minion on a kind of host matches; `undefined` where that is not known. */
export function matches(target: Target, minion: Minion, host: Host): boolean | undefined {
  if ("engine" in target) return passes(target, minion, host);
  if ("not" in target) {
    const inner = matches(target.not, minion, host);
    return inner === undefined ? undefined : !inner;
  }
  if ("any" in target && target.ids) {
    const id = minion.find(({ atom, passes }) => passes && isId(atom))?.atom;
    if (id) return target.ids.has(id.pattern) && passes(id, minion, host);
  }
  const results = ("all" in target ? target.all : target.any).map((part) => matches(part, minion, host));
  const deciding = "any" in target;
  return results.includes(deciding) ? deciding : results.includes(undefined) ? undefined : !deciding;
}

export function isId({ engine, pattern }: Atom): boolean {
  return engine === "glob" && !isGlob(pattern) && !hasUnknown(pattern);
}

function passes(atom: Atom, minion: Minion, host: Host): boolean | undefined {
  if (atom.engine === "glob" && atom.pattern === "*") return true;
  const byHost = atom.engine === "G" ? grainPasses(atom.pattern, host) : undefined;
  if (byHost !== undefined) return byHost;
  for (const known of minion) {
    if (known.atom === atom) return known.passes;
    if (known.atom.engine !== atom.engine || hasUnknown(atom.pattern + known.atom.pattern)) continue;
    if (known.atom.pattern === atom.pattern) return known.passes;
    const implied = atom.engine === "glob" && known.passes ? idPasses(known.atom.pattern, atom.pattern) : undefined;
    if (implied !== undefined) return implied;
  }
  return undefined;
}

/** The values that a grain can have on a kind of host. */
function valuesOf(grain: string, host: Host): string[] {
  const { fixed, systems } = BUILT_IN_HOSTS[host] ?? { fixed: {}, systems: [] };
  const values = Object.hasOwn(fixed, grain) ? [String(fixed[grain])] : grain === "os" ? systems : [];
  return values.map((value) => value.toLowerCase());
}

function grainPasses(pattern: string, host: Host): boolean | undefined {
  const [grain = "", wanted = ""] = pattern.split(":");
  const values = valuesOf(grain, host);
  if (values.length === 0 || hasUnknown(wanted)) return undefined;
  const fits = globMatcher(wanted.toLowerCase());
  if (values.some(fits)) return values.every(fits) ? true : undefined;
  // A value that no built-in host has is that of a host which this one stands in for.
  return HOSTS.some((other) => valuesOf(grain, other).some(fits)) ? false : undefined;
}

/** Whether every id that matches `known` matches `pattern`, or none does. */
function idPasses(known: string, pattern: string): boolean | undefined {
  if (!isGlob(known)) return globMatcher(pattern)(known);
  const [a = "", b = ""] = [known, pattern].map((glob) => glob.split(/[*?[]/, 1)[0]);
  if (!a.startsWith(b) && !b.startsWith(a)) return false;
  return !/[?[]/.test(pattern) && globMatcher(pattern)(known.replace(/\[[^\]]*\]|[*?]/g, "\0")) ? true : undefined;
}
