import type { Hop } from "../../server/config/gates/route.ts";
import { groupBy } from "../base/collections.ts";
import type { NamedConnection } from "./connection.ts";
import type { PinChange } from "./pin.ts";
import { type Debt, type HostReport, type Incomplete, isSuccess, type Outcome, type Report } from "./report.ts";
import { actionOf, deadlineOf, optionsOf, type UpgradeRequest } from "./request.ts";

/** One thing that blocks a host. Hosts share a cause if they share its `key`, even where their sentences differ. */
export interface Cause {
  readonly key: string;
  readonly sentence: string;
}

/** A host after preflight. Its outcome is `planned`, `current`, `offline` or `blocked`. */
export interface PlannedHost extends HostReport {
  /** Its OS and package type, such as `Debian deb`. Each group gets canaries of its own. */
  readonly group?: string;
  /** Which host script it runs. */
  readonly platform?: string;
  /** Its daemon's process before the upgrade. */
  readonly pid?: string;
  /** Its boot before a reboot. */
  readonly boot?: string;
  /** The id under which it answers after a restart. */
  readonly newId?: string;
  /** In a rollback: what it gets in place of the request's own. */
  readonly own?: Pick<UpgradeRequest, "to" | "movePin">;
  /** It holds the agent's server too. */
  readonly isMaster?: boolean;
  /** Where its clock is off: the name that its script knows it by, and the seconds that it is ahead. */
  readonly skew?: { readonly identity: string; readonly seconds: number };
  /** What `movePin` changes there. A blocked host has this only if nothing but the pin blocks it. */
  readonly pins?: readonly PinChange[];
  /** The parts of a blocked host's reason. */
  readonly causes?: readonly Cause[];
  /** The way that a playbook takes it. */
  readonly route?: readonly Hop[];
}

export interface Wave {
  readonly kind: "master" | "canary" | "batch";
  readonly hosts: readonly string[];
}

/** A step of the user's orchestration, as the master renders it. */
export interface PlannedStep {
  readonly id: string;
  readonly function: string;
  readonly target?: string;
  /** The ids that its target matches, where Belay can tell. */
  readonly hosts?: readonly string[];
}

/** Plain data. Ids, versions and reasons come from hosts: escape them wherever they are shown. */
export interface Plan {
  readonly run: string;
  /** Without its pillar, which may hold secrets. */
  readonly request: Omit<UpgradeRequest, "pillar">;
  /** Whether it had one. Older journals don't say. */
  readonly hasPillar?: boolean;
  readonly connection: NamedConnection;
  /** The request's `newConnection`. */
  readonly destination?: NamedConnection;
  /** Who made the plan, and the folder in which its hooks run. Older journals have neither. */
  readonly operator?: string;
  readonly folder?: string;
  /** How long a wave should take, and the earlier run that shows it, if any. */
  readonly pace?: { readonly seconds: number; readonly run?: string };
  readonly masterVersion: string | null;
  /** Every id that the target matched, once. */
  readonly hosts: readonly PlannedHost[];
  /** Null if `hosts` is sure to be the whole target. Not set where nothing has checked that. */
  readonly incomplete?: Incomplete | null;
  readonly waves: readonly Wave[];
  readonly steps: readonly PlannedStep[];
  /** Sentences to show with the plan. */
  readonly notes: readonly string[];
  /** Notes that say that the run may not be what the user has in mind. */
  readonly warnings?: readonly string[];
  /** Sentences that need a confirmation of their own: with any, the run starts only if forced. */
  readonly objections: readonly string[];
}

/** The hosts that a new plan with `movePin` would take in. */
export function pinnedHosts({ hosts }: Pick<Plan, "hosts">): PlannedHost[] {
  return hosts.filter(({ outcome, pins }) => outcome === "blocked" && pins !== undefined);
}

export interface LeftOut {
  readonly outcome: Outcome;
  readonly ids: readonly string[];
  readonly sentence: string;
}

/** The hosts that the plan leaves out, under each of their causes. */
export function leftOutByCause({ hosts }: Pick<Plan, "hosts">): LeftOut[] {
  const pairs = hosts
    .filter(({ outcome }) => !isSuccess(outcome))
    .flatMap(({ id, outcome, reason, causes = [{ key: reason ?? "", sentence: reason ?? "" }] }) =>
      causes.map((cause) => ({ id, outcome, ...cause })),
    );
  return [...groupBy(pairs, ({ outcome, key }) => `${outcome} ${key}`).values()].flatMap((group) =>
    group.slice(0, 1).map(({ id, outcome, sentence }) => ({
      outcome,
      ids: [...new Set(group.map((each) => each.id))],
      sentence: group.every((each) => each.sentence === sentence) ? sentence : `On ${id}, for one: ${sentence}`,
    })),
  );
}

/** The command that goes on with a run, or plans its unfinished hosts anew. */
export function commandFor(
  flag: "resume" | "retry",
  { run, request }: { readonly run: string; readonly request: Pick<UpgradeRequest, "action"> },
): string {
  return `belay ${actionOf(request)} --${flag} ${run}`;
}

export function reportOf(
  plan: Plan,
  hosts: readonly HostReport[] = plan.hosts,
  halted: string | null = null,
  afterOwed: readonly Debt[] = [],
): Report {
  return {
    run: plan.run,
    action: actionOf(plan.request),
    to: plan.request.to ?? null,
    options: optionsOf(plan.request),
    halted,
    incomplete: plan.incomplete ?? null,
    hosts: hosts.map(({ id, from, running, outcome, reason }) => ({ id, from, running, outcome, reason })),
    afterOwed,
  };
}

/** What becomes of a host on which it goes wrong. A user's own orchestration or playbook has no guard. */
export function safeguardOf({ request, waves }: Plan): string | undefined {
  const seconds = deadlineOf(request);
  if (waves.length === 0 || (request.orchestration ?? request.playbook) !== undefined) return undefined;
  if (request.action === "reboot")
    return `A reboot can't be undone. A host that is not back within ${seconds} s is waited for as long again, and is then lost.`;
  if (request.action !== "restart")
    return request.rollback === false
      ? undefined
      : `A host whose new version doesn't work within ${seconds} s puts the old one back by itself.`;
  if (request.apply === undefined)
    return "Each host's settings are checked before its restart. No older ones are kept to go back to.";
  const where = (request.newConnection ?? request.newId) === undefined ? "answer" : "arrive";
  return `A host that doesn't ${where} within ${seconds} s puts its old settings, id and keys back by itself. Nothing else that the SLS does is undone.`;
}
