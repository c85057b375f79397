// Decides conditions on unknown values. A guesser keeps one rendering free of contradictions, and coverage.ts plans
// further renderings until each branch has been taken.

import type { Claim, Unknown } from "../values/unknown.ts";
import type { Coverage, Decision, Plan, Site } from "./coverage.ts";
import { bothDoubts, claimsOf, type Doubt, GUESS } from "./doubt.ts";
import { Facts, holdsWhenAbsent } from "./facts.ts";

/** Hears each answer that a guesser gives, with a way to put the same question to another. */
export interface Listener {
  readonly isRecording: boolean;
  note<T>(answer: T, ask: (other: { readonly guesser: Guesser }) => unknown): T;
}

const CLOSEST_TO_ABSENT: Plan = { decisions: [], explores: "nowhere" };

/** Settles conditions on unknown values for one rendering, so that they never contradict each other. */
export class Guesser {
  guessed = false;
  /** The doubts of all that the current expression has read. */
  doubt: Doubt | undefined;
  private imports = 0;
  private readonly facts = new Facts();
  private readonly decisions: Decision[] = [];

  constructor(
    private readonly coverage: Coverage,
    private readonly tape: Listener,
    private readonly plan = CLOSEST_TO_ABSENT,
  ) {
    for (const decision of plan.decisions) if (this.facts.verdict(decision.claim) === undefined) this.learn(decision);
  }

  get isInImport(): boolean {
    return this.imports > 0;
  }

  /** Every question that was put about unknown data, with its answer. They name no place, so they fit an edited text too. */
  get answers(): readonly Decision[] {
    return this.decisions;
  }

  /** The decisions in which this rendering departs from absent data. They are enough to make it again. */
  get departures(): Decision[] {
    return this.decisions.filter(({ claim, holds }) => holds !== holdsWhenAbsent(claim));
  }

  agreesWith({ claim, holds }: Decision): boolean {
    return this.facts.verdict(claim) === holds;
  }

  /** Picks the truth of an unknown. At a `site`, some other rendering will pick the opposite. */
  decide(unknown: Unknown, site?: Site): boolean {
    const { claim = { kind: "true", subject: unknown }, negated = false } = unknown.traits;
    let holds = this.facts.verdict(claim);
    const earlier = this.decisions.length;
    if (holds === undefined) {
      const untried = site !== undefined && this.explores ? this.coverage.untried(site) : undefined;
      holds = untried === undefined ? holdsWhenAbsent(claim) : untried !== negated;
      this.learn({ claim, holds });
    }
    this.addDoubt(GUESS);
    const truth = holds !== negated;
    if (site !== undefined && this.coverage.took(site, truth)) this.wish(site, [{ claim, holds: !holds }], earlier);
    if (this.tape.isRecording) this.tape.note(truth, ({ guesser }) => guesser.decide(unknown, site));
    return truth;
  }

  /** Takes a claim to be false unless this rendering has it otherwise, and says whether it is. */
  assumeNot(claim: Claim): boolean {
    const verdict = this.facts.verdict(claim);
    if (this.tape.isRecording) this.tape.note(!verdict, ({ guesser }) => guesser.assumeNot(claim));
    if (verdict) return false;
    if (verdict === undefined) this.facts.learn(claim, false);
    this.addDoubt({ grounds: claim, isGuess: !claim.harmless });
    return true;
  }

  /** Notes a branch on a known value that is in doubt, so that another rendering can lift what was assumed. */
  tookInDoubt(site: Site, truth: boolean, doubt: Doubt): void {
    if (this.coverage.took(site, truth) && doubt.grounds) {
      const lifted = claimsOf(doubt).map((claim) => ({ claim, holds: true }));
      this.wish(site, lifted, this.decisions.length);
    }
    if (this.tape.isRecording) this.tape.note(undefined, ({ guesser }) => guesser.tookInDoubt(site, truth, doubt));
  }

  /** Runs an import, which knows nothing of the guesses before it. Its branches are tried after the template's own. */
  inImport<T>(run: () => T): T {
    const { doubt, guessed } = this;
    this.imports++;
    this.guessed = false;
    try {
      return run();
    } finally {
      this.imports--;
      this.doubt = doubt;
      this.guessed ||= guessed;
    }
  }

  addDoubt(doubt: Doubt | undefined): void {
    if (doubt?.isGuess) this.guessed = true;
    this.doubt = bothDoubts(this.doubt, doubt);
  }

  private get explores(): boolean {
    return this.plan.explores === "imports too" || (this.plan.explores === "template" && !this.isInImport);
  }

  /** The first `earlier` decisions led to the site. */
  private wish(site: Site, turn: readonly Decision[], earlier: number): void {
    this.coverage.wish({ site, turn, isInImport: this.isInImport, approach: () => this.decisions.slice(0, earlier) });
  }

  private learn(decision: Decision): void {
    this.facts.learn(decision.claim, decision.holds);
    this.decisions.push(decision);
  }
}
