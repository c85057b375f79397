import type { Hook } from "../model/events.ts";
import { commandFor, type PlannedHost } from "../model/plan.ts";
import { actionOf, deadlineOf, flagOf } from "../model/request.ts";
import type { Session } from "./session.ts";

/** The user's `before` and `after` commands, around each host's turn. */
export class Hooks {
  /** Each `after` gets one try from each process that drives the run. */
  private readonly tries = new Map<string, Promise<void>>();

  constructor(private readonly session: Session) {}

  /** Gives the hosts that may start. The others are settled, unless the journal could not be written. */
  async before(hosts: readonly PlannedHost[], onOutcome: (id: string) => void): Promise<readonly PlannedHost[]> {
    const { session } = this;
    const { before, after } = session.state.plan.request;
    if ((before ?? after) === undefined) return hosts;
    if (!session.record({ type: "turn", hosts: hosts.map(({ id }) => id) })) return [];
    const open = async ({ id, running }: PlannedHost): Promise<void> => {
      this.tries.delete(id);
      const failure = before === undefined ? undefined : await this.run("before", before, id);
      if (failure === undefined) return;
      session.settle(id, "failed", running, `${failure} The host was not touched.`);
      onOutcome(id);
    };
    await Promise.all(hosts.map(open));
    return hosts.filter(({ id }) => session.state.isQueued(id));
  }

  /** Starts a host's `after`, if it is owed. A host whose end is not known stays out. */
  after(id: string): void {
    const { session } = this;
    const { plan, owed } = session.state;
    const { after } = plan.request;
    if (after === undefined || !owed.has(id) || this.tries.has(id) || session.state.isUnsettled(id)) return;
    const putBack = async (): Promise<void> => {
      if ((await this.run("after", after, id)) !== undefined)
        session.halt(`The --after command failed for ${id}. To go on: ${commandFor("resume", plan)}`);
    };
    const done = putBack();
    // `settle` reports a rejection.
    done.catch(() => {});
    this.tries.set(id, done);
  }

  /** Runs every `after` that is owed, also to hosts that never got their order, and waits for all. */
  async settle(): Promise<void> {
    for (const id of [...this.session.state.owed.keys()]) this.after(id);
    await Promise.all(this.tries.values());
  }

  private async run(hook: Hook, command: string, host: string): Promise<string | undefined> {
    const { session } = this;
    const { plan, hosts } = session.state;
    const variables = {
      BELAY_HOST: host,
      BELAY_RUN: plan.run,
      BELAY_ACTION: actionOf(plan.request),
      ...(hook === "after" && { BELAY_OUTCOME: hosts.get(host)?.outcome ?? "not-started" }),
    };
    session.emit({ type: "hook", hook, host });
    const said = await session.runCommand(command, {
      variables,
      folder: plan.folder,
      seconds: deadlineOf(plan.request),
    });
    const failure = said === undefined ? undefined : `The ${flagOf(hook)} command ${said}`;
    session.record({ type: "hook", hook, host, failure });
    if (failure && hook === "after") session.emit({ type: "hook", hook, host, failure });
    return failure;
  }
}
