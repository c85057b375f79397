import type { Order, Verb } from "../../../upgrade/host/protocol.ts";

export const FROM = "3006.25";
export const TO = "3008.4";
const SECOND = 1000;

export const FAULTS = [
  "answers slowly",
  "misses the first order",
  "is away for a minute",
  "has a wrong clock",
  "installs for 25 minutes",
  "installs for 25 minutes under a daemon that can run nothing",
  "goes offline before its turn",
  "is in another run",
  "can't download",
  "downloads for ever",
  "crashes at start",
  "never reaches the master",
  "keeps its old daemon",
  "dies after its first answer",
  "dies in the install",
  "is frozen past the deadline",
] as const;
export type Fault = (typeof FAULTS)[number];

/** After a reboot nothing brings these back. */
export const FATAL_AT_BOOT: Fault[] = ["crashes at start", "never reaches the master", "dies after its first answer"];

/** What the other actions call the phases of an upgrade. */
const PHASE_NAMES = {
  restart: { downloading: "waiting", installing: "applying", upgraded: "restarted" },
  reboot: { downloading: "waiting", installing: "rebooting", upgraded: "rebooted", "rolled-back": "failed" },
};

/** A stand-in for a host and its script: what it does follows from the time since it took the order. */
export class SimulatedHost {
  acceptedAt?: number;
  installs = 0;
  readonly skew: number;
  private readonly installTime: number;
  private closed?: string;
  private verdict?: { keep: boolean; at: number };
  private orders = 0;
  private thawsAt = 0;
  private diesAt = Number.POSITIVE_INFINITY;

  constructor(
    readonly id: string,
    readonly fault: Fault | undefined,
    usualInstallTime: number,
  ) {
    this.installTime = fault?.startsWith("installs for 25") ? 1500 * SECOND : usualInstallTime;
    this.skew = fault === "has a wrong clock" ? 3600 : 0;
  }

  /** Seconds from the order to a daemon that can answer. */
  private get upAt() {
    return (this.acceptedAt ?? 0) + this.installTime + 4 * SECOND;
  }

  /** The verdict, also where the host reaches it by itself. */
  private verdictBy(now: number, { deadline }: Order) {
    const overdue = (this.acceptedAt ?? 0) + (deadline + 15) * SECOND;
    const isBad = ["never reaches the master", "dies after its first answer", "keeps its old daemon"].includes(
      this.fault,
    );
    const own = this.fault === "crashes at start" ? { keep: false, at: this.upAt } : { keep: !isBad, at: overdue };
    return this.verdict ?? (own.at <= now ? own : undefined);
  }

  stateAt(now: number, order: Order) {
    const state = this.upgradeAt(now, order);
    const names = PHASE_NAMES[order.action];
    if (!names) return { ...state, boot: 1 };
    const hasBooted = order.action === "reboot" && state.pid > 1 && this.fault !== "keeps its old daemon";
    const isGone = hasBooted && state.pid === 3 && FATAL_AT_BOOT.includes(this.fault);
    return {
      ...{ running: FROM, holds: FROM, phase: names[state.phase] ?? state.phase, answers: state.answers && !isGone },
      // After a boot the daemon often gets its old pid again. Without one, it may get a new pid all the same.
      ...(order.action === "reboot" ? { pid: hasBooted || state.phase === "" ? 1 : 2 } : { pid: state.pid }),
      boot: hasBooted ? 2 : 1,
    };
  }

  private upgradeAt(now: number, order: Order) {
    const old = { pid: 1, running: FROM, holds: FROM, answers: this.fault !== "goes offline before its turn" };
    if (this.acceptedAt === undefined) return { ...old, phase: this.closed ?? "" };
    const age = now - this.acceptedAt;
    if (this.fault === "can't download") return { ...old, phase: age < 2 * SECOND ? "downloading" : "failed" };
    if (this.fault === "downloads for ever") return { ...old, phase: "downloading" };
    if (this.fault === "dies in the install") return { ...old, phase: "installing", answers: age < 2 * SECOND };
    if (now < this.upAt) return { ...old, phase: "installing", answers: age < this.installTime };
    const verdict = this.verdictBy(now, order);
    if (verdict && !verdict.keep) {
      const isBack = now > verdict.at + this.installTime;
      return { ...old, pid: 3, phase: isBack ? "rolled-back" : "rolling-back", answers: isBack };
    }
    const isSilent =
      this.fault === "never reaches the master" ||
      now > this.diesAt ||
      (this.fault === "is away for a minute" && age < 60 * SECOND);
    const daemon = this.fault === "keeps its old daemon" ? old : { pid: 2, running: TO };
    return { ...daemon, holds: TO, phase: verdict ? "upgraded" : "proving", answers: !isSilent };
  }

  /** Runs a verb that was sent at this time. Gives its output and when it arrives, unless the job is lost. */
  receive(verb: Verb, order: Order, sentAt: number) {
    if (verb === "start" && this.orders++ === 0) {
      if (this.fault === "misses the first order") return undefined;
      if (this.fault === "is frozen past the deadline") this.thawsAt = sentAt + (order.deadline + 20) * SECOND;
    }
    const now = Math.max(sentAt, this.thawsAt);
    const before = this.stateAt(now, order);
    if (!before.answers) return undefined;
    if (
      this.fault?.endsWith("can run nothing") &&
      this.upgradeAt(now, order).phase === "installing" &&
      now > this.acceptedAt + 30 * SECOND
    )
      return { output: "", at: now + 300 };
    const daemon = `${before.pid},${before.running},${before.holds}`;
    if (verb === "start" && before.phase === "") this.take(order, now);
    if (verb === "cancel" && before.phase === "") this.closed = "failed";
    if (verb === "cancel" && before.phase === "proving") this.verdict = { keep: false, at: now };
    if (verb === "confirm" && before.phase === "proving" && order.proven?.includes(daemon))
      this.verdict = { keep: true, at: now };
    if (before.phase === "proving" && this.fault === "dies after its first answer")
      this.diesAt = Math.min(this.diesAt, now + 2 * SECOND);
    const output = `phase=${this.stateAt(now, order).phase}\nreason=Because.\ndaemon=${daemon}\nboot=${before.boot}\npackage=${before.holds}-1`;
    return { output, at: now + (this.fault === "answers slowly" ? 20 * SECOND : 300) };
  }

  private take({ expires = 0, skews = [] }: Order, now: number) {
    const correction = skews.find(({ identity }) => identity === this.id)?.seconds ?? 0;
    if (now / SECOND + this.skew > expires + correction) this.closed = "failed";
    else if (this.fault === "is in another run") this.closed = "refused";
    else {
      this.acceptedAt = now;
      this.installs++;
    }
  }
}
