import { counted, someOf } from "../../server/base/text/words.ts";
import { SECOND } from "../base/clock.ts";
import { chunks } from "../base/collections.ts";
import { spokenTime } from "../base/time.ts";
import type { PlannedHost } from "../model/plan.ts";
import { isDone, isFailure } from "../model/report.ts";
import { whyHalt } from "./budget.ts";
import { Hooks } from "./hooks.ts";
import { batchSize } from "./options.ts";
import type { Session } from "./session.ts";
import { promote } from "./waves.ts";
import { opensAt } from "./window.ts";

/** How the hosts of one wave are changed. The waves, the hooks, the window, the budget and the report are the same for every way. */
export interface Method {
  /** Settles the hosts that should get no order after all. */
  rollCall(hosts: readonly PlannedHost[]): Promise<void>;
  /** Starts the queued hosts unless the run has halted, and settles those and the others. */
  follow(hosts: readonly PlannedHost[], onOutcome: (id: string) => void): Promise<void>;
  /** Why agents may not follow their server yet, if so. */
  serverProblem(): Promise<string | undefined>;
}

export class Rollout {
  private readonly planned: ReadonlyMap<string, PlannedHost>;
  private readonly failed = new Set<string>();
  private readonly hooks: Hooks;

  /** `isFresh`: the hosts have only just answered preflight. */
  constructor(
    private readonly session: Session,
    private readonly method: Method,
    private isFresh: boolean,
  ) {
    const hosts = session.state.plan.hosts.filter(({ outcome }) => outcome === "planned");
    this.planned = new Map(hosts.map((host) => [host.id, host]));
    this.hooks = new Hooks(session);
  }

  async drive(): Promise<void> {
    const { session, method } = this;
    const { state } = session;
    const { pause = 0 } = state.plan.request;
    await this.lookAgain();
    await this.awaitWindow();
    let isServerChecked = this.isFresh;
    let isFirst = true;
    for (let index = 0; !session.halted.aborted; index++) {
      this.replaceCanaries(index);
      const wave = state.waves[index];
      if (!wave) return;
      if (this.queuedIn(wave.hosts).length === 0) continue;
      if (!isFirst && pause > 0 && session.mayStart()) {
        session.progress(`Pausing for ${pause} s.`);
        await session.clock.sleep(pause * SECOND, session.halted);
      }
      isFirst = false;
      if (wave.kind === "master") isServerChecked = false;
      else if (!isServerChecked && !session.halted.aborted) {
        const problem = await method.serverProblem();
        if (problem) session.halt(problem);
        isServerChecked = true;
      }
      if (!session.mayStart()) return;
      session.emit({ type: "wave", index, waves: state.waves });
      if (!this.isFresh) await method.rollCall(this.queuedIn(wave.hosts));
      this.isFresh = false;
      await this.giveTurns(this.queuedIn(wave.hosts));
    }
  }

  private async awaitWindow(): Promise<void> {
    const { session } = this;
    const { clock, halted, state } = session;
    const opens = opensAt(state.plan.request);
    if (clock.now() >= opens || halted.aborted) return;
    session.progress(`Waiting for the window, which opens at ${spokenTime(opens)}.`);
    this.isFresh = false;
    // A timer stands still while this machine sleeps.
    while (clock.now() < opens && !halted.aborted)
      await clock.sleep(Math.min(opens - clock.now(), 30 * SECOND), halted);
  }

  /** Hosts that were never put back in service count against the batch, so a wave may go in parts. */
  private async giveTurns(hosts: readonly PlannedHost[]): Promise<void> {
    const { session, hooks } = this;
    const { plan, owed } = session.state;
    const waiting = [...hosts];
    while (waiting.length > 0 && session.mayStart()) {
      const room = batchSize(plan.request, this.planned.size) - owed.size;
      if (room <= 0)
        return session.halt(`The hosts that are still out of service fill the batch: ${someOf([...owed.keys()])}.`);
      await this.follow(await hooks.before(waiting.splice(0, room), (id) => this.count(id)));
    }
  }

  private async follow(hosts: readonly PlannedHost[]): Promise<void> {
    await this.method.follow(hosts, (id) => {
      this.count(id);
      this.hooks.after(id);
    });
    await this.hooks.settle();
  }

  /** On a resumed run: the hosts say what became of them, and earlier failures count as before. */
  private async lookAgain(): Promise<void> {
    const { state } = this.session;
    const unsettled = state.unsettled().flatMap((id) => this.planned.get(id) ?? []);
    const isLost = (host: PlannedHost): boolean => state.hosts.get(host.id)?.outcome === "lost";
    for (const id of state.idsWhere((host) => host.outcome !== "lost")) this.count(id);
    if (unsettled.length > 0)
      this.session.progress(`Looking at ${counted(unsettled.length, "host")} whose end is not known.`);
    for (const id of [...state.owed.keys()]) this.hooks.after(id);
    const size = batchSize(state.plan.request, this.planned.size);
    for (const hosts of [unsettled.filter((host) => !isLost(host)), ...chunks(unsettled.filter(isLost), size)]) {
      await this.follow(hosts);
    }
  }

  private count(id: string): void {
    const { session } = this;
    if (!isFailure(session.state.hosts.get(id)?.outcome)) return;
    this.failed.add(id);
    const reason = whyHalt(session.state, id, this.failed.size, this.planned.size);
    if (reason) session.halt(reason);
  }

  /** A canary that dropped out has shown nothing, so another of its kind goes first. */
  private replaceCanaries(index: number): void {
    const { state } = this.session;
    if (state.waves[index]?.kind !== "batch" || state.waves[index - 1]?.kind !== "canary") return;
    const canaries = state.waves.filter(({ kind }) => kind === "canary").flatMap(({ hosts }) => hosts);
    const groupOf = (id: string): string | undefined => this.planned.get(id)?.group;
    const unproven = new Set(canaries.map(groupOf));
    for (const id of canaries) if (isDone(state.hosts.get(id)?.outcome)) unproven.delete(groupOf(id));
    const waiting = this.queuedIn(state.waves.slice(index).flatMap(({ hosts }) => hosts));
    const substitutes = waiting.filter(({ group }) => unproven.delete(group)).map(({ id }) => id);
    const size = batchSize(state.plan.request, this.planned.size);
    if (substitutes.length > 0)
      this.session.record({ type: "waves", waves: promote(state.waves, index, substitutes.slice(0, size)) });
  }

  private queuedIn(ids: readonly string[]): PlannedHost[] {
    return ids.filter((id) => this.session.state.isQueued(id)).flatMap((id) => this.planned.get(id) ?? []);
  }
}
