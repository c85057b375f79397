import { sameItems } from "../../../base/collections.ts";
import type { Claim } from "../values/unknown.ts";

/** A place where a template can go two ways. */
export type Site = object | string;

export interface Decision {
  readonly claim: Claim;
  readonly holds: boolean;
}

export function sameDecisions(some: readonly Decision[] = [], others: readonly Decision[] = []): boolean {
  const valuesOf = (claim: Claim): readonly unknown[] => (claim.kind === "among" ? claim.values : []);
  const isSame = ({ claim, holds }: Decision, other: Decision | undefined): boolean =>
    holds === other?.holds &&
    claim.kind === other.claim.kind &&
    claim.subject.id === other.claim.subject.id &&
    sameItems(valuesOf(claim), valuesOf(other.claim));
  return some.length === others.length && some.every((decision, index) => isSame(decision, others[index]));
}

/** What a rendering is to take as settled. Where two decisions clash, the earlier one counts. */
export interface Plan {
  readonly decisions: readonly Decision[];
  /** Where the rendering may leave the way of absent data of its own accord, to take a new branch. */
  readonly explores: "nowhere" | "template" | "imports too";
}

/** A way that no rendering has gone yet. */
export interface Wish {
  readonly site: Site;
  readonly isInImport: boolean;
  /** What would send a rendering that way, and what led to the site before. */
  readonly turn: readonly Decision[];
  readonly approach: () => readonly Decision[];
}

/** Tracks which way each site has gone in the renderings of one file, and plans the next rendering. */
export class Coverage {
  private readonly taken = new Map<Site, boolean | "both">();
  /** The sites that the current rendering has passed, of those that have gone only one way. */
  private readonly passed = new Set<Site>();
  private wishes: Wish[] = [];

  /** The way to go for something new: into the branch, unless that was done before. */
  untried(site: Site): boolean | undefined {
    const taken = this.taken.get(site);
    return taken === "both" ? undefined : !taken;
  }

  /** Notes the way that a site went, and says whether the site is new. */
  took(site: Site, truth: boolean): boolean {
    const taken = this.taken.get(site);
    if (taken === truth) this.passed.add(site);
    else if (taken !== "both") this.taken.set(site, taken === undefined ? truth : "both");
    return taken === undefined;
  }

  wish(wish: Wish): void {
    this.wishes.push(wish);
  }

  /** Ends a rendering. A wish is dropped if it came true, or if its site went the old way although its turn was granted. */
  settle(wasGranted: (decision: Decision) => boolean): void {
    const isFutile = ({ site, turn }: Wish): boolean => this.passed.has(site) && turn.every(wasGranted);
    this.wishes = this.wishes.filter((wish) => this.taken.get(wish.site) !== "both" && !isFutile(wish));
    this.passed.clear();
  }

  /** Grants the oldest wish, and as many others as agree with it. Those of the template come before those of its imports. */
  nextPlan(): Plan | undefined {
    const first = this.wishes.find(({ isInImport }) => !isInImport) ?? this.wishes[0];
    if (!first) return undefined;
    this.wishes = this.wishes.filter((wish) => wish !== first);
    const decisions = [...first.turn, ...first.approach()];
    for (const { isInImport, turn } of this.wishes)
      if (isInImport === first.isInImport) for (const decision of turn) decisions.push(decision);
    return { decisions, explores: first.isInImport ? "imports too" : "template" };
  }
}
