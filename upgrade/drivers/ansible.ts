import { counted } from "../../server/base/text/words.ts";
import { AGENT_KINDS, type AgentKind } from "../ansible/agents.ts";
import { AnsibleFleet } from "../ansible/fleet.ts";
import type { Clock } from "../base/clock.ts";
import { daemonOf } from "../host/protocol.ts";
import type { AnsibleConnection } from "../model/connection.ts";
import { UpgradeError } from "../model/error.ts";
import { actionOf, type UpgradeRequest } from "../model/request.ts";
import { type Assessment, assess, assessRestart, mergeHosts, mergeNotes } from "../preflight/assess.ts";
import { draftOf } from "../preflight/draft.ts";
import { inspect, standing } from "../preflight/inspect.ts";
import type { Draft, Planning } from "../preflight/planning.ts";
import { guardedMethod } from "../rollout/guarded.ts";
import { firstGiven, orderOf } from "../rollout/options.ts";
import { Rollout } from "../rollout/rollout.ts";
import type { Driver } from "./driver.ts";
import { playbookDriver } from "./playbook.ts";

export function ansibleDriver(connection: AnsibleConnection, request: UpgradeRequest, clock: Clock): Driver {
  if (request.orchestration !== undefined)
    throw new UpgradeError("An orchestration runs on a Salt master, which an ansible connection doesn't reach.");
  const move = firstGiven(request, ["newConnection", "newId"]);
  if (move)
    throw new UpgradeError(
      `Over Ansible a minion is proved by the master and the id in its settings: go without ${move}.`,
    );
  if (request.playbook !== undefined) return playbookDriver(connection, request.playbook, clock);
  const agent = AGENT_KINDS[request.agent ?? "salt"];
  const reach = { fleet: new AnsibleFleet(connection, clock), platforms: agent.platforms };
  const nothing = async (): Promise<undefined> => undefined;
  return {
    ...reach,
    ceiling: nothing,
    plan: (planning) => planOver(reach.fleet, agent, planning),
    drive: (session, isFresh) => new Rollout(session, guardedMethod(session, reach, nothing), isFresh).drive(),
  };
}

async function planOver(fleet: AnsibleFleet, agent: AgentKind, planning: Planning): Promise<Draft> {
  const { gates, clock, signal, progress } = planning;
  const order = orderOf(planning);
  const request = { ...planning.request, to: order.to };
  progress("Asking Ansible who matches the target.");
  const survey = await fleet.survey(request, signal);
  progress(`Running preflight on ${counted(survey.hosts.size, "host")}.`);
  const { inspected, settled } = await inspect(
    survey.hosts,
    { fleet, platforms: agent.platforms },
    order,
    clock,
    signal,
  );
  const isUpgrade = actionOf(request) === "upgrade";
  const configurations = isUpgrade
    ? await agent.checkConfigurations?.({ fleet, platforms: agent.platforms }, inspected, planning)
    : undefined;
  const assessments = inspected.map((each): Assessment => {
    if (daemonOf(each.facts)) {
      const findings = agent.findings(each);
      return isUpgrade
        ? assess(each, request, gates, findings, configurations?.get(each.id))
        : assessRestart(each, request, findings.serverPackages);
    }
    const reason = each.facts.all("problem").join(" ") || "Belay can't read its agent's version.";
    return { host: standing(each.id, "", "blocked", reason), notes: [] };
  });
  const hosts = mergeHosts(survey, settled, assessments);
  return draftOf(fleet, request, hosts, [...mergeNotes(assessments), ...(isUpgrade ? [agent.caveat] : [])]);
}
