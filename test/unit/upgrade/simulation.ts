import assert from "node:assert/strict";
import fc from "fast-check";
import type { Platform } from "../../../upgrade/host/protocol.ts";
import type { TimedEntry } from "../../../upgrade/journal/entry.ts";
import { RunState } from "../../../upgrade/journal/state.ts";
import { UpgradeError } from "../../../upgrade/model/error.ts";
import type { UpgradeEvent } from "../../../upgrade/model/events.ts";
import type { Fleet } from "../../../upgrade/model/fleet.ts";
import type { Plan, PlannedHost } from "../../../upgrade/model/plan.ts";
import { DONE, isDone, type Outcome, type Report } from "../../../upgrade/model/report.ts";
import { type Action, actionOf, type UpgradeRequest } from "../../../upgrade/model/request.ts";
import type { Run } from "../../../upgrade/model/run.ts";
import { guardedMethod } from "../../../upgrade/rollout/guarded.ts";
import { batchSize, orderOf } from "../../../upgrade/rollout/options.ts";
import { Rollout } from "../../../upgrade/rollout/rollout.ts";
import { Session } from "../../../upgrade/rollout/session.ts";
import { planWaves } from "../../../upgrade/rollout/waves.ts";
import { FATAL_AT_BOOT, FAULTS, type Fault, FROM, SimulatedHost, TO } from "./simulated-host.ts";

const OUTCOME_OF: Record<Fault, Outcome> = {
  "answers slowly": "upgraded",
  "misses the first order": "upgraded",
  "is away for a minute": "upgraded",
  "has a wrong clock": "upgraded",
  "installs for 25 minutes": "upgraded",
  "installs for 25 minutes under a daemon that can run nothing": "upgraded",
  "goes offline before its turn": "offline",
  "is in another run": "blocked",
  "can't download": "failed",
  "downloads for ever": "failed",
  "crashes at start": "rolled-back",
  "never reaches the master": "rolled-back",
  "keeps its old daemon": "rolled-back",
  "dies after its first answer": "rolled-back",
  "dies in the install": "lost",
  "is frozen past the deadline": "failed",
};

export function outcomeOf(fault: Fault, action: Action): Outcome {
  const outcome = OUTCOME_OF[fault];
  if (outcome === "upgraded") return DONE[action];
  if (action !== "reboot") return outcome;
  return FATAL_AT_BOOT.includes(fault) ? "lost" : outcome === "rolled-back" ? "failed" : outcome;
}

export class Killed extends Error {}

const platform: Platform = {
  name: "simulated",
  fits: () => true,
  logPath: () => "its log",
  script: (verb, order) => ({ command: () => verb, text: JSON.stringify(order) }),
};

/** The real rollout, on simulated hosts and a clock that never waits. It checks the invariants as it goes. */
export class Simulation {
  now = 1e12;
  calls = 0;
  readonly hosts: Map<string, SimulatedHost>;
  readonly plan: Plan;
  readonly journal: TimedEntry[] = [];
  run?: Run;
  /** Called before each call to the master. It can throw. */
  onCall = () => {};
  onEvent = (_event: UpgradeEvent) => {};
  onEntry = (_entry: TimedEntry) => {};
  /** Gives how a hook fails, if it does. */
  onHook = (_hook: string, _id: string): string | undefined => undefined;
  /** The hosts that `before` has taken out of service, and `after` has not put back. */
  readonly out = new Set<string>();
  private readonly jobs = new Map<string, [string, { output: string; at: number }][]>();
  private readonly inFlight = new Set<string>();
  private isHalted = false;

  constructor(
    faults: (Fault | undefined)[],
    options: Partial<UpgradeRequest> = {},
    details = (_index: number) => ({}),
  ) {
    const hosts = faults.map((fault, index) => new SimulatedHost(`h${index}`, fault, 5000 + ((index * 7919) % 20_000)));
    this.hosts = new Map(hosts.map((host) => [host.id, host]));
    const request = { target: "*", to: actionOf(options) === "upgrade" ? TO : undefined, ...options };
    const planned = hosts.map(
      ({ id, skew }, index): PlannedHost => ({
        ...{
          id,
          from: FROM,
          running: FROM,
          outcome: "planned",
          reason: null,
          group: "one",
          platform: platform.name,
          pid: "1",
          boot: "1",
        },
        skew: skew ? { identity: id, seconds: skew } : undefined,
        ...details(index),
      }),
    );
    const rest = { masterVersion: TO, steps: [], notes: [], objections: [] };
    this.plan = {
      run: "run",
      request,
      connection: { via: "local", name: "" },
      hosts: planned,
      waves: planWaves(planned, request),
      ...rest,
    };
  }

  /** Starts the run, or resumes it from the journal. */
  drive(maxFailures?: string): Promise<Report> {
    const state = new RunState(this.plan);
    for (const entry of this.journal) state.apply(entry);
    const clock = {
      now: () => this.now,
      sleep: async (time: number) => {
        this.now += time;
      },
    };
    const append = (entry: TimedEntry) => {
      this.onEntry(entry);
      this.journal.push(entry);
    };
    const session = new Session(state, clock, { append, close() {} }, (event) => this.see(event), this.runCommand);
    const method = guardedMethod(session, { fleet: this.fleet(), platforms: [platform] }, async () => undefined);
    this.isHalted = false;
    this.run = session.run(() => {
      if (this.journal.length > 0) session.record({ type: "resumed", maxFailures });
      return new Rollout(session, method, false).drive();
    });
    return this.run.report;
  }

  /** The commands are the words "before" and "after". */
  private readonly runCommand = async (hook: string, { variables: { BELAY_HOST: id } }) => {
    assert.ok(!this.inFlight.has(id), `${hook} ran while ${id} was in flight.`);
    const failure = this.onHook(hook, id);
    if (failure) return failure;
    if (hook === "before") this.out.add(id);
    else this.out.delete(id);
    assert.ok(this.out.size <= batchSize(this.plan.request, this.hosts.size), "More hosts are out than the batch.");
    return undefined;
  };

  private see(event: UpgradeEvent) {
    if (event.type === "halted") this.isHalted = true;
    if (event.type === "host" && event.host.outcome) this.inFlight.delete(event.host.id);
    this.onEvent(event);
  }

  private fleet(): Fleet {
    const call = () => {
      this.calls++;
      this.onCall();
    };
    return {
      survey: () => assert.fail(),
      match: () => assert.fail(),
      send: async (ids, script) => {
        const verb = script.command("");
        if (verb === "start") this.checkStart(ids);
        call();
        const order = JSON.parse(script.text);
        const replies = ids.map((id) => [id, this.hosts.get(id).receive(verb, order, this.now)]);
        this.jobs.set(
          String(this.calls),
          replies.filter(([, reply]) => reply),
        );
        if (this.jobs.size > 500) this.jobs.delete(this.jobs.keys().next().value);
        return String(this.calls);
      },
      read: async (job) => {
        call();
        const arrived = (this.jobs.get(job) ?? []).filter(([, { at }]) => at <= this.now);
        return new Map(arrived.map(([id, { output }]) => [id, { output, error: "" }]));
      },
    };
  }

  private checkStart(ids: readonly string[]) {
    assert.ok(!this.isHalted, "A host was started after a halt.");
    const announced = this.journal.findLast((entry) => entry.type === "order" && entry.verb === "start");
    assert.deepEqual(announced?.hosts, ids, "An order was sent before it was journalled.");
    for (const id of ids) this.inFlight.add(id);
    if (this.plan.request.before) for (const id of ids) assert.ok(this.out.has(id), `${id} was started in service.`);
    const { notBefore, notAfter, deadline } = this.plan.request;
    if (notBefore) assert.ok(this.now >= Date.parse(notBefore), "A host was started before the window.");
    if (notAfter) assert.ok(this.now + deadline * 1000 <= Date.parse(notAfter), "A deadline ends after the window.");
    assert.ok(
      this.inFlight.size <= batchSize(this.plan.request, this.hosts.size),
      "More hosts are in flight than the batch.",
    );
  }

  /** Each host is in the report once, and its line is true of it. */
  check(report: Report) {
    assert.deepEqual(
      report.hosts.map(({ id }) => id),
      [...this.hosts.keys()],
    );
    const action = actionOf(this.plan.request);
    assert.deepEqual(new Set(report.afterOwed.map(({ id }) => id)), this.out, "The report hides a host that is out.");
    for (const line of report.hosts) {
      const host = this.hosts.get(line.id);
      const { holds, running, phase, boot } = host.stateAt(this.now + 1e7, orderOf(this.plan));
      const context = `${JSON.stringify(line)}, which ${host.fault}, is ${phase} on ${holds}`;
      assert.ok(host.installs <= 1, context);
      if (line.outcome === "lost") assert.equal(outcomeOf(host.fault, action), "lost", context);
      else assert.deepEqual([holds, running], line.outcome === "upgraded" ? [TO, TO] : [FROM, FROM], context);
      if (line.outcome !== "lost") assert.equal(isDone(line.outcome), phase === DONE[action], context);
      if (line.outcome === "rebooted") assert.equal(boot, 2, context);
      if (["offline", "blocked", "not-started"].includes(line.outcome))
        assert.equal(host.acceptedAt, undefined, context);
      if (line.outcome === "not-started") assert.ok(report.halted, context);
    }
  }
}

/** A fleet with random faults, whose master has outages, and whose run is killed and resumed now and then. */
export async function simulate(size: number, seed: number, options: Partial<UpgradeRequest>) {
  const dice = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: size + 1000 });
  const groups = 3;
  const faults = dice
    .slice(0, size)
    .map((roll, index) => (roll < 500 && index >= groups ? FAULTS[roll % FAULTS.length] : undefined));
  const simulation = new Simulation(faults, options, (index) => ({ group: `os${index % groups}` }));
  let [nextTrouble, downUntil, kills] = [50, 0, 0];
  simulation.onCall = () => {
    if (simulation.calls >= nextTrouble) {
      const roll = dice[size + (simulation.calls % 1000)];
      nextTrouble += 50 + (roll % size);
      if (roll % 2 === 0) throw new Killed();
      downUntil = simulation.now + (roll % 60) * 1000;
    }
    if (simulation.now < downUntil) throw new UpgradeError("The master is down.");
  };
  for (; ; kills++) {
    try {
      const report = await simulation.drive();
      simulation.check(report);
      return { report, kills, calls: simulation.calls };
    } catch (error) {
      if (!(error instanceof Killed)) throw error;
    }
  }
}
