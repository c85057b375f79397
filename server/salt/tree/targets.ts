import { hasUnknown } from "../../base/text/unknown.ts";
import { globMatcher, isGlob } from "../render/glob.ts";
import { BUILT_IN_HOSTS } from "../render/hosts.ts";
import { HOSTS, type Host } from "../render/rendering.ts";

/** One test of a minion: `G` for a grain, `I` for pillar, `glob` for its id, and so on. */
interface Atom {
  readonly engine: string;
  readonly pattern: string;
}

/** A top file's target. */
export type Target = Atom | { readonly not: Target } | { readonly all: Target[] } | { readonly any: Target[] };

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

/** Beyond these, a target's other ways of matching are not tried, and a target is not taken apart. */
const MAX_MINIONS = 16;
const MAX_WORDS = 200;

function atomOf(engine: string, pattern: string): Target {
  if (engine !== "L" || hasUnknown(pattern)) return { engine, pattern };
  return { any: pattern.split(",").map((id) => ({ engine: "glob", pattern: id.trim() })) };
}

export function parseTarget(text: string, matcher = "compound"): Target {
  if (matcher !== "compound") return atomOf(ENGINES.get(matcher) ?? matcher, text);
  const words = text.trim().split(/\s+/);
  if (words.length > MAX_WORDS) return { engine: matcher, pattern: text };
  const take = (word: string): boolean => words[0] === word && words.shift() !== undefined;
  const any = (): Target => {
    const targets = [all()];
    while (take("or")) targets.push(all());
    return { any: targets };
  };
  const all = (): Target => {
    const targets = [single()];
    while (take("and") || words[0] === "not") targets.push(single());
    return { all: targets };
  };
  const single = (): Target => {
    if (take("not")) return { not: single() };
    if (take("(")) {
      const inner = any();
      take(")");
      return inner;
    }
    const [, engine = "glob", pattern = ""] = /^(?:([A-Z].?)@)?(.*)$/s.exec(words.shift() ?? "") ?? [];
    return atomOf(engine, pattern);
  };
  const target = any();
  return words.length === 0 ? target : { engine: matcher, pattern: text };
}

/** The least that must be known of a minion for it to match, for each way in which it can. */
export function minionsMatching(target: Target, passes = true): Minion[] {
  if ("engine" in target) return [[{ atom: target, passes }]];
  if ("not" in target) return minionsMatching(target.not, !passes);
  const parts = ("all" in target ? target.all : target.any).map((part) => minionsMatching(part, passes));
  if ("any" in target === passes) return parts.flat().slice(0, MAX_MINIONS);
  return parts.reduce((sofar, part) => sofar.flatMap((a) => part.map((b) => [...a, ...b])).slice(0, MAX_MINIONS), [[]]);
}

/** Whether a minion on a kind of host matches; `undefined` where that is not known. */
export function matches(target: Target, minion: Minion, host: Host): boolean | undefined {
  if ("engine" in target) return passes(target, minion, host);
  if ("not" in target) {
    const inner = matches(target.not, minion, host);
    return inner === undefined ? undefined : !inner;
  }
  const results = ("all" in target ? target.all : target.any).map((part) => matches(part, minion, host));
  const deciding = "any" in target;
  return results.includes(deciding) ? deciding : results.includes(undefined) ? undefined : !deciding;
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
