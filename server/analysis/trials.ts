import { contains, overlaps, type Span } from "../base/text/span.ts";
import { query, type Workspace } from "../base/workspace/workspace.ts";
import type { Finding } from "../model/finding.ts";
import type { Fix, Plan } from "../model/fix.ts";
import { frontEndOf } from "./rules/front-ends.ts";

/** A fix that is to be tried, with the finding that it should cure. */
export interface Trial {
  readonly finding: Finding;
  readonly fix: Fix;
}

const planned = query((_workspace, _path, finding: Finding): readonly Plan[] => finding.plan?.() ?? []);

/** A finding's plans, the preferred one first. The finding must be one of the workspace as it is now. */
export function plansOf(workspace: Workspace, finding: Finding): readonly Plan[] {
  return finding.plan ? planned(workspace, finding.at.path, finding) : [];
}

/** In each file: from the first state that the finding or its fix lies in, through the last. */
export function extentOf(workspace: Workspace, { finding, fix }: Trial): Span[] {
  const all = [finding, ...fix.edits].map(({ at }) => at);
  return [...new Set(all.map(({ path }) => path))].map((path) => {
    const places = all.filter((at) => at.path === path);
    const scopes = frontEndOf(path)?.scopes(workspace, path) ?? [];
    const spans = [...places, ...scopes.filter((scope) => places.some(({ start }) => contains(scope, start)))];
    return { path, start: Math.min(...spans.map(({ start }) => start)), end: Math.max(...spans.map(({ end }) => end)) };
  });
}

/** Sorts trials into sets whose edits can be made together. */
export function disjointSets(workspace: Workspace, trials: readonly Trial[]): Trial[][] {
  const sets: { trials: Trial[]; taken: Span[] }[] = [];
  for (const trial of trials) {
    const extent = extentOf(workspace, trial);
    const clashes = (other: Span): boolean => extent.some((own) => overlaps(own, other) && own.path === other.path);
    const set = sets.find(({ taken }) => !taken.some(clashes));
    set?.trials.push(trial);
    set?.taken.push(...extent);
    if (!set) sets.push({ trials: [trial], taken: extent });
  }
  return sets.map((set) => set.trials);
}

/** Finds the trial whose fix was made at a place. */
export function ownersAmong(workspace: Workspace, trials: readonly Trial[]): (at?: Span) => Trial | undefined {
  if (trials.length === 1) return () => trials[0];
  const extents = trials.flatMap((trial) => extentOf(workspace, trial).map((span) => ({ trial, span })));
  return (at) => at && extents.findLast(({ span }) => contains(span, at.start) && span.path === at.path)?.trial;
}
