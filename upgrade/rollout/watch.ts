import { sameVersion } from "../../server/base/versions/version.ts";
import { SECOND } from "../base/clock.ts";
import { type Order, runs, type Status, type Verb } from "../host/protocol.ts";
import type { Phase } from "../model/events.ts";
import type { PlannedHost } from "../model/plan.ts";
import { DONE, type Outcome } from "../model/report.ts";
import { actionOf } from "../model/request.ts";
import { guardSeconds, LEAST_GUARD_SECONDS } from "./options.ts";

/** Between the two answers that prove a daemon. */
export const SETTLE = 5 * SECOND;
/** Each question is a job on a host that is busy replacing its agent. */
const REST = 3 * SECOND;
/** How long a restarted daemon may report the wrong version before it is sent back. */
const DISAGREEMENT = 30 * SECOND;
/** An answer older than this no longer shows that a host can be reached. */
export const RECENT = 60 * SECOND;
/** How much longer a host is waited for that answers, and is still at work. A slow disk can make rpm take this long. */
const OVERTIME = 1800 * SECOND;
const MOST_STARTS = 3;
/** A question can overtake an order, so an order counts as missed only after this long. */
const DELIVERY = 20 * SECOND;

const PHASES: ReadonlyMap<string, Phase> = new Map([
  ["accepted", "ordered"],
  ...Object.values(DONE).map((phase) => [phase, "proving"] as const),
  ...(
    [
      "downloading",
      "waiting",
      "installing",
      "applying",
      "restarting",
      "rebooting",
      "verifying",
      "proving",
      "rolling-back",
    ] as const
  ).map((phase) => [phase, phase] as const),
]);
const BEFORE_INSTALL = new Set(["", "accepted", "downloading", "waiting"]);
const AT_WORK = new Set(["installing", "applying", "restarting", "rebooting", "verifying", "rolling-back"]);

export interface Ending {
  readonly outcome: Outcome;
  readonly running: string | null;
  readonly reason: string | null;
}

/** Follows one host from its order to its outcome. Only what its daemon answers counts. */
export class Watch {
  wants: Verb;
  notBefore = 0;
  /** The daemon that has reported the target, and when we first heard it. */
  proof: { readonly word: string; readonly at: number } | undefined;
  /** When each order went out. */
  private readonly starts: number[] = [];
  private readonly phasesSeen = new Set<string>();
  private skips = 0;
  private acceptedBy: number | undefined;
  private overtimeEnds: number | undefined;
  private disagreesSince: number | undefined;
  private last: { readonly status: Status; readonly at: number } | undefined;

  /** `limit`: when to give up, unless the host says something that moves it. */
  constructor(
    readonly host: PlannedHost,
    private readonly order: Order,
    isOrdered: boolean,
    public limit: number,
  ) {
    this.wants = isOrdered ? "status" : "start";
  }

  static patience({ deadline }: Order): number {
    return (deadline + guardSeconds(deadline)) * SECOND;
  }

  get phase(): Phase | undefined {
    return PHASES.get(this.last?.status.phase ?? "");
  }

  get running(): string | null {
    return this.last?.status.daemon?.versions[0] ?? null;
  }

  ordered(now: number): void {
    this.starts.push(now);
    this.wants = "status";
  }

  /** The host lacked a piece of its script, so the order can go again at once. */
  skippedOrder(): void {
    if (this.wants === "status" && !this.phase && this.skips++ < MOST_STARTS) this.wants = "start";
  }

  hear(status: Status, sentAt: number, now: number): Ending | undefined {
    this.last = { status, at: now };
    this.wants = "status";
    this.notBefore = now + REST;
    this.moveLimit(status, now);
    this.showsLife(now);
    const action = actionOf(this.order);
    const isOnOldVersion =
      action === "upgrade"
        ? runs(status.daemon, status.package) || runs(status.daemon, this.host.from)
        : status.daemon !== undefined;
    switch (status.phase) {
      case "":
        if (this.starts.some((at) => sentAt - at < DELIVERY)) return undefined;
        this.wants = this.mayOrderAgain(now) ? "start" : "cancel";
        return undefined;
      case "refused":
        return this.ending("blocked", status.reason);
      case "stranded":
        return this.ending("failed", status.reason);
      case "failed":
      case "rolled-back":
        return isOnOldVersion ? this.ending(status.phase, status.reason) : undefined;
      case "proving":
      case DONE[action]:
        return this.prove(status, sentAt, now);
      default:
        return undefined;
    }
  }

  /** Any answer counts, also an error from a daemon whose files are being replaced under it. */
  showsLife(now: number): void {
    if (this.last && !AT_WORK.has(this.last.status.phase)) return;
    this.overtimeEnds ??= this.limit + OVERTIME;
    this.limit = Math.max(this.limit, Math.min(now + Watch.patience(this.order), this.overtimeEnds));
  }

  /** The outcome once the limit has passed. `silence` is for a host that doesn't answer. */
  giveUp(now: number, silence: string): Ending {
    if (!this.last || now - this.last.at > RECENT) {
      const seen = this.phase ? ` It was last seen ${this.phase}.` : "";
      return { outcome: "lost", running: null, reason: `No answer by the end.${seen} ${silence}` };
    }
    const { status } = this.last;
    const action = actionOf(this.order);
    const change = action === "upgrade" ? "install" : action;
    // The host itself refuses to install this late.
    if (BEFORE_INSTALL.has(status.phase) && this.acceptedBy !== undefined)
      return this.ending("failed", `The ${change} did not start within ${this.order.deadline} s, and no longer can.`);
    const holds = `its daemon reports ${status.daemon?.versions.join(" and ")} and its package is ${status.package}`;
    return this.ending(
      "lost",
      `It answers, but its ${action} has not ended well: it is in the phase "${status.phase}", ${holds}. ${silence}`,
    );
  }

  private mayOrderAgain(now: number): boolean {
    return (
      this.starts.length - this.skips < MOST_STARTS && now - (this.starts[0] ?? now) < this.order.deadline * SECOND
    );
  }

  private moveLimit(status: Status, now: number): void {
    const patience = Watch.patience(this.order);
    if (status.phase !== "") this.acceptedBy ??= now;
    const extend = (limit: number): void => {
      this.limit = Math.max(this.limit, limit);
    };
    if (status.installingFor !== undefined) extend(now - status.installingFor * SECOND + patience);
    else if (BEFORE_INSTALL.has(status.phase) && this.acceptedBy !== undefined)
      extend(Math.min(now, this.acceptedBy + this.order.deadline * SECOND) + patience);
    // A host that comes back late, or reaches a new phase late, gets the time to finish it. There are few phases.
    if (!this.phasesSeen.has(status.phase)) extend(now + LEAST_GUARD_SECONDS * SECOND);
    this.phasesSeen.add(status.phase);
  }

  /** Whether an answer is that of a host on which the action has worked. */
  private fits({ daemon, package: installed, boot }: Status): boolean {
    const { to } = this.order;
    const action = actionOf(this.order);
    if (action === "upgrade") return runs(daemon, to) && sameVersion(installed, to);
    // A new daemon runs whatever is installed, which may be newer than what the old one ran.
    return runs(daemon, daemon?.versions[0]) && (action === "restart" || (Boolean(boot) && boot !== this.host.boot));
  }

  private prove(status: Status, sentAt: number, now: number): Ending | undefined {
    const { phase, reason, daemon } = status;
    const done = DONE[actionOf(this.order)];
    if (!daemon || !this.fits(status)) {
      this.proof = undefined;
      this.disagreesSince ??= now;
      if (phase === "proving" && sentAt - this.disagreesSince > DISAGREEMENT) this.wants = "cancel";
      return undefined;
    }
    this.disagreesSince = undefined;
    // After a reboot a new daemon can get the old pid. The boot id or the host's own check settles that.
    if (daemon.pid === this.host.pid && phase === "proving" && done !== "rebooted") return undefined;
    if (this.proof?.word !== daemon.word) this.proof = { word: daemon.word, at: now };
    this.notBefore = this.proof.at + SETTLE;
    if (phase === "proving") this.wants = "confirm";
    return phase === done && sentAt >= this.notBefore ? this.ending(done, reason) : undefined;
  }

  private ending(outcome: Outcome, reason: string): Ending {
    return { outcome, running: this.running, reason: reason || null };
  }
}
