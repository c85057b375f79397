import type { Options } from "./request.ts";

export const OUTCOMES = [
  "upgraded",
  "current",
  "planned",
  "offline",
  "blocked",
  "not-started",
  "failed",
  "rolled-back",
  "lost",
] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Reasons for a host that is no longer as the plan found it. */
export const UPGRADED_MEANWHILE = "It was upgraded by other means after the plan was made.";
export const CHANGED_MEANWHILE = "Its version changed after the plan was made: run the upgrade again.";

export interface HostReport {
  readonly id: string;
  readonly from: string | null;
  /** What its daemon last said; null if it doesn't answer. */
  readonly running: string | null;
  readonly outcome: Outcome;
  readonly reason: string | null;
}

/** Why the target may hold hosts that the report doesn't. */
export interface Incomplete {
  readonly reason: string;
  /** Those of them that Belay knows by name. */
  readonly mayMatch: readonly string[];
}

/** As schemas/report.schema.json describes. */
export interface Report {
  readonly run: string;
  readonly to: string | null;
  readonly options: Options;
  readonly halted: string | null;
  readonly incomplete: Incomplete | null;
  readonly hosts: readonly HostReport[];
}

export function isSuccess(outcome: Outcome): boolean {
  return outcome === "upgraded" || outcome === "current" || outcome === "planned";
}

/** The outcomes that count against `--max-failures`. */
export function isFailure(outcome: Outcome | undefined): boolean {
  return outcome === "failed" || outcome === "rolled-back" || outcome === "lost";
}

export function succeeded(report: Report): boolean {
  return (
    report.halted === null && report.incomplete === null && report.hosts.every(({ outcome }) => isSuccess(outcome))
  );
}

/** "3 upgraded, 1 offline". */
export function tally(hosts: readonly { readonly outcome?: Outcome }[]): string {
  return OUTCOMES.map((outcome) => [hosts.filter((host) => host.outcome === outcome).length, outcome] as const)
    .filter(([count]) => count > 0)
    .map(([count, outcome]) => `${count} ${outcome}`)
    .join(", ");
}

export function needsRescue({ outcome }: { readonly outcome?: Outcome }): boolean {
  return outcome === "offline" || outcome === "lost";
}
