import { counted } from "../../server/base/text/words.ts";
import type { RunState } from "../journal/state.ts";
import { isFailure } from "../model/report.ts";
import { failuresAllowed } from "./options.ts";

/** Why the failure of this host halts a run of `total` hosts, if it does. `failures` includes it. */
export function whyHalt(state: RunState, id: string, failures: number, total: number): string | undefined {
  const kind = state.waves.find((wave) => wave.kind !== "batch" && wave.hosts.includes(id))?.kind;
  if (kind) return `The ${kind} ${id} did not upgrade (${state.hosts.get(id)?.outcome}).`;
  const allowed = failuresAllowed(state.maxFailures, total);
  if (failures <= allowed) return undefined;
  return `${counted(failures, "host")} did not upgrade, and --max-failures allows ${allowed}.`;
}

/** Whether resuming would look at a host or start one. */
export function canGoOn(state: RunState): boolean {
  if (state.unsettled().length > 0) return true;
  // An orchestration is launched once.
  if (!state.isResumable || state.plan.request.orchestration !== undefined) return false;
  const failed = state.idsWhere(({ outcome }) => isFailure(outcome));
  const total = state.plan.hosts.filter(({ outcome }) => outcome === "planned").length;
  return failed.every((id) => whyHalt(state, id, failed.length, total) === undefined);
}
