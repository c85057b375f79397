import type { Span } from "../../base/text/span.ts";
import type { Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";
import { isHash, isList, Unknown, type Value } from "./values.ts";

/** Expressions, resources and turns of loops. */
const MAX_STEPS = 1_000_000;
const MAX_DEPTH = 200;
/** Items and characters. A level of nesting adds a tenth, so this bounds depth too. */
export const MAX_WEIGHT = 5_000_000;

/** Bounds the work on one catalog, so that no loop or recursion can hang Belay. */
export class Budget {
  depth = 0;
  steps = 0;
  /** The first limit that was passed, and where. */
  private passed: { excess: string; limit: number; at: Span | undefined } | undefined;
  private readonly weights = new Map<object, number>();

  get isSpent(): boolean {
    return this.steps > MAX_STEPS;
  }

  /** Whether any limit was passed. */
  get isPassed(): boolean {
    return this.isSpent || this.passed !== undefined;
  }

  /** Counts a step, and says whether it may be taken. */
  spend(): boolean {
    return ++this.steps <= MAX_STEPS && this.depth < MAX_DEPTH;
  }

  /** Notes the code that was left out since `spend` refused. */
  stopAt(at: Span | undefined): void {
    if (this.isSpent) this.pass("Compiling this takes more than # steps", MAX_STEPS, at);
    else this.pass("Compiling this goes more than # levels deep", MAX_DEPTH, at);
  }

  /** Ends the catalog here. */
  giveUp(excess: string, limit: number): void {
    this.pass(excess, limit, undefined);
    this.steps += MAX_STEPS;
  }

  /** A few lines can double a value again and again. One that has grown too large or deep counts as unknown. */
  bounded(value: Value): Value {
    return this.weightOf(value) > MAX_WEIGHT ? this.tooLarge() : value;
  }

  tooLarge(): Unknown {
    this.pass("Compiling this makes a value of more than # items and characters", MAX_WEIGHT, undefined);
    return new Unknown("large");
  }

  /** A note at the code that was compiled, if a part of it was left out. */
  noteAt(at: Span): Problem | undefined {
    if (this.isSpent) this.stopAt(undefined);
    const { passed } = this;
    const related = passed?.at ? [{ at: passed.at, message: "Belay stopped here." }] : [];
    return passed && { ...pastLimit(at, passed.excess, passed.limit), related };
  }

  private pass(excess: string, limit: number, at: Span | undefined): void {
    this.passed ??= { excess, limit, at };
  }

  private weightOf(value: Value): number {
    if (typeof value === "string") return 1 + value.length;
    if (!isList(value) && !isHash(value)) return 1;
    let weight = this.weights.get(value);
    if (weight !== undefined) return weight;
    weight = 1;
    for (const item of value.values()) weight += this.weightOf(item);
    weight *= 1.1;
    // Weighing a small value again is quicker than keeping its weight.
    if (weight > 200) this.weights.set(value, weight);
    return weight;
  }
}
