import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Problem } from "../../model/finding.ts";
import { shareHosts } from "./play.ts";
import type { Step } from "./step.ts";

/** The steps of a playbook in the order in which they run, or those of a role or file that no playbook reaches. */
export interface Run {
  readonly workspace: Workspace;
  readonly project: string;
  readonly steps: readonly Step[];
  /** The notes for limits that kept some steps out. */
  readonly limits: readonly Problem[];
}

/** What runs after the step at an index, if all goes well. */
export function* stepsAfter({ steps }: Run, index: number): Generator<Step> {
  const subject = steps[index];
  let ended: Step | undefined;
  for (let at = index + 1; at < steps.length; at++) {
    const step = steps[at] as Step;
    if (endsPlayAfter(step, subject)) ended = step;
    if (ended && ended.play === step.play) continue;
    if (!step.context.isRescue || subject?.context.isRescue) yield step;
  }
}

/** An end on a condition may be meant for just the hosts on which `subject` acted, unless it acts on all. */
function endsPlayAfter(step: Step, subject: Step | undefined): boolean {
  if (step.module !== "meta" || !/^end_(play|host)$/.test(String(step.task.args.cmd))) return false;
  const actsOnAll = subject?.conditions.length === 0 && !subject.context.isHandler && !subject.keyword("register");
  return step.conditions.length === 0 || !actsOnAll;
}

/** Whether a step needs the host that another one acts on. */
export function needsHostOf(step: Step, subject: Step): boolean {
  return !step.unread && step.runsOn === "host" && shareHosts(step.play, subject.play);
}

/** The first later step that passes a test. */
export function nextStep(run: Run, index: number, test: (step: Step) => boolean): Step | undefined {
  for (const step of stepsAfter(run, index)) if (test(step)) return step;
  return undefined;
}
