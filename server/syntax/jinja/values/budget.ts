import { OverBudget } from "./failure.ts";

const MAX_STEPS = 3_000_000;
export const MAX_DEPTH = 120;
const MAX_CHARACTERS = 32_000_000;
const CHARACTERS_PER_STEP = 64;
/** Steps decide how many renderings are made, so they must not depend on the clock for any sound template. */
const FREE_MICROSECONDS = 100_000;

/** Rendering is synchronous, so one counter serves, and every helper can charge it. As a field it is changed in place. */
const budget = { stepsLeft: Number.POSITIVE_INFINITY, freeTime: 0 };

export function spend(steps: number): void {
  budget.stepsLeft -= steps;
  if (budget.stepsLeft < 0) throw new OverBudget("This template takes too many steps to render.");
}

/** Charges for CPU time, where work can't be counted. */
export function spendTime(microseconds: number): void {
  const free = Math.min(budget.freeTime, microseconds);
  budget.freeTime -= free;
  spend(microseconds - free);
}

/** Charges for a text, before it is made if it could be huge. */
export function spendOnText(length: number): void {
  checkLength(length);
  spend(length / CHARACTERS_PER_STEP);
}

export function checkLength(length: number): void {
  if (length > MAX_CHARACTERS) throw new OverBudget("This template makes too much text.");
}

export function stepsTaken(): number {
  return MAX_STEPS - budget.stepsLeft;
}

/** Runs `work` with a budget of its own, and gives the steps that it took. */
export function metered(work: () => void): number {
  const { stepsLeft, freeTime } = budget;
  budget.freeTime = FREE_MICROSECONDS;
  budget.stepsLeft = MAX_STEPS;
  try {
    work();
    return stepsTaken();
  } finally {
    budget.stepsLeft = stepsLeft;
    budget.freeTime = freeTime;
  }
}
