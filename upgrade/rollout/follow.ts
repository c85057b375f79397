import { SECOND } from "../base/clock.ts";
import { type Order, type Platform, statusOf, type Verb } from "../host/protocol.ts";
import type { Reply } from "../model/fleet.ts";
import type { PlannedHost } from "../model/plan.ts";
import { Lane } from "./lane.ts";
import { orderOf } from "./options.ts";
import { Poll } from "./poll.ts";
import { platformOf, type Reach } from "./reach.ts";
import type { Session } from "./session.ts";
import { type Ending, RECENT, Watch } from "./watch.ts";

/** How long an order stays good. A frozen host runs it whenever it wakes. */
const ORDER_SECONDS = 120;
const VERBS = ["start", "confirm", "cancel", "status"] as const;

/** Orders the hosts that are still queued, and follows all of them to their outcomes. */
export class Follower {
  private readonly watches = new Map<string, Watch>();
  private readonly order: Order;
  private readonly lanes: readonly Lane[];
  private readonly poll: Poll;

  constructor(
    private readonly session: Session,
    private readonly reach: Reach,
    hosts: readonly PlannedHost[],
    private readonly onOutcome: (id: string) => void,
  ) {
    const { clock, state } = session;
    this.order = orderOf(state.plan);
    for (const host of hosts) {
      const patience = state.hosts.get(host.id)?.outcome === "lost" ? RECENT : Watch.patience(this.order);
      this.watches.set(host.id, new Watch(host, this.order, !state.isQueued(host.id), clock.now() + patience));
    }
    const platforms = new Set(hosts.map((host) => platformOf(host, reach)));
    this.lanes = [...platforms].flatMap((platform) => VERBS.map((verb) => this.laneFor(platform, verb)));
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

  private laneFor(platform: Platform, verb: Verb): Lane {
    return new Lane({
      clock: this.session.clock,
      wanted: () => this.wanting(platform, verb),
      send: (ids) => this.send(platform, verb, ids),
      read: (job) => this.reach.fleet.read(job),
      hear: (id, reply, sentAt) => this.hear(id, verb, reply, sentAt),
    });
  }

  private wanting(platform: Platform, verb: Verb): string[] {
    const now = this.session.clock.now();
    const ids: string[] = [];
    for (const { host, wants, notBefore } of this.watches.values()) {
      const isDue = wants === verb && notBefore <= now && host.platform === platform.name;
      if (isDue && !this.lanes.some((lane) => lane.isWaitingFor(host.id))) ids.push(host.id);
    }
    return ids;
  }

  private async send(platform: Platform, verb: Verb, ids: readonly string[]): Promise<string | undefined> {
    const { session } = this;
    const watches = ids.flatMap((id) => this.watches.get(id) ?? []);
    const now = session.clock.now();
    let { order } = this;
    if (verb === "start") {
      if (session.halted.aborted || !session.record({ type: "order", verb, hosts: ids })) return undefined;
      // A send that fails may have gone out all the same, so only the host can say.
      for (const watch of watches) watch.ordered(now);
      const expires = Math.ceil(now / SECOND) + Math.min(order.deadline, ORDER_SECONDS);
      order = { ...order, expires, skews: watches.flatMap(({ host }) => host.skew ?? []) };
    } else if (verb !== "status") {
      session.record({ type: "order", verb, hosts: ids });
      order = { ...order, proven: watches.flatMap(({ proof }) => proof?.word ?? []) };
    }
    return this.reach.fleet.send(ids, platform.script(verb, order));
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
    const { run } = this.order;
    const cause = this.poll.outage ? `${this.poll.outage.cause} ` : "";
    const log = platformOf(host, this.reach).logPath(run);
    return `${cause}Log in by ssh or on its console, and read ${log}. "belay upgrade --resume ${run}" looks again.`;
  }
}
