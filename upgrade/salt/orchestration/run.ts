import { randomInt } from "node:crypto";
import { SECOND } from "../../base/clock.ts";
import { fieldsOf } from "../../base/json.ts";
import type { OrchestrationResult } from "../../journal/entry.ts";
import { lastLine } from "../../local/process.ts";
import { Denied, UpgradeError } from "../../model/error.ts";
import type { UpgradeRequest } from "../../model/request.ts";
import { deadlineOf } from "../../model/request.ts";
import { Poll } from "../../rollout/poll.ts";
import type { Session } from "../../rollout/session.ts";
import type { SaltFleet } from "../fleet.ts";
import { orchestrationCall, participants } from "./plan.ts";
import { readResult, withoutSteps } from "./result.ts";
import { awaitVersions } from "./versions.ts";

/** The master can't tell a running orchestration from a dead one, so this much silence counts as dead. */
const LEAST_SILENCE_SECONDS = 3600;
const LISTENER_START = 2 * SECOND;

/** Runs the user's orchestration on the master, and then finds out what the hosts really run. */
export async function orchestrate(
  fleet: SaltFleet,
  session: Session,
  request: UpgradeRequest,
  sls: string,
): Promise<void> {
  const { state } = session;
  if (participants(state.plan.hosts).length === 0) return;
  // Pillar is not journalled, so only the process that made the plan can launch it.
  if (!state.launch && request === state.plan.request)
    return session.halt("The orchestration was never launched: run it again.");

  if (!state.result) {
    const result = await new Job(fleet, session, request, sls).follow();
    if (!result) return;
    session.record({ type: "result", result });
  }
  for (const step of state.result?.steps ?? []) session.emit({ type: "step", ...step });
  if (state.result?.problem) session.halt(state.result.problem);
  await awaitVersions(fleet, session);
}

/** An orchestration's time on the master. */
class Job {
  /** The id that its steps run under. salt-api gives the job itself another. */
  private readonly marker: string;
  private readonly hosts: readonly string[];
  private heardAt: number;
  private stop: "wanted" | "answered" | undefined;

  constructor(
    private readonly fleet: SaltFleet,
    private readonly session: Session,
    private readonly request: UpgradeRequest,
    private readonly sls: string,
  ) {
    const { launch, plan } = session.state;
    this.heardAt = session.clock.now();
    this.marker = launch?.marker ?? launch?.jid ?? newJid(this.heardAt);
    this.hosts = participants(plan.hosts);
  }

  /** Launches it unless that was done before, and waits for its end. `undefined` if it was not launched. */
  async follow(): Promise<OrchestrationResult | undefined> {
    const { fleet, session } = this;
    const { state } = session;
    session.onStop = (): void => {
      if (!state.launch) session.halt("Stopped on request, before the orchestration was launched.");
      else if (!this.stop) {
        this.stop = "wanted";
        session.progress("Telling the master to stop the orchestration.");
      }
    };
    const listening = new AbortController();
    // Steps as they go are a courtesy: the result comes from the job cache.
    fleet.master.listen((tag, data) => this.hear(tag, data), listening.signal).catch(() => {});
    try {
      if (!state.launch) await this.launch();
      if (!state.launch) return undefined;
      const { jid } = state.launch;
      return jid === undefined ? unconfirmed("") : await this.awaitResult(jid);
    } catch (error) {
      if (!(error instanceof UpgradeError)) throw error;
      const refusal = `The orchestration was not launched. ${error.message}`;
      if (!state.launch) return void session.halt(refusal);
      return error instanceof Denied ? withoutSteps(refusal, this.hosts) : unconfirmed(` ${error.message}`);
    } finally {
      listening.abort();
    }
  }

  private async launch(): Promise<void> {
    const { fleet, session, hosts, marker } = this;
    session.progress("Checking that the master answers.");
    // salt-run starts an orchestration even while the master is down, but a job can't be published then.
    await Promise.all([fleet.publishTo(hosts, { function: "test.version" }), session.clock.sleep(LISTENER_START)]);
    if (session.halted.aborted || !session.record({ type: "launch", hosts, marker })) return;
    session.emit({ type: "wave", index: 0, waves: session.state.waves });
    const call = orchestrationCall("state.orchestrate", this.sls, this.request, hosts, { orchestration_jid: marker });
    session.record({ type: "launch", hosts, marker, jid: await fleet.master.startRunner(call, marker) });
  }

  private hear(tag: string, data: unknown): void {
    if (tag !== `salt/run/${this.marker}/args`) return;
    const { type, name, tgt } = fieldsOf(data);
    this.heardAt = this.session.clock.now();
    const step = `salt.${type} ${name}${tgt === undefined ? "" : ` on ${tgt}`}`;
    this.session.emit({ type: "step", state: "started", step });
  }

  /** Until the orchestration ends, the master doesn't know its job. */
  private async awaitResult(jid: string): Promise<OrchestrationResult> {
    const { fleet, session } = this;
    const { state, clock } = session;
    let job: unknown;
    const read = async (): Promise<void> => {
      [job] = (await fleet.job(jid))?.returns.values() ?? [];
    };
    const poll = new Poll(session, [{ step: () => this.passOnStop() }, { step: read }]);
    const silence = Math.max(deadlineOf(this.request), LEAST_SILENCE_SECONDS) * SECOND;
    if (!this.stop) session.progress(`The orchestration is running on the master, as job ${jid}.`);
    while (job === undefined) {
      if (clock.now() - this.heardAt > silence)
        return withoutSteps(`The orchestration (job ${jid}) gave no result.`, []);
      await poll.tick();
    }
    return readResult(job, state.plan.steps, this.hosts, state.isToldToStop);
  }

  /** Salt looks for this mark before each step. Nothing ends the step that is under way. */
  private async passOnStop(): Promise<void> {
    if (this.stop !== "wanted") return;
    const { fleet, session } = this;
    if (!session.state.isToldToStop) session.record({ type: "stop" });
    const answer = await fleet.master
      .runner({ function: "state.soft_kill", keywords: { jid: this.marker } })
      .catch((error: unknown) => (error instanceof Denied ? error.message : Promise.reject(error)));
    this.stop = "answered";
    session.progress(
      typeof answer === "string"
        ? `The orchestration can't be stopped, and goes on. ${lastLine(answer)} On the master, this stops it: salt-run state.soft_kill ${this.marker}`
        : "The master will start no further step. The one that is under way runs to its end.",
    );
  }
}

function unconfirmed(cause: string): OrchestrationResult {
  return withoutSteps(`The master did not confirm the launch, so the orchestration may be running or not.${cause}`, []);
}

function newJid(now: number): string {
  return new Date(now).toISOString().replace(/\D/g, "") + String(randomInt(1000)).padStart(3, "0");
}
