import { append } from "../../base/collections.ts";
import { fixedPartsOf } from "../render/glob.ts";
import { HOSTS } from "../render/rendering.ts";
import { type Atom, isId, type Minion, matches, partsOf, type Target } from "./targets.ts";

/** Something that a minion has to show: a test that it is known to pass or fail, or a piece of its id. */
type Key = `test ${string}` | `piece ${string}`;

/** A target can match only a minion that shows one of these keys. `undefined` where no key narrows it. */
type Needs = readonly Key[] | undefined;

/** Finds the few targets of a top file that may match a minion, so that each needn't be held against all the others. */
export class TargetIndex {
  private readonly byKey = new Map<Key, number[]>();
  private readonly always: number[] = [];
  private readonly pieceLengths = new Set<number>();
  /** In how many places each key could be used. A rare one narrows best. */
  private readonly counts = new Map<Key, number>();

  constructor(targets: readonly Target[]) {
    for (const target of targets) this.count(target);
    for (const [place, target] of targets.entries()) {
      const needs = this.needsOf(target, true);
      if (!needs) this.always.push(place);
      for (const key of needs ?? []) append(this.byKey, key, place);
    }
  }

  /** The places of the targets that the minion may match, in order. It matches no other for sure. */
  candidatesFor(minion: Minion): number[] {
    const places = new Set(this.always);
    const add = (key: Key): void => {
      for (const place of this.byKey.get(key) ?? []) places.add(place);
    };
    for (const { atom, passes } of minion) {
      add(testKey(atom));
      if (!passes || atom.engine !== "glob") continue;
      for (const length of this.pieceLengths)
        for (let end = length; end <= atom.pattern.length; end++) add(`piece ${atom.pattern.slice(end - length, end)}`);
    }
    return [...places].sort((a, b) => a - b);
  }

  private count(target: Target): void {
    if ("not" in target) this.count(target.not);
    else if (!("engine" in target)) for (const part of partsOf(target, true).parts) this.count(part);
    else {
      const pieces = piecesOf(target);
      for (const { length } of pieces) this.pieceLengths.add(length);
      for (const key of [testKey(target), ...pieces.map((piece): Key => `piece ${piece}`)])
        this.counts.set(key, (this.counts.get(key) ?? 0) + 1);
    }
  }

  private needsOf(target: Target, passes: boolean): Needs {
    if ("not" in target) return this.needsOf(target.not, !passes);
    if ("engine" in target) return this.needsOfAtom(target, passes);
    const { parts, oneIsEnough } = partsOf(target, passes);
    const needs = parts.map((part) => this.needsOf(part, passes));
    if (!oneIsEnough) return this.rarest(needs);
    return needs.every((keys) => keys !== undefined) ? needs.flat() : undefined;
  }

  private needsOfAtom(atom: Atom, passes: boolean): Needs {
    if (atom.engine !== "glob")
      return HOSTS.some((host) => matches(atom, [], host) === passes) ? undefined : [testKey(atom)];
    // Nearly every id fails a glob.
    if (!passes) return undefined;
    return isId(atom) ? [testKey(atom)] : this.rarest(piecesOf(atom).map((piece) => [`piece ${piece}`]));
  }

  private rarest(choices: readonly Needs[]): Needs {
    const cost = (keys: Needs): number =>
      keys?.reduce((sum, key) => sum + (this.counts.get(key) ?? 0), 0) ?? Number.POSITIVE_INFINITY;
    return choices.reduce((best, keys) => (cost(keys) < cost(best) ? keys : best), undefined);
  }
}

function testKey({ engine, pattern }: Atom): Key {
  return `test ${engine}@${pattern}`;
}

function piecesOf(atom: Atom): string[] {
  return atom.engine === "glob" && !isId(atom) ? fixedPartsOf(atom.pattern) : [];
}
