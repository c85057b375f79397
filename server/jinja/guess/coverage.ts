import type { Claim } from "../values/unknown.ts";

/** A place where a template can go two ways. */
export type Site = object | string;

export interface Decision {
  readonly claim: Claim;
  readonly holds: boolean;
}

/** A way that no rendering has gone yet. */
interface Wish {
  readonly site: Site;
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

  /** The first `earlier` of `decisions` came before the site. */
  took(site: Site, truth: boolean, turn: readonly Decision[], decisions: readonly Decision[], earlier: number): void {
    const taken = this.taken.get(site);
    if (taken === "both") return;
    this.taken.set(site, taken === !truth ? "both" : truth);
    if (taken === undefined && turn.length > 0)
      this.wishes.push({ site, turn, approach: () => decisions.slice(0, earlier) });
  }

  /** Decisions by priority. They grant the oldest wish, and as many others as agree with it. */
  nextPlan(): readonly Decision[] | undefined {
    const [first, ...others] = this.wishes.filter(({ site }) => this.taken.get(site) !== "both");
    this.wishes = others;
    return first && [...first.turn, ...first.approach(), ...others.flatMap(({ turn }) => turn)];
  }
}
