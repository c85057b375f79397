import type { Action, Effect, Lifeline } from "../../model/effect.ts";
import { effectsOf } from "../effects/effects.ts";
import { shareHosts } from "../tasks/play.ts";
import { PlayTask } from "../tasks/play-task.ts";
import type { Run } from "./run.ts";

/** A task at its place in one run. */
export class Step extends PlayTask {
  constructor(
    /** All the runs that hold its play share this. */
    readonly origin: PlayTask,
    private readonly run: Run,
    private readonly index: number,
  ) {
    super(origin.task, origin.context, origin.gap, origin.results);
  }

  get earlier(): Step[] {
    return this.run.steps.slice(0, this.index);
  }

  /** What runs after it, if all goes well. */
  get later(): Step[] {
    const later: Step[] = [];
    let ended: Step | undefined;
    for (const step of this.run.steps.slice(this.index + 1)) {
      if (this.isEndedBy(step)) ended = step;
      if (ended && ended.play === step.play) continue;
      if (!step.context.isRescue || this.context.isRescue) later.push(step);
    }
    return later;
  }

  /** Its effects of these kinds on a lifeline, through a module or a command. */
  effectsOn(lifeline: Lifeline, ...actions: Action[]): Effect[] {
    return effectsOf(this).filter((effect) => effect.lifeline === lifeline && actions.includes(effect.action));
  }

  /** Whether it needs the host that another step acts on. */
  needsHostOf(other: Step): boolean {
    return !this.unread && this.runsOn === "host" && shareHosts(this.play, other.play);
  }

  /** An end on a condition may be meant for just the hosts on which this step acted, unless it acts on all. */
  private isEndedBy(step: Step): boolean {
    if (step.module !== "meta" || !/^end_(play|host)$/.test(String(step.task.args.cmd))) return false;
    const actsOnAll = this.conditions.length === 0 && !this.context.isHandler && !this.keyword("register");
    return step.conditions.length === 0 || !actsOnAll;
  }
}
