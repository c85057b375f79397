import { append } from "../../base/collections.ts";
import { atLeast, type Finding, type Severity } from "../../model/finding.ts";
import { findingOf } from "../../model/rule.ts";
import { placeOfState, type Step } from "../effects/step.ts";
import { HOSTS, type Host } from "../render/rendering.ts";
import type { StepProblem, StepRule } from "./support/step-rule.ts";
import { isBlank } from "./support/structure/shapes.ts";

const HOST_NAMES: Readonly<Record<string, string>> = { RedHat: "Red Hat", Suse: "SUSE", MacOS: "macOS" };

/** The steps that stem from one piece of source: a state in each of its runs, renderings and loop turns. */
export function bySource(steps: readonly Step[], keyOf: (step: Step) => number): Step[][] {
  const groups = new Map<number, Step[]>();
  for (const step of steps) append(groups, keyOf(step), step);
  return [...groups.values()];
}

export function sourceKey({ state }: Step): number {
  return placeOfState(state).start;
}

/** One finding for all runs in which a rule holds: the most severe, with the hosts that it holds on. */
export function judgeSteps(rule: StepRule, steps: readonly Step[], everywhere: readonly Step[]): Finding | undefined {
  const faulty: { step: Step; problem: StepProblem; severity: Severity }[] = [];
  // Once a host has met the rule at its worst, no other run on it can change the finding.
  const settled = new Set<Host>();
  for (const step of steps) {
    if (settled.size > 0 && step.run.hosts.every((host) => settled.has(host))) continue;
    const problem = rule.judge(step, everywhere);
    if (!problem) continue;
    const severity = problem.severity ?? rule.severity;
    faulty.push({ step, problem, severity });
    if (atLeast(severity, rule.severity)) for (const host of step.run.hosts) settled.add(host);
  }
  const worst = faulty.find(({ severity }) => faulty.every((other) => atLeast(severity, other.severity)));
  if (!worst) return undefined;
  const { step, problem } = worst;
  const hosts = [...new Set(faulty.flatMap((each) => each.step.run.hosts))];
  const severeHosts = faulty.flatMap((each) => (each.severity === worst.severity ? each.step.run.hosts : []));
  const fixes = steps.every(isEditable) ? rule.fixes?.({ step, everywhere, hosts }) : [];
  return findingOf(rule, {
    ...problem,
    at: problem.at ?? step.at,
    message: (step.workspace.options.grains ? "" : whichHosts(severeHosts)) + problem.message,
    fixes: fixes?.filter((fix) => fix !== undefined),
  });
}

/** A fix edits a list of arguments, and would leave the function that an `extend` gives the state. */
function isEditable({ state: { fun, declaration } }: Step): boolean {
  const list = declaration.moduleEntry?.value;
  return fun === declaration.fun && (list === undefined || list.kind === "list" || isBlank(list));
}

/** The start of a message that holds only for some hosts. */
function whichHosts(hosts: readonly Host[]): string {
  const names = (list: readonly Host[]): string =>
    list
      .map((host) => HOST_NAMES[host] ?? host)
      .join(", ")
      .replace(/, (?=[^,]*$)/, " and ");
  const others = HOSTS.filter((host) => !hosts.includes(host));
  if (others.length === 0) return "";
  return others.length < 3
    ? `Except on ${names(others)}, `
    : `On ${names(HOSTS.filter((host) => hosts.includes(host)))}, `;
}
