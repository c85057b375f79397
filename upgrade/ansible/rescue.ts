import { counted } from "../../server/base/text/words.ts";
import { systemClock as clock } from "../base/clock.ts";
import { groupBy } from "../base/collections.ts";
import { Facts } from "../host/protocol.ts";
import type { RunState } from "../journal/state.ts";
import { newRunId, RunStore } from "../journal/store.ts";
import { Project } from "../local/project.ts";
import type { AnsibleConnection, NamedConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import type { Reply } from "../model/fleet.ts";
import type { Plan } from "../model/plan.ts";
import { needsRescue } from "../model/report.ts";
import type { PreparedRescue, RescuedHost, RescueRequest } from "../model/rescue.ts";
import type { Surroundings } from "../model/run.ts";
import { orderOf } from "../rollout/options.ts";
import { AGENT_KINDS, type AgentKind } from "./agents.ts";
import { AnsibleFleet } from "./fleet.ts";

/** Enough to wait for a guard and a lock, and to install twice. */
const RESCUE_SECONDS = 1200;

type Bystanders = Pick<Surroundings, "onEvent" | "signal">;

/** Chooses the hosts and the connection. Nothing is reached until the result is started. */
export function prepareRescue(request: RescueRequest, surroundings: Omit<Surroundings, "password">): PreparedRescue {
  const state = request.run === undefined && request.hosts ? undefined : runOf(request.run);
  const { plan } = state ?? {};
  if (plan?.request.playbook !== undefined && request.agent === undefined)
    throw new UpgradeError(`Run ${plan.run} ran a playbook, not an agent's upgrade: say with --agent what to start.`);
  const hosts = request.hosts ?? state?.idsWhere(needsRescue) ?? [];
  if (plan && !request.hosts && mayHoldStrangers(plan) && hosts.some((id) => state?.hosts.get(id)?.from === null))
    throw new UpgradeError(
      `Run ${plan.run} did not check that its silent hosts match the target: name the hosts to rescue.`,
    );
  const connection = connectionFor(new Project(surroundings), request.connection, plan?.connection);
  const agent = request.agent ?? plan?.request.agent ?? "salt";
  return {
    hosts,
    connection,
    agent,
    resumable: hosts.some((id) => state?.hosts.get(id)?.outcome === "lost") ? plan?.run : undefined,
    start: () => rescue(new AnsibleFleet(connection, clock), AGENT_KINDS[agent], hosts, surroundings),
  };
}

/** Older journals list every minion that the master expected for a grain, which takes in those that it knows nothing of. */
function mayHoldStrangers({ incomplete, request }: Plan): boolean {
  return incomplete === undefined && ["grain", "compound", "nodegroup"].includes(request.targetType ?? "glob");
}

function runOf(id: string | undefined): RunState {
  const store = new RunStore();
  const run = id ?? store.ids()[0];
  if (run === undefined) throw new UpgradeError("There is no run to go by: pass --report or --hosts.");
  return store.read(run).state;
}

function connectionFor(
  project: Project,
  name: string | undefined,
  own: NamedConnection | undefined,
): NamedConnection & AnsibleConnection {
  const candidates =
    name === undefined ? (own?.via === "ansible" ? [own] : project.connections()) : [project.connection(name)];
  const [only, other] = candidates.filter((connection) => connection.via === "ansible");
  if (!only)
    throw new UpgradeError(
      "A rescue goes over Ansible, and needs a connection in belay.yaml such as nodes: {via: ansible, inventory: hosts.ini}.",
    );
  if (other) throw new UpgradeError(`Both ${only.name} and ${other.name} go over Ansible: choose with --connection.`);
  return only;
}

async function rescue(
  fleet: AnsibleFleet,
  { platforms }: AgentKind,
  ids: readonly string[],
  { onEvent, signal }: Bystanders,
): Promise<RescuedHost[]> {
  if (ids.length === 0) return [];
  onEvent?.({ type: "progress", message: `Reaching ${counted(ids.length, "host")} over Ansible.` });
  const { hosts } = await fleet.survey({ target: ids }, signal);
  const order = orderOf({ run: newRunId(clock.now()), request: { target: ids } });
  const ends = new Map<string, RescuedHost>();
  const reached = [...hosts].flatMap(([id, presence]) => {
    if (typeof presence !== "string") return [{ id, platform: platforms.find((each) => each.fits(presence)) }];
    ends.set(id, { id, outcome: "unreachable", running: null, reason: presence });
    return [];
  });
  for (const [platform, group] of groupBy(reached, (host) => host.platform)) {
    const members = group.map(({ id }) => id);
    if (!platform?.rescue) {
      for (const id of members)
        ends.set(id, { id, outcome: "failed", running: null, reason: "Belay can only rescue Linux hosts." });
      continue;
    }
    onEvent?.({ type: "progress", message: `Repairing ${counted(members.length, "host")}.` });
    const replies = await fleet.run(members, platform.rescue(order), RESCUE_SECONDS);
    for (const id of members) ends.set(id, endOf(id, replies.get(id), platform.logPath(order.run)));
  }
  return [...hosts.keys()].flatMap((id) => ends.get(id) ?? []);
}

function endOf(id: string, reply: Reply = { output: "", error: "" }, log: string): RescuedHost {
  const facts = new Facts(reply);
  const running = facts.first("version") || null;
  const done = facts.all("did");
  if (facts.first("rescued"))
    return { id, outcome: "rescued", running, reason: done.join(" ") || "Nothing was amiss." };
  const trouble = facts.first("trouble") ?? `The rescue did not come to its end. ${reply.error}`.trim();
  return { id, outcome: "failed", running, reason: [...done, trouble, `Its log is ${log}.`].join(" ") };
}
