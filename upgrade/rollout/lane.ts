import { type Clock, SECOND } from "../base/clock.ts";
import type { Reply } from "../model/fleet.ts";

/** A job that has been unanswered this long was probably sent while the agent was away. */
const ROUND = 5 * SECOND;
const STRAGGLERS = 45 * SECOND;

interface Job {
  readonly name: string;
  readonly sentAt: number;
  readonly waiting: Set<string>;
}

export interface LaneOptions<T> {
  readonly clock: Clock;
  /** In place of `ROUND`. */
  readonly round?: number;
  /** The hosts to ask now. */
  wanted(): readonly string[];
  /** `undefined` if it was not sent after all. */
  send(ids: readonly string[]): Promise<string | undefined>;
  read(job: string): Promise<ReadonlyMap<string, T>>;
  hear(id: string, answer: T, sentAt: number): void;
}

/**
 * One question, put again and again to whichever hosts want it, in at most two calls a step. A job sent to a
 * restarting agent is never answered, so rounds are short; one older job is kept open for hosts that are just slow.
 */
export class Lane<T = Reply> {
  private current: Job | undefined;
  private older: Job | undefined;

  constructor(private readonly options: LaneOptions<T>) {}

  isWaitingFor(id: string): boolean {
    return this.current?.waiting.has(id) ?? false;
  }

  async step(): Promise<void> {
    const { clock, wanted, send, round = ROUND } = this.options;
    const job = this.current;
    if (!job) {
      const ids = wanted();
      const sentAt = clock.now();
      const name = ids.length > 0 ? await send(ids) : undefined;
      if (name !== undefined) this.current = { name, sentAt, waiting: new Set(ids) };
      return;
    }
    // Also if the read fails: the job may have gone with the master.
    const isLastRead = clock.now() - job.sentAt >= round;
    if (isLastRead) this.current = undefined;
    await this.collect(job);
    if (job.waiting.size === 0) this.current = undefined;
    else if (isLastRead) await this.turnToStragglers(job);
  }

  private async turnToStragglers(latest: Job): Promise<void> {
    const { older } = this;
    const isSpent = !older || this.options.clock.now() - older.sentAt > STRAGGLERS;
    if (isSpent) this.older = latest;
    if (older && older.waiting.size > 0) await this.collect(older);
    if (older?.waiting.size === 0) this.older = latest;
  }

  private async collect(job: Job): Promise<void> {
    for (const [id, answer] of await this.options.read(job.name)) {
      if (!job.waiting.delete(id)) continue;
      if (this.older && this.older.sentAt < job.sentAt) this.older.waiting.delete(id);
      this.options.hear(id, answer, job.sentAt);
    }
  }
}
