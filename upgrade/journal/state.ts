import type { HostState } from "../model/events.ts";
import { type Plan, reportOf, type Wave } from "../model/plan.ts";
import type { HostReport, Report } from "../model/report.ts";
import type { Amount } from "../model/request.ts";
import type { OrchestrationResult, TimedEntry } from "./entry.ts";

/** All that is known of a run: its plan, with its journal's entries applied. */
export class RunState {
  readonly hosts = new Map<string, HostState>();
  waves: readonly Wave[];
  maxFailures: Amount | undefined;
  halted: string | null = null;
  launch: { readonly jid?: string; readonly marker?: string } | undefined;
  isToldToStop = false;
  result: OrchestrationResult | undefined;
  hasEnded = false;
  lastAt: number | undefined;
  /** The hosts whose `after` command has yet to succeed, each with how it last failed. */
  readonly owed = new Map<string, string | undefined>();

  constructor(readonly plan: Plan) {
    this.waves = plan.waves;
    this.maxFailures = plan.request.maxFailures;
    for (const { id, from, running, outcome, reason } of plan.hosts) {
      const end =
        outcome === "planned"
          ? ({ phase: "queued", reason: null } as const)
          : ({ phase: "done", outcome, reason } as const);
      this.hosts.set(id, { id, from, running, ...end });
    }
  }

  /** Gives the hosts that changed. */
  apply(entry: TimedEntry): HostState[] {
    const started = { phase: "ordered", outcome: undefined, reason: null, startedAt: entry.at } as const;
    this.lastAt = entry.at;
    switch (entry.type) {
      case "order":
        return entry.verb === "start"
          ? this.change(
              entry.hosts.filter((id) => this.isQueued(id)),
              started,
            )
          : [];
      case "launch":
        this.launch = { jid: entry.jid, marker: entry.marker };
        return this.change(entry.hosts, started);
      case "stop":
        this.isToldToStop = true;
        return [];
      case "result":
        this.result = entry.result;
        return [];
      case "phase":
        return this.change([entry.host], {
          phase: entry.phase,
          running: entry.running,
          outcome: undefined,
          reason: null,
          endedAt: undefined,
        });
      case "outcome":
        return this.change([entry.host.id], { ...entry.host, phase: "done", endedAt: entry.at });
      case "turn":
        if (this.plan.request.after !== undefined) for (const id of entry.hosts) this.owed.set(id, undefined);
        return [];
      case "hook":
        // What `before` refused to take out is not ours to put back.
        if ((entry.hook === "before") === (entry.failure !== undefined)) this.owed.delete(entry.host);
        else if (entry.hook === "after") this.owed.set(entry.host, entry.failure);
        return [];
      case "waves":
        this.waves = entry.waves;
        return [];
      case "halted":
        this.halted ??= entry.reason;
        return [];
      case "resumed":
        this.halted = null;
        this.hasEnded = false;
        this.maxFailures = entry.maxFailures ?? this.maxFailures;
        return this.change(
          this.idsWhere((host) => host.outcome === "not-started"),
          { phase: "queued", outcome: undefined, reason: null, endedAt: undefined },
        );
      case "ended":
        this.hasEnded = true;
        return this.change(
          this.idsWhere((host) => host.phase === "queued"),
          { phase: "done", outcome: "not-started", reason: "The run halted first." },
        );
    }
  }

  isQueued(id: string): boolean {
    return this.hosts.get(id)?.phase === "queued";
  }

  idsWhere(fits: (host: HostState) => boolean): string[] {
    return [...this.hosts.values()].filter(fits).map((host) => host.id);
  }

  /** Hosts that were given the order and whose end is not known. */
  unsettled(): string[] {
    return this.idsWhere(({ id }) => this.isUnsettled(id));
  }

  isUnsettled(id: string): boolean {
    const { outcome, phase = "done" } = this.hosts.get(id) ?? {};
    return outcome === "lost" || (phase !== "queued" && phase !== "done");
  }

  get isResumable(): boolean {
    return (
      !this.hasEnded ||
      this.owed.size > 0 ||
      this.idsWhere(({ outcome }) => outcome === "lost" || outcome === "not-started").length > 0
    );
  }

  /** Of a run that has not ended, it tells what the journal knows. */
  report(): Report {
    const lineOf = (host: HostState): HostReport => {
      if (host.outcome) return { ...host, outcome: host.outcome };
      if (host.phase === "queued") return { ...host, outcome: "not-started", reason: "Its turn has not come." };
      return { ...host, outcome: "lost", reason: `Its end is not in the journal. It was last seen ${host.phase}.` };
    };
    const owed = [...this.owed].map(([id, failure]) => ({
      id,
      reason: failure ?? (this.isUnsettled(id) ? "Its end is not known yet." : "The command has not run to its end."),
    }));
    return reportOf(this.planInForce, [...this.hosts.values()].map(lineOf), this.halted, owed);
  }

  /** The plan, with the option that a resumed run may have changed. */
  get planInForce(): Plan {
    return { ...this.plan, request: { ...this.plan.request, maxFailures: this.maxFailures } };
  }

  private change(ids: readonly string[], change: Partial<HostState>): HostState[] {
    return ids.flatMap((id) => {
      const host = this.hosts.get(id);
      if (!host) return [];
      const changed = { ...host, ...change };
      this.hosts.set(id, changed);
      return [changed];
    });
  }
}
