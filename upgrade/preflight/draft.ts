import { UpgradeError } from "../model/error.ts";
import type { Fleet } from "../model/fleet.ts";
import type { PlannedHost } from "../model/plan.ts";
import { DONE } from "../model/report.ts";
import { actionOf, type UpgradeRequest } from "../model/request.ts";
import { planWaves } from "../rollout/waves.ts";
import type { Draft } from "./planning.ts";

/** Puts hosts that have been assessed into waves. */
export async function draftOf(
  fleet: Fleet,
  request: UpgradeRequest,
  hosts: readonly PlannedHost[],
  notes: readonly string[],
): Promise<Draft> {
  const canaries = await chosenCanaries(fleet, request);
  const waves = planWaves(hosts, request, canaries);
  if (canaries && waves.some(({ kind }) => kind === "batch") && !waves.some(({ kind }) => kind === "canary"))
    throw new UpgradeError(
      `--canary-target "${request.canaryTarget}" matches none of the hosts to be ${DONE[actionOf(request)]}.`,
    );
  const unguarded =
    request.rollback === false ? ["With --no-rollback, a host on which the new version fails stays that way."] : [];
  return { masterVersion: null, hosts, waves, steps: [], notes: [...notes, ...unguarded], objections: [] };
}

async function chosenCanaries(
  fleet: Fleet,
  { canaryTarget, target, targetType }: UpgradeRequest,
): Promise<Set<string> | undefined> {
  if (canaryTarget === undefined) return undefined;
  return new Set(
    await fleet.match({ target: canaryTarget, targetType: typeof target === "string" ? targetType : "glob" }),
  );
}
