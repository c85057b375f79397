import { counted } from "../../server/base/text/words.ts";
import { SECOND } from "../base/clock.ts";
import { chunks } from "../base/collections.ts";
import type { PlannedHost } from "../model/plan.ts";
import { isFailure } from "../model/report.ts";
import { whyHalt } from "./budget.ts";
import { batchSize } from "./options.ts";
import type { Session } from "./session.ts";
import { promote } from "./waves.ts";

/** How the hosts of one wave are upgraded. The waves, the budget and the report are the same for every way. */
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

  /** `isFresh`: the hosts have only just answered preflight. */
  constructor(
    private readonly session: Session,
    private readonly method: Method,
    private isFresh: boolean,
  ) {
    const hosts = session.state.plan.hosts.filter(({ outcome }) => outcome === "planned");
    this.planned = new Map(hosts.map((host) => [host.id, host]));
  }

  async drive(): Promise<void> {
    const { session, method } = this;
    const { state } = session;
    const { pause = 0 } = state.plan.request;
    await this.lookAgain();
    let isServerChecked = this.isFresh;
    let isFirst = true;
    for (let index = 0; !session.halted.aborted; index++) {
      this.replaceCanaries(index);
      const wave = state.waves[index];
      if (!wave) return;
      if (this.queuedIn(wave.hosts).length === 0) continue;
      if (!isFirst && pause > 0) {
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
      if (session.halted.aborted) return;
      session.emit({ type: "wave", index, waves: state.waves });
      if (!this.isFresh) await method.rollCall(this.queuedIn(wave.hosts));
      this.isFresh = false;
      await method.follow(this.queuedIn(wave.hosts), (id) => this.count(id));
    }
  }

  /** On a resumed run: the hosts say what became of them, and earlier failures count as before. */
  private async lookAgain(): Promise<void> {
    const { state } = this.session;
    const unsettled = state.unsettled().flatMap((id) => this.planned.get(id) ?? []);
    const isLost = (host: PlannedHost): boolean => state.hosts.get(host.id)?.outcome === "lost";
    for (const id of state.idsWhere((host) => host.outcome !== "lost")) this.count(id);
    if (unsettled.length > 0)
      this.session.progress(`Looking at ${counted(unsettled.length, "host")} whose end is not known.`);
    const size = batchSize(state.plan.request, this.planned.size);
    for (const hosts of [unsettled.filter((host) => !isLost(host)), ...chunks(unsettled.filter(isLost), size)]) {
      await this.method.follow(hosts, (id) => this.count(id));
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
    for (const id of canaries) if (state.hosts.get(id)?.outcome === "upgraded") unproven.delete(groupOf(id));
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
