import { printable, someOf } from "../../server/base/text/words.ts";
import type { NamedConnection } from "../../upgrade/model/connection.ts";
import type { Hook, HostState, StepResult, UpgradeEvent } from "../../upgrade/model/events.ts";
import type { Plan, Wave } from "../../upgrade/model/plan.ts";
import { type Debt, needsRescue } from "../../upgrade/model/report.ts";
import { actionOf, type UpgradeRequest, VERBS } from "../../upgrade/model/request.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";

/** `elsewhere`: another window or a terminal drives it. `halted`: hosts are left, and resuming would start none. */
export type Stage = "plan" | "running" | "stopping" | "elsewhere" | "resumable" | "halted" | "finished";

/** All that the view shows of a plan or a run. */
export interface RunState {
  stage: Stage;
  plan: Plan;
  waves: readonly Wave[];
  hosts: ReadonlyMap<string, HostState>;
  steps: readonly StepResult[];
  halted: string | null;
  /** What Belay is waiting for. */
  activity?: string;
  /** The step of an orchestration that started last. */
  step?: string;
  /** The user's command that started last. */
  hook?: { readonly hook: Hook; readonly host: string };
  /** Of a run at rest: the hosts whose `after` command has yet to succeed. */
  owed?: readonly Debt[];
  /** Why the fleet can't be reached just now. */
  outage?: string;
  /** A button's work is under way, so no other may be pressed. */
  isBusy?: boolean;
  /** The plan's request with options changed since. While there is one, the plan can't be started. */
  changed?: UpgradeRequest;
  /** The tables of a large fleet in which every host has a row. */
  unfolded?: ReadonlySet<string>;
  /** A rescue that was started from this view: `running`, or how it ended. */
  rescue?: "running" | readonly RescuedHost[];
}

/** What is only true while this window drives a run. */
const AT_REST = { activity: undefined, step: undefined, outage: undefined, hook: undefined };

export function byId(hosts: readonly HostState[]): Map<string, HostState> {
  return new Map(hosts.map((host) => [host.id, host]));
}

export function stateOfPlan(plan: Plan): RunState {
  const hosts = byId(plan.hosts.map((host) => ({ ...host, phase: "queued" })));
  return { stage: "plan", plan, waves: plan.waves, hosts, steps: [], halted: null, changed: undefined };
}

export function stateOfJournal(summary: RunSummary): RunState {
  const { plan, waves, hosts, steps, halted, report } = summary;
  return {
    ...AT_REST,
    stage: stageOf(summary),
    plan,
    waves,
    hosts: byId(hosts),
    steps,
    halted,
    owed: report.afterOwed,
  };
}

export function stageOf({ state, canGoOn, halted }: RunSummary): Stage {
  if (state === "running") return "elsewhere";
  if (canGoOn) return "resumable";
  return state === "finished" && halted === null ? "finished" : "halted";
}

/** What an event changes. Each line of status lasts until the event that ends it. */
export function changesOn(event: UpgradeEvent, { steps, hook }: RunState): Partial<RunState> {
  switch (event.type) {
    case "progress":
      return { activity: event.message };
    case "outage":
      return { outage: event.cause ?? undefined };
    case "wave":
      return { activity: undefined, hook: undefined };
    case "halted":
      return { halted: event.reason, activity: undefined };
    case "step":
      if (event.state === "started") return { step: event.step };
      return { step: undefined, steps: [...steps.filter(({ step }) => step !== event.step), event] };
    case "hook":
      return { hook: event.failure ? undefined : event };
    case "host":
      return event.host.id === hook?.host && hook.hook === "before" ? { hook: undefined } : {};
  }
}

export function titleOf({ request }: Plan): string {
  const { target, to, orchestration, rollbackOf } = request;
  const hosts = typeof target === "string" ? target : someOf(target, 3);
  if (orchestration) return printable(`Run ${orchestration} on ${hosts}`);
  return printable(`${rollbackOf ? "Roll back" : VERBS[actionOf(request)]} ${hosts}${to ? ` to ${to}` : ""}`);
}

export function addressOf(connection: NamedConnection): string {
  if (connection.via === "api") return `${connection.user} at ${connection.url}`;
  if (connection.via === "ansible") return `Ansible, with ${connection.inventory ?? "its own inventory"}`;
  return connection.via === "ssh" ? `ssh ${connection.host}` : "this machine";
}

export function isAtRest({ stage }: RunState): boolean {
  return stage === "plan" || stage === "resumable" || stage === "halted" || stage === "finished";
}

/** The `offline` and `lost` hosts that a rescue can be started for now. A playbook's run names no agent to start. */
export function hostsToRescue(state: RunState): string[] {
  const { plan, hosts, rescue = [] } = state;
  if (!isAtRest(state) || rescue === "running" || plan.request.playbook !== undefined) return [];
  const rescued = new Set(rescue.flatMap(({ id, outcome }) => (outcome === "rescued" ? id : [])));
  return [...hosts.values()].filter((host) => needsRescue(host) && !rescued.has(host.id)).map(({ id }) => id);
}

export function progressOf({ waves, hosts }: RunState): { readonly done: number; readonly total: number } {
  const ids = waves.flatMap((wave) => wave.hosts);
  const outcomes = ids.map((id) => hosts.get(id)?.outcome ?? "not-started");
  return { done: outcomes.filter((outcome) => outcome !== "not-started").length, total: ids.length };
}
