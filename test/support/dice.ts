import fc from "fast-check";

/** Seeded choices, for generators that are easier to write as plain functions than as arbitraries. */
export class Dice {
  private readonly rolls;

  constructor(seed: number) {
    this.rolls = fc.sample(fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat(999_999)))), { seed, numRuns: 1 })[0];
  }

  below(limit: number): number {
    return this.rolls.next().value % limit;
  }

  /** From 0 up to, but not including, 1. */
  fraction(): number {
    return this.below(1e6) / 1e6;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)];
  }
}
