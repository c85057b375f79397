import { someOf } from "../../server/base/text/words.ts";
import { compareVersions, isVersion, patchOf, sameVersion } from "../../server/base/versions/version.ts";
import {
  type Gates,
  gatesOn,
  type Move,
  PACKAGE_TYPES,
  type Trait,
  whyNotTarget,
} from "../../server/config/gates/gate.ts";
import { route } from "../../server/config/gates/route.ts";
import { groupBy } from "../base/collections.ts";
import { daemonOf, runs } from "../host/protocol.ts";
import type { Survey } from "../model/fleet.ts";
import type { Cause, PlannedHost } from "../model/plan.ts";
import type { UpgradeRequest } from "../model/request.ts";
import { type Inspection, standing } from "./inspect.ts";
import { pinChanges, pinNotes } from "./pins.ts";

export interface Findings {
  readonly problems: readonly (string | Cause)[];
  readonly notes: readonly string[];
}

/** What an agent's own checks add to those of every host. */
export interface AgentFindings extends Findings {
  readonly product: string;
  /** The installed packages that make this host a server of its agents. */
  readonly serverPackages: readonly string[];
  readonly traits: readonly Trait[];
}

export interface Assessment {
  readonly host: PlannedHost;
  readonly notes: readonly string[];
}

export function downgradeProblem(from: string, request: UpgradeRequest): string | undefined {
  const { to = "" } = request;
  const isDowngrade = (compareVersions(to, from) || (patchOf(to) && patchOf(to) - patchOf(from))) < 0;
  return isDowngrade && !request.allowDowngrade
    ? `It runs ${from}, which is newer: pass --allow-downgrade to go back.`
    : undefined;
}

/** Decides whether a host is upgraded, and gives every reason against it at once. */
export function assess(
  inspection: Inspection,
  request: UpgradeRequest & { readonly to: string },
  gates: Gates,
  agent: AgentFindings,
  configuration?: Findings,
): Assessment {
  const { id, presence, platform, facts, skew } = inspection;
  const daemon = daemonOf(facts);
  const from = daemon?.versions[0] ?? presence.version;
  if (runs(daemon, request.to)) return { host: standing(id, from, "current"), notes: patchNotes(inspection, from) };

  const type = PACKAGE_TYPES.find((each) => each === facts.first("type"));
  const move = { product: agent.product, from, to: request.to, package: type, traits: agent.traits };
  const isMaster = agent.serverPackages.length > 0;
  const problems = [
    isVersion(from) ? downgradeProblem(from, request) : `Belay can't read its version, "${from}".`,
    isMaster && !request.includeMaster
      ? `It also holds ${agent.serverPackages.join(" and ")}, which would be upgraded with it: pass --include-master.`
      : undefined,
    patchOf(request.to) > 0 && (type === "msi" || type === "exe")
      ? `Belay can't tell the installer of ${request.to} from that of its release: name the release alone.`
      : undefined,
    ...facts.all("problem"),
    ...(type ? gateProblems(gates, move) : []),
    ...agent.problems,
    ...(configuration?.problems ?? []),
  ].filter((problem) => problem !== undefined);
  const pins = pinChanges(facts);
  if (problems.length > 0) {
    // Without the option, a host's pins make one problem between them.
    const isOnlyPinned = !request.movePin && problems.length === 1;
    return { host: { ...blockedBy(id, from, problems), ...(isOnlyPinned && pins && { pins }) }, notes: [] };
  }

  const held = facts.all("held");
  const notes = [
    ...gatesOn(gates, move).flatMap((gate) => (gate.action === "warn" ? [gate.reason] : [])),
    ...(held.length > 0 ? [`The hold on ${held.join(", ")} is lifted for the install, and put back.`] : []),
    ...pinNotes(pins),
    ...facts.all("note"),
    ...agent.notes,
    ...(configuration?.notes ?? []),
  ];
  const details = { group: `${presence.os} ${type}`, platform, pid: daemon?.pid, isMaster, skew, pins };
  return { host: { ...standing(id, from, "planned"), ...details }, notes };
}

/** The same for a restart or a reboot, which have no version to judge. `problems` are Belay's own. */
export function assessRestart(
  { id, presence, platform, facts, skew }: Inspection,
  { action }: UpgradeRequest,
  serverPackages: readonly string[],
  problems: readonly string[] = [],
): Assessment {
  const daemon = daemonOf(facts);
  const from = daemon?.versions[0] ?? presence.version;
  const idle = facts.first("current");
  if (idle !== undefined) return { host: standing(id, from, "current", idle), notes: [] };
  const boot = action === "reboot" ? facts.first("boot") : undefined;
  const all = [
    ...(action === "reboot" && serverPackages.length > 0
      ? [`It holds ${serverPackages.join(" and ")}, which its agents depend on: reboot it by itself.`]
      : []),
    ...facts.all("problem"),
    ...(action === "reboot" && !boot ? ["It has no boot id, so nothing could prove a reboot."] : []),
    ...problems,
  ];
  if (all.length > 0) return { host: blockedBy(id, from, all), notes: [] };
  const group = [presence.os, facts.first("type")].filter(Boolean).join(" ");
  return {
    host: { ...standing(id, from, "planned"), group, platform, pid: daemon?.pid, boot, skew },
    notes: facts.all("note"),
  };
}

function blockedBy(id: string, version: string, problems: Findings["problems"]): PlannedHost {
  const causes = problems.map((each) => (typeof each === "string" ? { key: each, sentence: each } : each));
  return { ...standing(id, version, "blocked", causes.map(({ sentence }) => sentence).join(" ")), causes };
}

/** Hosts that come to a release get its newest package, so one that is there already can be left behind. */
function patchNotes({ facts }: Inspection, from: string): string[] {
  const isBehind = (offer: string): boolean =>
    sameVersion(offer, from) && patchOf(offer) > Math.max(patchOf(from), patchOf(facts.first("package") ?? ""));
  const patch = facts.all("offered").find(isBehind);
  return patch ? [`Its source also offers the patch release ${patch}: pass --to ${patch} to take it.`] : [];
}

function gateProblems(gates: Gates, move: Move & { readonly from: string }): string[] {
  const problems = gatesOn(gates, move).flatMap((gate) => {
    if (gate.action === "forbid") return [whyNotTarget(gate, move.to)];
    return gate.action === "block" ? [`Gate ${gate.id}: ${gate.reason}`] : [];
  });
  if (problems.length > 0 || !(compareVersions(move.from, move.to) < 0)) return problems;
  const { hops, problem } = route(gates, move);
  const [first] = hops;
  if (first && hops.length > 1)
    return [`Its route goes through ${first.to}: upgrade it to that first. ${first.reason ?? ""}`.trim()];
  return problem ? [problem] : [];
}

/** Every host of the survey, in its order: those that were assessed, and those that were settled before that. */
export function mergeHosts(
  survey: Survey,
  settled: readonly PlannedHost[],
  assessments: readonly Assessment[],
): PlannedHost[] {
  const byId = new Map([...settled, ...assessments.map(({ host }) => host)].map((host) => [host.id, host]));
  return [...survey.hosts.keys()].flatMap((id) => byId.get(id) ?? []);
}

/** Each note once, with the hosts that it is about. */
export function mergeNotes(assessments: readonly Assessment[]): string[] {
  const pairs = assessments.flatMap(({ host, notes }) => notes.map((note) => ({ id: host.id, note })));
  return [...groupBy(pairs, ({ note }) => note)].map(
    ([note, hosts]) => `${someOf(hosts.map(({ id }) => id))}: ${note}`,
  );
}
