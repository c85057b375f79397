import type { State } from "../compile/model.ts";

/** The states that one requisite names. */
export interface Need {
  readonly kind: string;
  readonly targets: readonly State[];
}

/**
 * Whether Salt skips a state in a run where nothing fails, and every state that runs changes something.
 * This matters to the order in one way: a skipped target of `prereq` is reported at its dry run.
 */
export function isSkipped(needs: readonly Need[], skipped: ReadonlySet<State>): boolean {
  if (!needs.some(({ kind }) => /^(prereq|onchanges|onfail)/.test(kind))) return false;
  const targetsOf = (pattern: RegExp): State[] =>
    needs.flatMap(({ kind, targets }) => (pattern.test(kind) ? targets : []));
  const hasChange = (targets: readonly State[]): boolean => targets.some((target) => !skipped.has(target));
  const tested = targetsOf(/^prereq$/);
  if (tested.some((target) => skipped.has(target))) return !hasChange(tested);
  const triggers = targetsOf(/^onchanges/);
  if (targetsOf(/^onfail/).length > 0) return !(hasChange(triggers) && hasChange(targetsOf(/^watch/)));
  return triggers.length > 0 && !hasChange(triggers);
}
