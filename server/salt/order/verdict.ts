import type { State } from "../compile/model.ts";
import type { Need } from "./skipped.ts";

/** What became of a state, or of its dry run. `pending`: the dry run says that it would change something. */
export type Outcome = "changed" | "unchanged" | "skipped" | "failed" | "pending";

/** What 3006 makes of a state's requisites. `needless`: no target of its `prereq` would change. */
export type Verdict = "wait" | "run" | "skip" | "needless" | "fail";

type Sign = "absent" | "failed" | "fine" | "quiet" | "triggered" | "watched" | "due" | "idle" | "met";

/** `outcomeOf` gives the dry run's outcome for `prereq`, and the real one for every other kind. */
export function verdictOn(
  needs: readonly Need[],
  outcomeOf: (kind: string, target: State) => Outcome | undefined,
): Verdict {
  if (needs.length === 0) return "run";
  if (needs.some(({ targets }) => targets.length === 0)) return "wait";
  const all = new Set<Sign | undefined>();
  for (const kind of new Set(needs.map((need) => need.kind))) {
    const signs = new Set<Sign | undefined>();
    for (const need of needs)
      if (need.kind === kind) for (const target of need.targets) signs.add(signOf(kind, outcomeOf(kind, target)));
    const takesAny = kind.endsWith("_any") || kind === "onfail";
    if (takesAny && (signs.has("met") || signs.has("watched") || signs.has("triggered"))) {
      for (const sign of ["failed", "fine", "quiet"] as const) signs.delete(sign);
    }
    for (const sign of signs) all.add(sign);
  }
  if (all.has("absent")) return "wait";
  if (all.has("failed")) return "fail";
  if (all.has("idle")) return all.has("due") ? "run" : "needless";
  if (!all.has("triggered")) return all.has("fine") || all.has("quiet") ? "skip" : "run";
  return all.has("fine") && !all.has("watched") ? "skip" : "run";
}

function signOf(kind: string, outcome: Outcome | undefined): Sign | undefined {
  if (outcome === undefined) return "absent";
  if (kind.startsWith("onfail")) return outcome === "failed" || outcome === "pending" ? "met" : "fine";
  if (outcome === "failed") return "failed";
  if (kind.startsWith("onchanges")) return outcome === "changed" ? "triggered" : "quiet";
  if (kind === "prereq") return outcome === "pending" ? "due" : "idle";
  if (kind.startsWith("watch") && outcome === "changed") return "watched";
  return outcome === "skipped" ? undefined : "met";
}
