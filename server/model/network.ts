import type { Effect } from "./effect.ts";

/** How a step takes the network away. */
export interface NetworkCut<Cause> {
  readonly effect: Cause;
  /** The same step doesn't bring it back. */
  readonly staysDown: boolean;
}

/**
 * The restarts of the network among a step's effects. A service that is only stopped is not among them: it is being
 * retired, and most leave their addresses in place.
 */
export function networkCuts<Cause extends Effect>(effects: readonly Cause[]): NetworkCut<Cause>[] {
  const all = effects.filter(({ lifeline }) => lifeline === "network");
  return all.flatMap((effect, index) => {
    const comesBack = all.slice(index).some(({ action }) => action === "start" || action === "restart");
    const cuts = effect.action === "restart" || (effect.action === "stop" && (effect.isLink || comesBack));
    return cuts ? { effect, staysDown: !comesBack } : [];
  });
}
