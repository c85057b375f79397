import { basename } from "node:path";
import { someOf } from "../../../server/base/text/words.ts";
import { compareVersions, sameVersion } from "../../../server/base/versions/version.ts";
import type { Hop } from "../../../server/config/gates/route.ts";
import { SECOND } from "../../base/clock.ts";
import { groupBy } from "../../base/collections.ts";
import { UpgradeError } from "../../model/error.ts";
import type { PlannedHost } from "../../model/plan.ts";
import { CHANGED_MEANWHILE, type Outcome, UPGRADED_MEANWHILE } from "../../model/report.ts";
import { deadlineOf } from "../../model/request.ts";
import type { Method } from "../../rollout/rollout.ts";
import type { Session } from "../../rollout/session.ts";
import { HopRun, type Verdict } from "./hop-run.ts";
import { hopInWords } from "./plan.ts";
import type { Playbook } from "./playbook.ts";
import { type Reading, readVersions, runCommand } from "./versions.ts";

/** How long a host that answers gets to show the new version. One that doesn't answer gets the deadline. */
const RESTART_SECONDS = 30;
const REST = 3 * SECOND;

/** Takes the hosts of a wave along their routes, with one run of the playbook for each hop that they share. */
export class HopByHop implements Method {
  private readonly underWay = new Map<string, PlannedHost>();
  private onOutcome: (id: string) => void = () => {};

  constructor(
    private readonly session: Session,
    private readonly playbook: Playbook,
  ) {}

  async rollCall(): Promise<void> {}

  async serverProblem(): Promise<undefined> {}

  async follow(hosts: readonly PlannedHost[], onOutcome: (id: string) => void): Promise<void> {
    const { session, underWay } = this;
    this.onOutcome = onOutcome;
    for (const host of hosts) underWay.set(host.id, host);
    try {
      await this.takeUp(hosts.filter(({ id }) => !session.state.isQueued(id)).map(({ id }) => id));
      while (underWay.size > 0 && !session.halted.aborted) await this.takeNextHop();
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      session.halt(error.message);
    }
    for (const id of underWay.keys()) this.leave(id);
  }

  /** On a resumed run, a host's last hop is judged again before anything new is run on it. */
  private async takeUp(ids: readonly string[]): Promise<void> {
    const runs = ids.length > 0 ? HopRun.all(this.session.state.plan.run) : [];
    for (const [run, members] of groupBy(ids, (id) => runs.find(({ hosts }) => hosts.includes(id))))
      if (run) await this.prove(run, members);
  }

  private async takeNextHop(): Promise<void> {
    const { session, playbook } = this;
    const readings = await this.read([...this.underWay.keys()]);
    const moves = [...this.underWay.values()].flatMap((host) => this.moveOf(host, readings.get(host.id)) ?? []);
    const [first] = moves.toSorted(
      (a, b) =>
        Number(a.hop.mode === "normal") - Number(b.hop.mode === "normal") || compareVersions(a.hop.to, b.hop.to),
    );
    if (!first || session.halted.aborted) return;
    const { hop } = first;
    const ids = moves.filter((move) => hopInWords(move.hop) === hopInWords(hop)).map(({ id }) => id);
    if (!session.record({ type: "order", verb: "start", hosts: ids })) return;
    const run = await HopRun.start(session.state.plan.run, playbook, hop, ids);
    session.progress(
      `Running ${basename(playbook.path)} on ${someOf(ids)}: ${hopInWords(hop)}. Its output is in ${run.log}`,
    );
    for (const id of ids)
      session.record({ type: "phase", host: id, phase: "installing", running: readings.get(id)?.version ?? null });
    await this.prove(run, ids);
  }

  /** A host's next hop. It goes on only from a version of its route, since any other may be behind a gate. */
  private moveOf(
    { id, from, route = [] }: PlannedHost,
    reading: Reading | undefined,
  ): { id: string; hop: Hop } | undefined {
    const { version, fault = null, isReached } = reading ?? {};
    const isUntouched = this.session.state.isQueued(id);
    const stop = [from, ...route.map(({ to }) => to)].findIndex((each) => sameVersion(each, version));
    const hop = route[stop];
    if (hop) return { id, hop };
    if (!isReached) this.end(id, isUntouched ? "offline" : "lost", undefined, fault);
    else if (stop > 0) this.end(id, "current", version, UPGRADED_MEANWHILE);
    else {
      const reason = fault ?? CHANGED_MEANWHILE;
      this.end(id, isUntouched ? "blocked" : "failed", version, reason);
    }
    return undefined;
  }

  private async prove(run: HopRun, ids: readonly string[]): Promise<void> {
    const { session } = this;
    const verdicts = await run.verdicts(session.clock);
    // `serial` stops at a batch that fails. Hosts that it never came to are given the hop again.
    const isCutShort = [...verdicts.values()].some((verdict) => typeof verdict === "object");
    const waiting = new Set(ids.filter((id) => verdicts.get(id) !== "untouched" || !isCutShort));
    for (const id of ids) if (!waiting.has(id)) this.rest(id, session.state.hosts.get(id)?.running ?? null);
    const began = session.clock.now();
    const deadline = deadlineOf(session.state.plan.request);
    while (waiting.size > 0) {
      const seconds = (session.clock.now() - began) / SECOND;
      const arrived: string[] = [];
      for (const [id, reading] of await this.read([...waiting])) {
        const verdict = verdicts.get(id) ?? "untouched";
        const isThere = verdict === "done" && sameVersion(reading.version, run.hop.to);
        const patience = reading.isReached ? Math.min(verdict === "done" ? RESTART_SECONDS : 0, deadline) : deadline;
        if (!isThere && seconds < patience) continue;
        waiting.delete(id);
        if (isThere) arrived.push(id);
        else this.end(id, reading.isReached ? "failed" : "lost", reading.version, failureOf(run, verdict, reading));
      }
      await this.arrive(arrived, run.hop);
      if (waiting.size > 0) await session.clock.sleep(REST);
    }
  }

  private async arrive(ids: readonly string[], { to }: Hop): Promise<void> {
    const { session } = this;
    const { verify, to: target } = session.state.plan.request;
    const checks = verify === undefined ? undefined : await runCommand(this.playbook.fleet, ids, verify);
    for (const id of ids) {
      const { fault, isReached } = checks?.get(id) ?? {};
      if (fault && isReached) this.end(id, "failed", to, `On ${to}, the --verify command ${fault}`);
      else if (fault) this.end(id, "lost", undefined, `On ${to}, it stopped answering. ${fault}`);
      else if (sameVersion(to, target)) this.end(id, "upgraded", to, null);
      else this.rest(id, to);
    }
  }

  /** Marks a host as between two hops. */
  private rest(id: string, running: string | null): void {
    this.session.record({ type: "phase", host: id, phase: "waiting", running });
  }

  /** After a halt no further hop starts. A host whose last one is unproved stays for `--resume` to look at. */
  private leave(id: string): void {
    const { phase, from, running = null } = this.session.state.hosts.get(id) ?? {};
    const where = sameVersion(from, running) ? "first" : `on its way, at ${running}`;
    if (phase === "waiting" || phase === "ordered")
      this.session.settle(id, "not-started", running, `The run halted ${where}.`);
    else if (phase === "installing") this.session.settle(id, "lost", null, "The run halted before its hop was proved.");
    this.underWay.delete(id);
  }

  private read(ids: readonly string[]): Promise<Map<string, Reading>> {
    return readVersions(this.playbook.fleet, ids, this.playbook.versionCommand);
  }

  private end(id: string, outcome: Outcome, running: string | undefined, reason: string | null): void {
    this.underWay.delete(id);
    this.session.settle(id, outcome, running ?? null, reason);
    this.onOutcome(id);
  }
}

function failureOf({ hop, log }: HopRun, verdict: Verdict, { version, fault }: Reading): string {
  const cause =
    typeof verdict === "object"
      ? verdict.fault
      : verdict === "untouched"
        ? "The playbook ran no task on it."
        : (fault ?? `The playbook ended well, but it runs ${version}.`);
  return `Its hop ${hopInWords(hop)} did not hold. ${cause.replace(/\.?$/, ".")} Nothing was rolled back: see ${log}`;
}
