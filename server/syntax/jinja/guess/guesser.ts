// Decides conditions on unknown values. A guesser keeps one rendering free of contradictions, and coverage.ts plans
// further renderings until each branch has been taken.

import type { Claim, Unknown } from "../values/unknown.ts";
import type { Coverage, Decision, Plan, Site } from "./coverage.ts";
import { Facts, holdsWhenAbsent } from "./facts.ts";

/**
 * Why a known value may be otherwise in a real run: it would change if one of `claims` held.
 * `isGuess` is false where it is right for some real host, as a typical grain is.
 */
export interface Doubt {
  readonly claims: readonly Claim[];
  readonly isGuess: boolean;
}

/** Hears each answer that a guesser gives, with a way to put the same question to another. */
export interface Listener {
  note<T>(answer: T, ask: (other: { readonly guesser: Guesser }) => unknown): T;
}

export const GUESS: Doubt = { claims: [], isGuess: true };
const MAX_CLAIMS = 8;

/** Settles conditions on unknown values for one rendering, so that they never contradict each other. */
export class Guesser {
  guessed = false;
  /** The doubts of all that the current expression has read. */
  doubt: Doubt | undefined;
  private imports = 0;
  private readonly facts = new Facts();
  private readonly decisions: Decision[] = [];

  /** With no `plan` it keeps as close as it can to absent data. */
  constructor(
    private readonly coverage: Coverage,
    private readonly tape: Listener,
    private readonly plan?: Plan,
  ) {
    for (const decision of plan?.decisions ?? [])
      if (this.facts.verdict(decision.claim) === undefined) this.learn(decision);
  }

  /** Picks the truth of an unknown. At a `site`, some other rendering will pick the opposite. */
  decide(unknown: Unknown, site?: Site): boolean {
    const { claim = { kind: "true", subject: unknown }, negated = false } = unknown.traits;
    let holds = this.facts.verdict(claim);
    const earlier = this.decisions.length;
    if (holds === undefined) {
      const explores = site !== undefined && this.plan !== undefined && (this.imports === 0 || this.plan.entersImports);
      const untried = explores ? this.coverage.untried(site) : undefined;
      holds = untried === undefined ? holdsWhenAbsent(claim) : untried !== negated;
      this.learn({ claim, holds });
    }
    this.addDoubt(GUESS);
    const truth = holds !== negated;
    if (site !== undefined) this.took(site, truth, [{ claim, holds: !holds }], earlier);
    return this.tape.note(truth, ({ guesser }) => guesser.decide(unknown, site));
  }

  /** Takes a claim to be false unless this rendering has it otherwise, and says whether it is. */
  assumeNot(claim: Claim): boolean {
    const verdict = this.facts.verdict(claim);
    this.tape.note(!verdict, ({ guesser }) => guesser.assumeNot(claim));
    if (verdict) return false;
    if (verdict === undefined) this.facts.learn(claim, false);
    this.addDoubt({ claims: [claim], isGuess: !claim.harmless });
    return true;
  }

  /** Notes a branch on a known value that is in doubt, so that another rendering can lift what was assumed. */
  tookInDoubt(site: Site, truth: boolean, doubt: Doubt): void {
    const lifted = doubt.claims.map((claim) => ({ claim, holds: true }));
    this.took(site, truth, lifted, this.decisions.length);
    this.tape.note(undefined, ({ guesser }) => guesser.tookInDoubt(site, truth, doubt));
  }

  /** Runs an import. Its branches only shape data, so they are tried after the template's own. */
  inImport<T>(run: () => T): T {
    const { doubt } = this;
    this.imports++;
    const result = run();
    this.imports--;
    this.doubt = doubt;
    return result;
  }

  private took(site: Site, truth: boolean, turn: readonly Decision[], earlier: number): void {
    this.coverage.took(truth, {
      site,
      turn,
      isInImport: this.imports > 0,
      approach: () => this.decisions.slice(0, earlier),
    });
  }

  addDoubt(doubt: Doubt | undefined): void {
    if (doubt?.isGuess) this.guessed = true;
    this.doubt = bothDoubts(this.doubt, doubt);
  }

  private learn(decision: Decision): void {
    this.facts.learn(decision.claim, decision.holds);
    this.decisions.push(decision);
  }
}

export function bothDoubts(a: Doubt | undefined, b: Doubt | undefined): Doubt | undefined {
  if (!a || !b || a === b) return a ?? b;
  const added = b.claims.filter((claim) => a.claims.every(({ subject }) => subject.id !== claim.subject.id));
  if (added.length === 0 && (a.isGuess || !b.isGuess)) return a;
  return { claims: [...a.claims, ...added].slice(-MAX_CLAIMS), isGuess: a.isGuess || b.isGuess };
}
