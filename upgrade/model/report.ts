import { compareVersions } from "../../server/base/versions/version.ts";
import { groupBy } from "../base/collections.ts";
import type { Action, Options } from "./request.ts";

export const OUTCOMES = [
  "upgraded",
  "restarted",
  "rebooted",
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

/** The outcome of a host on which an action has been proved. */
export const DONE = { upgrade: "upgraded", restart: "restarted", reboot: "rebooted" } as const satisfies Record<
  Action,
  Outcome
>;

/** Reasons for a host that is no longer as the plan found it. */
export const UPGRADED_MEANWHILE = "It was upgraded by other means after the plan was made.";
export const REBOOTED_MEANWHILE = "It rebooted after the plan was made.";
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
  readonly action: Action;
  readonly to: string | null;
  readonly options: Options;
  readonly halted: string | null;
  readonly incomplete: Incomplete | null;
  readonly hosts: readonly HostReport[];
  /** The hosts whose `after` command has yet to succeed. */
  readonly afterOwed: readonly Debt[];
}

export interface Debt {
  readonly id: string;
  readonly reason: string;
}

export function isDone(outcome: Outcome | undefined): boolean {
  return Object.values<Outcome | undefined>(DONE).includes(outcome);
}

export function isSuccess(outcome: Outcome): boolean {
  return isDone(outcome) || outcome === "current" || outcome === "planned";
}

/** The outcomes that count against `--max-failures`. */
export function isFailure(outcome: Outcome | undefined): boolean {
  return outcome === "failed" || outcome === "rolled-back" || outcome === "lost";
}

export function succeeded(report: Report, allowOffline = report.options.allowOffline): boolean {
  const isGood = ({ outcome }: HostReport): boolean =>
    isSuccess(outcome) || (outcome === "offline" && allowOffline === true);
  return (
    report.halted === null && report.incomplete === null && report.afterOwed.length === 0 && report.hosts.every(isGood)
  );
}

type Ended = Partial<Pick<HostReport, "outcome" | "from" | "running">>;

export function isDowngrade({ outcome, from, running }: Ended): boolean {
  return outcome === "upgraded" && compareVersions(running ?? "", from ?? "") < 0;
}

/** An outcome as people are shown it. In JSON, a downgrade too is `upgraded`. */
export function outcomeWord(host: Ended): string {
  return isDowngrade(host) ? "downgraded" : (host.outcome ?? "");
}

/** "3 upgraded, 1 offline". */
export function tally(hosts: readonly Ended[]): string {
  const groups = groupBy(hosts, outcomeWord);
  const words = ["downgraded", ...OUTCOMES].filter((word) => groups.has(word));
  return words.map((word) => `${groups.get(word)?.length} ${word}`).join(", ");
}

export function needsRescue({ outcome }: { readonly outcome?: Outcome }): boolean {
  return outcome === "offline" || outcome === "lost";
}
