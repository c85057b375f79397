// New plans that follow from an earlier run: a retry, and a rollback.

import { someOf } from "../../server/base/text/words.ts";
import { UpgradeError } from "../model/error.ts";
import { commandFor } from "../model/plan.ts";
import { isSuccess } from "../model/report.ts";
import { actionOf, type Options, type UpgradeRequest } from "../model/request.ts";
import type { RunSummary } from "../model/run.ts";
import { whyTooLate } from "../rollout/window.ts";
import { eachRun } from "./runs.ts";

/** The same request, for the hosts that the run did not finish. */
export function retryOf(earlier: RunSummary, changes: Options, now: number): UpgradeRequest {
  const { plan, waves } = earlier;
  const { request } = plan;
  refuseUnlessAtRest(earlier);
  if (request.orchestration && plan.hasPillar !== false)
    throw new UpgradeError(
      "The journal doesn't keep an orchestration's pillar, so start this one again as you did before.",
    );
  // A second reboot is not harmless, so what an earlier retry has finished stays finished.
  const retries = retriesOf(plan.run);
  for (const retry of retries) refuseUnlessAtRest(retry);
  const finished = new Set(
    retries.flatMap((retry) => retry.hosts.filter(({ outcome }) => outcome && isSuccess(outcome)).map(({ id }) => id)),
  );
  const target = hostsLeft(earlier).filter((id) => !finished.has(id));
  if (target.length === 0) throw new UpgradeError(`Run ${plan.run} has no host left to retry.`);
  // Beside a list of ids it is read as a glob, and it has to match one of them.
  const hasCanaries = waves.some(({ kind, hosts }) => kind === "canary" && hosts.some((id) => target.includes(id)));
  const isGlob = typeof request.target !== "string" || (request.targetType ?? "glob") === "glob";
  const isOver = whyTooLate({ ...request, ...changes, notAfter: request.notAfter }, now) !== undefined;
  return {
    ...request,
    retryOf: plan.run,
    target,
    targetType: undefined,
    canaryTarget: hasCanaries && isGlob ? request.canaryTarget : undefined,
    ...(isOver && { notBefore: undefined, notAfter: undefined }),
    ...changes,
  };
}

/** The hosts for a new plan that finishes a run's job. */
export function hostsLeft({
  plan,
  hosts,
  steps,
  halted,
}: Pick<RunSummary, "plan" | "hosts" | "steps" | "halted">): string[] {
  // An orchestration that did not get through starts again from its first step, which may be about any of them.
  const isRerun =
    plan.request.orchestration !== undefined &&
    halted !== null &&
    (steps.length === 0 || steps.some(({ state }) => state !== "ok"));
  return hosts.filter(({ outcome }) => isRerun || !outcome || !isSuccess(outcome)).map(({ id }) => id);
}

/** With the retries of those retries. Ids begin with their time. */
function retriesOf(run: string): RunSummary[] {
  const later = [...eachRun((id) => id.slice(0, -6) >= run.slice(0, -6))];
  const of = (id: string): RunSummary[] =>
    later.filter(({ plan }) => plan.request.retryOf === id).flatMap((retry) => [retry, ...of(retry.plan.run)]);
  return of(run);
}

/** It keeps the run's pace, its hooks and its health check, and nothing that was about the new version. */
export function rollbackOf(earlier: RunSummary, changes: Options): UpgradeRequest {
  const { run, request } = earlier.plan;
  if (actionOf(request) !== "upgrade")
    throw new UpgradeError(`Run ${run} was a ${actionOf(request)}, and only an upgrade can be rolled back.`);
  if (request.playbook !== undefined)
    throw new UpgradeError(`Run ${run} ran a playbook, and only that knows how to go back.`);
  refuseUnlessAtRest(earlier);
  const target = earlier.hosts.filter(({ outcome, from }) => outcome === "upgraded" && from).map(({ id }) => id);
  if (target.length === 0) throw new UpgradeError(`Run ${run} upgraded no host, so there is nothing to roll back.`);
  const { connection, agent, installers, canary, batch, pause, verify, maxFailures, before, after, skipSaltPip } =
    request;
  // An orchestration's deadline is about something else.
  const deadline = request.orchestration === undefined ? request.deadline : undefined;
  const kept = {
    connection,
    agent,
    installers,
    canary,
    batch,
    pause,
    verify,
    maxFailures,
    deadline,
    before,
    after,
    skipSaltPip,
  };
  return { ...kept, ...changes, rollbackOf: run, target };
}

function refuseUnlessAtRest({ plan, state, hosts, report }: RunSummary): void {
  if (state === "running") throw new UpgradeError(`Run ${plan.run} is still going.`);
  const isLost = new Set(hosts.filter(({ outcome }) => outcome === "lost").map(({ id }) => id));
  const open = [
    ...hosts.filter(({ phase }) => phase !== "queued" && phase !== "done"),
    ...report.afterOwed.filter(({ id }) => !isLost.has(id)),
  ];
  if (open.length > 0)
    throw new UpgradeError(
      `Run ${plan.run} is not through with ${someOf([...new Set(open.map(({ id }) => id))])}. "${commandFor("resume", plan)}" sees to that first.`,
    );
}

/** What the plan of a retry or a rollback has to say of the earlier run. */
export function warningsOn({ plan, hosts }: RunSummary, request: UpgradeRequest): string[] {
  const isRetry = request.retryOf === plan.run;
  const lost = hosts.filter(({ outcome }) => outcome === "lost").map(({ id }) => id);
  const consequence = isRetry ? "may have been done already" : "is left out";
  const hasLostWindow = isRetry && plan.request.notAfter !== undefined && request.notAfter === undefined;
  return [
    ...(hasLostWindow ? [`The window of run ${plan.run} is over, and this run has no end.`] : []),
    ...(lost.length > 0
      ? [
          `${someOf(lost)}: It was lost in run ${plan.run}, and ${consequence}. "${commandFor("resume", plan)}" looks again.`,
        ]
      : []),
  ];
}
