// What the journals on this machine say. No host is asked.

import { systemClock } from "../base/clock.ts";
import { RunStore } from "../journal/store.ts";
import { UpgradeError } from "../model/error.ts";
import type { RunSummary } from "../model/run.ts";
import { canGoOn } from "../rollout/budget.ts";

/** Throws if it has no journal that can be read. */
export function readRun(id: string): RunSummary {
  const store = new RunStore();
  store.check(id);
  // The lock first: a run that ends in between then looks as if it still ran, and not as if it had been cut off.
  const isDriven = store.driver(id) !== undefined;
  const { state, startedAt } = store.read(id);
  return {
    plan: state.planInForce,
    startedAt,
    lastAt: state.lastAt ?? startedAt,
    hasEnded: state.hasEnded,
    report: state.report(),
    waves: state.waves,
    hosts: [...state.hosts.values()],
    steps: state.result?.steps ?? [],
    halted: state.halted,
    canGoOn: canGoOn(state, systemClock.now()),
    state: isDriven ? "running" : state.isResumable ? "resumable" : "finished",
  };
}

export function findRun(id: string): RunSummary | undefined {
  try {
    return readRun(id);
  } catch (error) {
    if (error instanceof UpgradeError) return undefined;
    throw error;
  }
}

/** Newest first, and read only as far as they are wanted. Journals that can't be read are left out. */
export function* eachRun(isWanted = (_id: string, _index: number): boolean => true): Generator<RunSummary> {
  for (const id of new RunStore().ids().filter(isWanted)) {
    const run = findRun(id);
    if (run) yield run;
  }
}

export function listRuns(): RunSummary[] {
  return [...eachRun()];
}
