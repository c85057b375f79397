import { append } from "../../base/collections.ts";
import { listed } from "../../base/text/words.ts";
import { atLeast, type Finding, type Severity } from "../../model/finding.ts";
import type { Plan, Refusal } from "../../model/fix.ts";
import { findingOf } from "../../model/rule.ts";
import { saltNamedByPillar } from "../effects/pillar-names.ts";
import { isNamedForOthers } from "../effects/platforms.ts";
import { placeOfNode, placeOfState, type Step } from "../effects/step.ts";
import { about } from "../fixes/edit/intent.ts";
import { HOSTS, type Host } from "../render/rendering.ts";
import { CUT_OFFS } from "./registry.ts";
import type { StepProblem, StepRule } from "./support/step-rule.ts";
import { isInScope } from "./support/step-rule.ts";
import { isBlank } from "./support/structure/shapes.ts";

const HOST_NAMES: Readonly<Record<string, string>> = { RedHat: "Red Hat", Suse: "SUSE", MacOS: "macOS" };

/** Judges steps of one file. Those that stem from one piece of source, in any run or loop turn, get one finding a rule. */
export function judgeSteps(steps: readonly Step[], rulesFor: (step: Step) => readonly StepRule[]): Finding[] {
  const findings: Finding[] = [];
  for (const sameId of groupedBy(steps, ({ state }) => placeOfState(state).start)) {
    for (const samePlace of groupedBy(sameId, startOfSource)) {
      const [first] = samePlace;
      const everywhere = sameId.filter(({ state }) => state.module === first.state.module);
      findings.push(...judgePlace(rulesFor(first), samePlace, everywhere));
    }
  }
  return findings;
}

/** A list of packages is one piece of source, whichever of them a branch puts first. */
function startOfSource({ state, document, at }: Step): number {
  const list = state.module === "pkg" ? state.arguments.get("pkgs") : undefined;
  return (list?.declaration.document === document ? placeOfNode(document, list.key) : at).start;
}

function groupedBy(steps: readonly Step[], keyOf: (step: Step) => number): Iterable<[Step, ...Step[]]> {
  const groups = new Map<number, [Step, ...Step[]]>();
  for (const step of steps) append(groups, keyOf(step), step);
  return groups.values();
}

function* judgePlace(
  rules: readonly StepRule[],
  steps: readonly Step[],
  everywhere: readonly Step[],
): Iterable<Finding> {
  let isCutOff = false;
  for (const rule of rules) {
    if (isCutOff && CUT_OFFS.includes(rule)) continue;
    const inScope = steps.filter((step) => isInScope(rule.scope, step));
    const all = problemsInRuns(rule, inScope, everywhere);
    const worst = all.find(({ severity }) => all.every((other) => atLeast(severity, other.severity)));
    if (!worst) continue;
    const { step, problem } = worst;
    const hosts = [...new Set(all.flatMap((each) => each.step.run.hosts))];
    // A formula picks such a file by the host's grains, and its map has values for all the others too.
    if (!step.workspace.options.grains && isNamedForOthers(step.document, hosts)) continue;
    const worstHosts = all.flatMap((each) => (each.severity === worst.severity ? each.step.run.hosts : []));
    const fixes = (): (Plan | undefined)[] => {
      const refusal = inScope.map(whyUneditable).find((each) => each !== undefined);
      return refusal ? [refusal] : (rule.fixes?.({ step, everywhere, hosts }) ?? []).map((plan) => about(step, plan));
    };
    yield findingOf(rule, {
      ...problem,
      at: problem.at ?? step.at,
      message: (step.workspace.options.grains ? "" : whichHosts(worstHosts)) + problem.message,
      fixes: rule.fixes && fixes,
    });
    isCutOff ||= CUT_OFFS.includes(rule) && !problem.isRemark;
  }
}

/** A rule's problem with a step, in one run. */
interface InRun {
  readonly step: Step;
  readonly problem: StepProblem;
  readonly severity: Severity;
}

function problemsInRuns(rule: StepRule, steps: readonly Step[], everywhere: readonly Step[]): InRun[] {
  const found: InRun[] = [];
  // Once a host has met the rule at its worst, no other run on it can change the finding.
  const settled = new Set<Host>();
  for (const step of steps) {
    const { run, workspace } = step;
    if (settled.size > 0 && run.hosts.every((host) => settled.has(host))) continue;
    const problem = rule.judge(step, everywhere);
    if (!problem) continue;
    const severity = problem.severity ?? rule.severity;
    found.push({ step, problem, severity });
    if (atLeast(severity, rule.severity) && !workspace.options.exhaustive)
      for (const host of run.hosts) settled.add(host);
  }
  return found;
}

/** A fix edits a list of arguments, and would leave the function that an `extend` gives the state. */
function whyUneditable({ workspace, state }: Step): Refusal | undefined {
  const { fun, declaration } = state;
  if (saltNamedByPillar(workspace, state).length > 0)
    return { reason: "Pillar names what this state acts on, and may name something else for other minions." };
  if (fun !== declaration.fun) return { reason: 'An "extend" gives the state another function.' };
  const list = declaration.moduleEntry?.value;
  const isList = list === undefined || list.kind === "list" || isBlank(list);
  return isList ? undefined : { reason: "The state's arguments are not a list." };
}

/** The start of a message that holds only for some hosts. */
function whichHosts(hosts: readonly Host[]): string {
  const names = (list: readonly Host[]): string => listed(list.map((host) => HOST_NAMES[host] ?? host));
  const others = HOSTS.filter((host) => !hosts.includes(host));
  if (others.length === 0) return "";
  return others.length < 3
    ? `Except on ${names(others)}, `
    : `On ${names(HOSTS.filter((host) => hosts.includes(host)))}, `;
}
