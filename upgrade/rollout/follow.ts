import { getOrAdd } from "../../server/base/collections.ts";
import { SECOND } from "../base/clock.ts";
import { type Order, type Platform, statusOf, type Verb } from "../host/protocol.ts";
import type { Reply } from "../model/fleet.ts";
import { commandFor, type PlannedHost } from "../model/plan.ts";
import { Lane } from "./lane.ts";
import { orderOf } from "./options.ts";
import { Poll } from "./poll.ts";
import { platformOf, type Reach } from "./reach.ts";
import type { Session } from "./session.ts";
import { type Ending, RECENT, Watch } from "./watch.ts";

/** How long an order stays good. A frozen host runs it whenever it wakes. */
const ORDER_SECONDS = 120;
/** A restarted agent is away for only a few seconds, so an unanswered question is soon put again. */
const RESTART_ROUND = 1.5 * SECOND;
const VERBS = ["start", "confirm", "cancel", "status"] as const;

/** Hosts that are sent the same script. */
interface Cohort {
  readonly platform: Platform;
  readonly order: Order;
  readonly ids: readonly string[];
}

/** Orders the hosts that are still queued, and follows all of them to their outcomes. */
export class Follower {
  private readonly watches = new Map<string, Watch>();
  private readonly lanes: readonly Lane[];
  private readonly poll: Poll;

  constructor(
    private readonly session: Session,
    private readonly reach: Reach,
    hosts: readonly PlannedHost[],
    private readonly onOutcome: (id: string) => void,
  ) {
    const { clock, state } = session;
    const cohorts = new Map<string, Cohort & { ids: string[] }>();
    for (const host of hosts) {
      const { order, ids } = getOrAdd(cohorts, JSON.stringify([host.platform, host.own]), () => ({
        platform: platformOf(host, reach),
        order: orderOf(state.plan, host),
        ids: [],
      }));
      ids.push(host.id);
      const patience = state.hosts.get(host.id)?.outcome === "lost" ? RECENT : Watch.patience(order);
      this.watches.set(host.id, new Watch(host, order, !state.isQueued(host.id), clock.now() + patience));
    }
    this.lanes = [...cohorts.values()].flatMap((cohort) => VERBS.map((verb) => this.laneFor(cohort, verb)));
    this.poll = new Poll(session, this.lanes);
  }

  async run(): Promise<void> {
    const { clock, halted } = this.session;
    while (this.watches.size > 0) {
      if (halted.aborted) this.withdrawOrders();
      const before = clock.now();
      await this.poll.tick();
      const now = clock.now();
      for (const watch of this.watches.values()) {
        // This machine slept. That says nothing about the hosts.
        if (now - before > 3 * RECENT) watch.limit = Math.max(watch.limit, now + RECENT);
        if (now >= watch.limit) this.end(watch, watch.giveUp(now, this.adviceOn(watch.host)));
      }
    }
  }

  private laneFor(cohort: Cohort, verb: Verb): Lane {
    return new Lane({
      clock: this.session.clock,
      round: cohort.order.action === "restart" && verb === "status" ? RESTART_ROUND : undefined,
      wanted: () => this.wanting(cohort, verb),
      send: (ids) => this.send(cohort, verb, ids),
      read: (job) => this.reach.fleet.read(job),
      hear: (id, reply, sentAt) => this.hear(id, verb, reply, sentAt),
    });
  }

  private wanting({ ids }: Cohort, verb: Verb): string[] {
    const now = this.session.clock.now();
    return ids.filter((id) => {
      const watch = this.watches.get(id);
      return watch?.wants === verb && watch.notBefore <= now && !this.lanes.some((lane) => lane.isWaitingFor(id));
    });
  }

  private async send(cohort: Cohort, verb: Verb, ids: readonly string[]): Promise<string | undefined> {
    const { session } = this;
    const watches = ids.flatMap((id) => this.watches.get(id) ?? []);
    const now = session.clock.now();
    let { order } = cohort;
    if (verb === "start") {
      if (!session.mayStart() || !session.record({ type: "order", verb, hosts: ids })) return undefined;
      // A send that fails may have gone out all the same, so only the host can say.
      for (const watch of watches) watch.ordered(now);
      const expires = Math.ceil(now / SECOND) + Math.min(order.deadline, ORDER_SECONDS);
      order = { ...order, expires, skews: watches.flatMap(({ host }) => host.skew ?? []) };
    } else if (verb !== "status") {
      session.record({ type: "order", verb, hosts: ids });
      order = { ...order, proven: watches.flatMap(({ proof }) => proof?.word ?? []) };
    }
    return this.reach.fleet.send(ids, cohort.platform.script(verb, order));
  }

  private hear(id: string, verb: Verb, reply: Reply, sentAt: number): void {
    const { session } = this;
    const watch = this.watches.get(id);
    const status = statusOf(reply);
    if (reply.isSkipped && verb === "start") watch?.skippedOrder();
    if (!status) watch?.showsLife(session.clock.now());
    if (!watch || !status) return;
    const ending = watch.hear(status, sentAt, session.clock.now());
    const { phase, running } = watch;
    if (ending) this.end(watch, ending);
    else if (phase && phase !== session.state.hosts.get(id)?.phase)
      session.record({ type: "phase", host: id, phase, running });
  }

  private end({ host }: Watch, { outcome, running, reason }: Ending): void {
    this.watches.delete(host.id);
    this.session.settle(host.id, outcome, running, reason);
    this.onOutcome(host.id);
  }

  /** After a halt nothing starts: a host that may have an order on its way is told to refuse it. */
  private withdrawOrders(): void {
    for (const [id, watch] of this.watches) {
      if (watch.wants !== "start") continue;
      if (this.session.state.isQueued(id)) this.watches.delete(id);
      else watch.wants = "cancel";
    }
  }

  private adviceOn(host: PlannedHost): string {
    const { plan } = this.session.state;
    const cause = this.poll.outage ? `${this.poll.outage.cause} ` : "";
    const log = platformOf(host, this.reach).logPath(plan.run);
    return `${cause}Log in by ssh or on its console, and read ${log}. "${commandFor("resume", plan)}" looks again.`;
  }
}
