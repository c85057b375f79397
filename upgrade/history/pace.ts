import { SECOND } from "../base/clock.ts";
import type { Plan } from "../model/plan.ts";
import { isDone } from "../model/report.ts";
import { type Action, actionOf } from "../model/request.ts";
import { eachRun } from "./runs.ts";

/** For a first run. A server's firmware alone can take minutes. */
const USUAL_SECONDS: Readonly<Record<Action, number>> = { upgrade: 60, restart: 20, reboot: 180 };
const RECENT_RUNS = 10;
const ROLL_CALL_SECONDS = 3;

/** How long a wave should take: as long as the slower hosts of the last such run did. */
export function paceOf({ request, connection }: Pick<Plan, "request" | "connection">): Plan["pace"] {
  if ((request.orchestration ?? request.playbook) !== undefined) return undefined;
  for (const { plan, hosts } of eachRun((_, index) => index < RECENT_RUNS)) {
    if (!plan.pace || actionOf(plan.request) !== actionOf(request) || plan.connection.name !== connection.name)
      continue;
    const times = hosts
      .flatMap(({ outcome, startedAt, endedAt }) =>
        isDone(outcome) && startedAt && endedAt ? endedAt - startedAt : [],
      )
      .sort((a, b) => a - b);
    const slow = times[Math.floor(0.9 * times.length)];
    if (slow !== undefined) return { seconds: Math.ceil(slow / SECOND) + ROLL_CALL_SECONDS, run: plan.run };
  }
  return { seconds: USUAL_SECONDS[actionOf(request)] };
}
