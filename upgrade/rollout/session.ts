import type { Clock } from "../base/clock.ts";
import type { Entry, Journal } from "../journal/entry.ts";
import type { RunState } from "../journal/state.ts";
import { UpgradeError } from "../model/error.ts";
import type { UpgradeEvent } from "../model/events.ts";
import { commandFor } from "../model/plan.ts";
import { isDowngrade, type Outcome } from "../model/report.ts";
import type { Run, RunCommand } from "../model/run.ts";
import { whyTooLate } from "./window.ts";

/** One process's time in charge of a run. Every change goes through the journal, then out as an event. */
export class Session {
  private readonly halting = new AbortController();
  private isCutOff = false;
  /** What a request to stop does. An orchestration has a way of its own. */
  onStop = (): void => this.halt(`Stopped on request. To go on: ${commandFor("resume", this.state.plan)}`);

  constructor(
    readonly state: RunState,
    readonly clock: Clock,
    private readonly journal: Journal,
    readonly emit: (event: UpgradeEvent) => void,
    readonly runCommand: RunCommand,
  ) {}

  /** Fires when nothing new may start. */
  get halted(): AbortSignal {
    return this.halting.signal;
  }

  /** Whether a host may start now. The end of the window halts the run. */
  mayStart(): boolean {
    const { plan } = this.state;
    const reason = whyTooLate(plan.request, this.clock.now());
    if (reason) this.halt(`${reason} To go on: ${commandFor("retry", plan)}`);
    return !this.halted.aborted;
  }

  /** False if the journal could not be written. That halts the run, but hosts in flight are still followed. */
  record(entry: Entry): boolean {
    const timed = { ...entry, at: this.clock.now() };
    let isWritten = true;
    try {
      this.journal.append(timed);
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      isWritten = false;
      if (entry.type !== "halted") this.halt(error.message);
      if (entry.type === "order" || entry.type === "launch" || entry.type === "turn") return false;
    }
    for (const host of this.state.apply(timed)) this.emit({ type: "host", host });
    return isWritten;
  }

  settle(id: string, outcome: Outcome, running: string | null, reason: string | null): void {
    const host = { id, from: this.state.hosts.get(id)?.from ?? null, running, outcome, reason };
    if (isDowngrade(host)) host.reason ??= `It went back from ${host.from} to ${running}.`;
    this.record({ type: "outcome", host });
  }

  halt(reason: string): void {
    if (this.halted.aborted) return;
    this.halting.abort();
    this.record({ type: "halted", reason });
    this.emit({ type: "halted", reason });
  }

  progress(message: string): void {
    this.emit({ type: "progress", message });
  }

  /** Takes the result of each try to reach the fleet, and says when an outage begins and ends. */
  reportOutage(cause: string | undefined): void {
    if (this.isCutOff === (cause !== undefined)) return;
    this.isCutOff = !this.isCutOff;
    this.emit({ type: "outage", cause: cause ?? null });
  }

  /** Sets `drive` going, and closes the journal after it. */
  run(drive: () => Promise<void>): Run {
    const { state } = this;
    let isOver = false;
    const report = this.clock
      .sleep(0)
      .then(drive)
      .then(() => {
        if (!state.hasEnded) this.record({ type: "ended" });
        return state.report();
      })
      .finally(() => {
        isOver = true;
        this.journal.close();
      });
    return {
      plan: state.plan,
      waves: () => state.waves,
      hosts: () => [...state.hosts.values()],
      report,
      stop: () => {
        if (!isOver) this.onStop();
      },
    };
  }
}
