import type { HostState, StepResult, UpgradeEvent } from "./events.ts";
import type { Plan, Wave } from "./plan.ts";
import type { Report } from "./report.ts";

export interface Login {
  readonly url: string;
  readonly user: string;
}

export interface OpenFile {
  readonly path: string;
  readonly text: string;
}

/** What the terminal or the editor provides. */
export interface Surroundings {
  /** Where to look for belay.yaml, upwards. */
  readonly folder: string;
  /** A settings file to use instead. */
  readonly config?: string;
  /** The orchestration as the editor shows it, saved or not. */
  readonly openFile?: OpenFile;
  /** Asked once for each connection, unless BELAY_PASSWORD is set. Keep a password for exactly this URL and user. */
  password(login: Login): Promise<string | undefined>;
  /** The master refused that password: forget it. */
  passwordRefused?(login: Login): void;
  onEvent?(event: UpgradeEvent): void;
  /** Cancels preflight. It has no effect on a run that has started. */
  readonly signal?: AbortSignal;
}

/** Runs a command line on the operator's machine. If it fails, gives how, as the end of "The command …". */
export type RunCommand = (
  command: string,
  how: { readonly variables: Readonly<Record<string, string>>; readonly folder?: string; readonly seconds: number },
) => Promise<string | undefined>;

/** A plan for which nothing has been changed yet. */
export interface Prepared {
  readonly plan: Plan;
  /** `force` accepts the plan's objections. */
  start(options?: { readonly force?: boolean }): Run;
}

export interface Run {
  readonly plan: Plan;
  waves(): readonly Wave[];
  hosts(): readonly HostState[];
  /** No event is emitted before the caller has got the run. */
  readonly report: Promise<Report>;
  /**
   * Starts nothing new. Hosts in flight are followed to their end, and the rest can be resumed.
   * An orchestration starts no further step; once it has ended, this ends the wait for its hosts.
   */
  stop(): void;
}

export interface RunSummary {
  readonly plan: Plan;
  readonly startedAt: number;
  /** The time of its last entry. */
  readonly lastAt: number;
  /** False if the process that drove it was killed, or is still at it. */
  readonly hasEnded: boolean;
  readonly report: Report;
  readonly waves: readonly Wave[];
  readonly hosts: readonly HostState[];
  readonly steps: readonly StepResult[];
  readonly halted: string | null;
  /** Resuming it would look at a host or start one. After a failed canary it would only halt again. */
  readonly canGoOn: boolean;
  /** `running`: a live process drives it. `resumable`: it was stopped or killed, or has `lost` hosts to look at again. */
  readonly state: "running" | "resumable" | "finished";
}

export interface OfferedVersion {
  readonly version: string;
  /** How many of the hosts that answered are offered it, and how many run it. */
  readonly offeredTo: number;
  readonly runningOn: number;
  /** Above the master's version. */
  readonly aboveMaster: boolean;
}
