import { someOf } from "../../../server/base/text/words.ts";
import { sameVersion } from "../../../server/base/versions/version.ts";
import { fieldsOf, textsOf } from "../../base/json.ts";
import type { Call } from "../../connections/master.ts";
import { lastLine } from "../../local/process.ts";
import type { Project } from "../../local/project.ts";
import { UpgradeError } from "../../model/error.ts";
import type { PlannedHost, PlannedStep } from "../../model/plan.ts";
import { deadlineOf, TARGET_TYPES, type TargetType, type UpgradeRequest } from "../../model/request.ts";
import type { OpenFile } from "../../model/run.ts";
import { downgradeProblem } from "../../preflight/assess.ts";
import { offline, standing } from "../../preflight/inspect.ts";
import { objectionsTo } from "../../preflight/objections.ts";
import type { Draft, Planning } from "../../preflight/planning.ts";
import type { SaltFleet } from "../fleet.ts";
import { surveyWithMaster } from "../preflight.ts";
import { belowTarget } from "../server.ts";
import { compareWithMaster, ownCopyOf } from "./own-copy.ts";

/** Runners that send to minions of their own choosing. */
const REACHING_RUNNERS = /^(state\.(orch\w*|sls)|salt\.execute)$/;
const MATCHERS = new Set<string>([...TARGET_TYPES, "grain_pcre", "pillar", "pillar_pcre", "ipcidr"]);

interface Step extends PlannedStep {
  readonly order: number;
  readonly arguments: Readonly<Record<string, unknown>>;
}

/** The hosts that the orchestration is given: those that answered, and that nothing speaks against. */
export function participants(hosts: readonly PlannedHost[]): string[] {
  return hosts.filter(({ outcome }) => outcome === "planned" || outcome === "current").map(({ id }) => id);
}

export function orchestrationCall(
  name: string,
  sls: string,
  request: UpgradeRequest,
  minions: readonly string[],
  more: object = {},
): Call {
  const pillar = { ...request.pillar, minions, ...(request.to === undefined ? {} : { version: request.to }) };
  return { function: name, keywords: { mods: sls, pillar, ...more } };
}

export async function planOrchestration(
  fleet: SaltFleet,
  planning: Planning,
  project: Project,
  sls: string,
  openFile?: OpenFile,
): Promise<Draft> {
  const { request } = planning;
  const [master, survey] = await surveyWithMaster(fleet, planning);
  const hosts = [...survey.hosts].map(([id, host]) => {
    if (typeof host === "string") return offline(id, host);
    const problem = host.refusal ?? downgradeProblem(host.version, request);
    return standing(
      id,
      host.version,
      problem ? "blocked" : sameVersion(host.version, request.to) ? "current" : "planned",
      problem,
    );
  });
  const minions = participants(hosts);
  planning.progress(`Having the master render ${sls}.`);
  const steps =
    minions.length === 0
      ? []
      : await renderSteps(fleet, orchestrationCall("state.orchestrate_show_sls", sls, request, minions), sls);
  const own = ownCopyOf(project, sls, openFile);
  const objections = own ? objectionsTo(project, own.path) : [];
  const planned: PlannedStep[] = [];
  for (const step of steps) {
    const { id, function: name, target } = step;
    const reached = await reachOf(fleet, step);
    const outside = reached?.filter((host) => !survey.hosts.has(host)) ?? [];
    if (!reached) objections.push(`Belay can't tell which hosts the step "${id}" reaches.`);
    if (outside.length > 0) objections.push(`The step "${id}" reaches outside the target: ${someOf(outside)}.`);
    planned.push({ id, function: name, target, hosts: target === undefined ? undefined : reached });
  }
  const comparison = own && steps.length > 0 ? await compareWithMaster(fleet, project, own, sls) : undefined;
  return {
    masterVersion: master,
    incomplete: survey.incomplete ?? null,
    hosts,
    waves: minions.length === 0 ? [] : [{ kind: "batch", hosts: minions }],
    steps: planned,
    notes: [
      ...survey.notes,
      ...(belowTarget(master, request.to)
        ? [`The master runs ${master}: the orchestration has to upgrade it first.`]
        : []),
      ...(request.to === undefined
        ? [
            `With no --to, Belay then waits up to ${deadlineOf(request)} s for each host's version to change. If none should, shorten --deadline.`,
          ]
        : []),
      "No guard is armed: a host that this orchestration breaks is not rolled back.",
    ],
    warnings: comparison === undefined ? [] : [comparison],
    objections,
  };
}

/** The master's own copy is the one that runs. */
async function renderSteps(fleet: SaltFleet, call: Call, sls: string): Promise<Step[]> {
  const answer = await fleet.master.runner(call);
  const [high = answer] = Object.values(fieldsOf(answer));
  if (typeof high === "string" || Array.isArray(high)) {
    const said = typeof high === "string" ? lastLine(high) : textsOf(high)[0]?.split("\n")[0];
    throw new UpgradeError(`The master can't render ${sls}: ${said}`, "orchestration");
  }
  const steps = Object.entries(fieldsOf(high)).flatMap(([id, declarations]) =>
    Object.entries(fieldsOf(declarations)).flatMap(([module, list]): Step[] => {
      if (!Array.isArray(list)) return [];
      const given: Record<string, unknown> = Object.assign({ name: id }, ...list.map(fieldsOf));
      const name = `${module}.${list.find((item) => typeof item === "string")}`;
      const target = module === "salt" && given.tgt !== undefined ? String(given.tgt) : undefined;
      const order = given.order === "last" ? Number.MAX_SAFE_INTEGER : Number(given.order) || 0;
      return [{ id, function: name, target, order, arguments: given }];
    }),
  );
  if (steps.length === 0) throw new UpgradeError(`${sls} has no steps on the master.`, "orchestration");
  return steps.sort((a, b) => a.order - b.order);
}

/** The minions that a step sends to; `undefined` if Belay can't tell. */
async function reachOf(fleet: SaltFleet, step: Step): Promise<readonly string[] | undefined> {
  const { name, tgt, tgt_type, expr_form, ssh } = step.arguments;
  const targetType = String(tgt_type ?? expr_form ?? "glob") as TargetType;
  const isOpaque =
    step.function === "salt.parallel_runners" ||
    (step.function === "salt.runner" && REACHING_RUNNERS.test(String(name))) ||
    (step.target !== undefined && (ssh || !MATCHERS.has(targetType)));
  if (isOpaque) return undefined;
  if (step.target === undefined) return [];
  return await fleet.match({ target: Array.isArray(tgt) ? textsOf(tgt) : step.target, targetType });
}
