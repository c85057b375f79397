import { counted } from "../../server/base/text/words.ts";
import type { RunState } from "../journal/state.ts";
import { isFailure } from "../model/report.ts";
import { actionOf } from "../model/request.ts";
import { failuresAllowed } from "./options.ts";
import { whyTooLate } from "./window.ts";

/** Why the failure of this host halts a run of `total` hosts, if it does. `failures` includes it. */
export function whyHalt(state: RunState, id: string, failures: number, total: number): string | undefined {
  const action = actionOf(state.plan.request);
  const kind = state.waves.find((wave) => wave.kind !== "batch" && wave.hosts.includes(id))?.kind;
  // A host that has rebooted can fail all the same.
  const failed = action === "upgrade" ? "did not upgrade" : "failed";
  if (kind) return `The ${kind} ${id} ${failed} (${state.hosts.get(id)?.outcome}).`;
  const allowed = failuresAllowed(state.maxFailures, total);
  if (failures <= allowed) return undefined;
  return `${counted(failures, "host")} ${failed}, and --max-failures allows ${allowed}.`;
}

/** Whether resuming would look at a host, start one, or run a hook that is owed. */
export function canGoOn(state: RunState, now: number): boolean {
  if (state.unsettled().length > 0 || state.owed.size > 0) return true;
  if (whyTooLate(state.plan.request, now)) return false;
  // An orchestration is launched once.
  if (!state.isResumable || state.plan.request.orchestration !== undefined) return false;
  const failed = state.idsWhere(({ outcome }) => isFailure(outcome));
  const total = state.plan.hosts.filter(({ outcome }) => outcome === "planned").length;
  return failed.every((id) => whyHalt(state, id, failed.length, total) === undefined);
}
