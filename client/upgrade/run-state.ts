import { printable, someOf } from "../../server/base/text/words.ts";
import type { NamedConnection } from "../../upgrade/model/connection.ts";
import type { HostState, UpgradeEvent } from "../../upgrade/model/events.ts";
import type { Plan, Wave } from "../../upgrade/model/plan.ts";
import { isFailure, needsRescue } from "../../upgrade/model/report.ts";
import type { RescuedHost } from "../../upgrade/model/rescue.ts";
import type { RunSummary } from "../../upgrade/model/run.ts";

/** `elsewhere`: another window or a terminal drives it. */
export type Stage = "plan" | "running" | "stopping" | "elsewhere" | "resumable" | "finished";

export type StepEvent = Extract<UpgradeEvent, { type: "step" }>;

/** All that the view shows of a plan or a run. */
export interface RunState {
  stage: Stage;
  plan: Plan;
  waves: readonly Wave[];
  hosts: ReadonlyMap<string, HostState>;
  steps: ReadonlyMap<string, StepEvent>;
  /** What Belay is waiting for. */
  activity?: string;
  halted: string | null;
  /** A rescue that was started from this view: `running`, or how it ended. */
  rescue?: "running" | readonly RescuedHost[];
}

export function byId(hosts: readonly HostState[]): Map<string, HostState> {
  return new Map(hosts.map((host) => [host.id, host]));
}

export function stateOfPlan(plan: Plan): RunState {
  const hosts = byId(plan.hosts.map((host) => ({ ...host, phase: "queued" })));
  return { stage: "plan", plan, waves: plan.waves, hosts, steps: new Map(), halted: null };
}

export function stateOfJournal({ plan, state, waves, hosts, halted }: RunSummary): RunState {
  return {
    stage: state === "running" ? "elsewhere" : state,
    plan,
    waves,
    hosts: byId(hosts),
    steps: new Map(),
    halted,
  };
}

export function titleOf({ request: { target, to, orchestration } }: Plan): string {
  const hosts = typeof target === "string" ? target : someOf(target, 3);
  return printable(orchestration ? `Run ${orchestration} on ${hosts}` : `Upgrade ${hosts} to ${to}`);
}

export function addressOf(connection: NamedConnection): string {
  if (connection.via === "api") return `${connection.user} at ${connection.url}`;
  if (connection.via === "ansible") return `Ansible, with ${connection.inventory ?? "its own inventory"}`;
  return connection.via === "ssh" ? `ssh ${connection.host}` : "this machine";
}

export function failedHosts({ hosts }: RunState): string[] {
  return [...hosts.values()].filter(({ outcome }) => isFailure(outcome)).map(({ id }) => id);
}

/** The `offline` and `lost` hosts that a rescue can be started for now. A playbook's run names no agent to start. */
export function hostsToRescue({ stage, plan, hosts, rescue = [] }: RunState): string[] {
  const isAtRest = stage === "plan" || stage === "resumable" || stage === "finished";
  if (!isAtRest || rescue === "running" || plan.request.playbook !== undefined) return [];
  const rescued = new Set(rescue.flatMap(({ id, outcome }) => (outcome === "rescued" ? id : [])));
  return [...hosts.values()].filter((host) => needsRescue(host) && !rescued.has(host.id)).map(({ id }) => id);
}

export function progressOf({ waves, hosts }: RunState): { readonly done: number; readonly total: number } {
  const ids = waves.flatMap((wave) => wave.hosts);
  const outcomes = ids.map((id) => hosts.get(id)?.outcome ?? "not-started");
  return { done: outcomes.filter((outcome) => outcome !== "not-started").length, total: ids.length };
}
