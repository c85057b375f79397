import type { Claim } from "../values/unknown.ts";

/** A place where a template can go two ways. */
export type Site = object | string;

export interface Decision {
  readonly claim: Claim;
  readonly holds: boolean;
}

/** What a rendering is to take as settled. Where two decisions clash, the earlier one counts. */
export interface Plan {
  readonly decisions: readonly Decision[];
  readonly entersImports: boolean;
}

/** A way that no rendering has gone yet. */
interface Wish {
  readonly site: Site;
  readonly isInImport: boolean;
  /** What would send a rendering that way, and what led to the site before. */
  readonly turn: readonly Decision[];
  readonly approach: () => readonly Decision[];
}

/** Tracks which way each site has gone in the renderings of one file, and plans the next rendering. */
export class Coverage {
  private readonly taken = new Map<Site, boolean | "both">();
  private wishes: Wish[] = [];

  /** The way to go for something new: into the branch, unless that was done before. */
  untried(site: Site): boolean | undefined {
    const taken = this.taken.get(site);
    return taken === "both" ? undefined : !taken;
  }

  /** Notes the way that a site went, and the wish to go the other. */
  took(truth: boolean, wish: Wish): void {
    const taken = this.taken.get(wish.site);
    if (taken === "both") return;
    this.taken.set(wish.site, taken === !truth ? "both" : truth);
    if (taken === undefined && wish.turn.length > 0) this.wishes.push(wish);
  }

  /** Grants the oldest wish, and as many others as agree with it. */
  nextPlan(entersImports: boolean): Plan | undefined {
    const open = this.wishes.filter(({ site }) => this.taken.get(site) !== "both");
    const [first, ...others] = open.filter(({ isInImport }) => isInImport === entersImports);
    this.wishes = open.filter((wish) => wish !== first);
    return (
      first && { decisions: [...first.turn, ...first.approach(), ...others.flatMap(({ turn }) => turn)], entersImports }
    );
  }
}
