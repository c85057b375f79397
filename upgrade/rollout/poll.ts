import { SECOND } from "../base/clock.ts";
import { UpgradeError } from "../model/error.ts";
import type { Session } from "./session.ts";

export interface Outage {
  readonly since: number;
  readonly cause: string;
}

/** Steps lanes, more slowly as time goes by, and rides out the times when the fleet can't be reached. */
export class Poll {
  outage: Outage | undefined;
  private readonly began: number;

  constructor(
    private readonly session: Session,
    private readonly lanes: readonly { step(): Promise<void> }[],
  ) {
    this.began = session.clock.now();
  }

  async tick(): Promise<void> {
    const { session } = this;
    const { clock } = session;
    const results = await Promise.allSettled(this.lanes.map((lane) => lane.step()));
    const errors = results.flatMap((result) => (result.status === "rejected" ? [result.reason as unknown] : []));
    for (const error of errors) if (!(error instanceof UpgradeError)) throw error;
    const cause = (errors[0] as UpgradeError | undefined)?.message;
    session.reportOutage(cause);
    this.outage = cause === undefined ? undefined : { since: this.outage?.since ?? clock.now(), cause };
    await clock.sleep(this.outage ? 3 * SECOND : Math.min(SECOND / 2 + (clock.now() - this.began) / 60, 3 * SECOND));
  }
}
