import type { Span } from "../../base/text/span.ts";
import type { Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";

/** Expressions, resources and turns of loops. */
const MAX_STEPS = 200_000;
const MAX_DEPTH = 200;

/** Bounds the work on one catalog, so that no loop or recursion can hang Belay. */
export class Budget {
  depth = 0;
  /** The first expression that was left out. */
  stoppedAt: Span | undefined;
  steps = 0;

  get isSpent(): boolean {
    return this.steps > MAX_STEPS;
  }

  /** Counts a step, and says whether it may be taken. */
  spend(): boolean {
    return ++this.steps <= MAX_STEPS && this.depth < MAX_DEPTH;
  }

  /** A note at the code that was compiled, if a part of it was left out. */
  noteAt(at: Span): Problem | undefined {
    const { stoppedAt, isSpent } = this;
    if (!stoppedAt && !isSpent) return undefined;
    const note = isSpent
      ? pastLimit(at, "Compiling this takes more than # steps", MAX_STEPS)
      : pastLimit(at, "Compiling this goes more than # levels deep", MAX_DEPTH);
    return { ...note, related: stoppedAt ? [{ at: stoppedAt, message: "Belay stopped here." }] : [] };
  }
}
