import { describe, expect, test } from "vitest";
import { UpgradeError } from "../../../upgrade/model/error.ts";
import { OUTCOMES } from "../../../upgrade/model/report.ts";
import { ACTIONS } from "../../../upgrade/model/request.ts";
import { FAULTS } from "./simulated-host.ts";
import { Killed, outcomeOf, Simulation, simulate } from "./simulation.ts";

const healthy = (count) => Array(count).fill(undefined);

async function outcomes(simulation, maxFailures?) {
  const report = await simulation.drive(maxFailures);
  simulation.check(report);
  return report.hosts.map(({ outcome }) => outcome);
}

test.each([
  ["upgrade", ["upgraded", "offline", "blocked", "failed", "rolled-back", "lost"]],
  ["restart", ["restarted", "offline", "blocked", "failed", "rolled-back", "lost"]],
  ["reboot", ["rebooted", "offline", "blocked", "failed", "lost"]],
])("the %s of 10,000 hosts with random faults, outages and kills holds the invariants", async (action, expected) => {
  const { report, kills } = await simulate(10_000, 1, { action, maxFailures: "100%" });
  const seen = new Set(report.hosts.map(({ outcome }) => outcome));
  expect(OUTCOMES.filter((outcome) => seen.has(outcome))).toEqual(expected);
  expect(kills).toBeGreaterThan(0);
});

test.each(Array.from({ length: 10 }, (_, seed) => seed))(
  "200 hosts with a small budget hold them (seed %i)",
  async (seed) => {
    const { report } = await simulate(200, seed, { maxFailures: "3", batch: "7", deadline: 90 });
    const failures = report.hosts.filter(({ outcome }) => ["failed", "rolled-back", "lost"].includes(outcome));
    expect(report.halted !== null).toBe(failures.length > 3);
    expect(failures.length).toBeLessThanOrEqual(3 + 7);
  },
);

describe.each(ACTIONS)("in the action %s", (action) => {
  test.each(FAULTS)("a host that %s", async (fault) => {
    expect(await outcomes(new Simulation([fault], { action }))).toEqual([outcomeOf(fault, action)]);
  });
});

test("a slow host is heard beside a dead one", async () => {
  const simulation = new Simulation(["dies in the install", "answers slowly"], { canary: 0 });
  expect(await outcomes(simulation)).toEqual(["lost", "upgraded"]);
});

test("masters go one at a time, then a canary of each kind, then batches", () => {
  const { plan } = new Simulation(healthy(9), { batch: "3" }, (index) => ({
    isMaster: index > 6,
    group: `os${index % 2}`,
  }));
  expect(plan.waves.map(({ kind, hosts }) => `${kind} ${hosts}`)).toEqual([
    "master h7",
    "master h8",
    "canary h0,h1",
    "batch h2,h3,h4",
    "batch h5,h6",
  ]);
});

test.each([
  [20, undefined, 5],
  [300, undefined, 30],
  [5000, undefined, 100],
  [20, "1%", 1],
])("%i hosts with --batch %s go %i at a time", (count, batch, size) => {
  expect(new Simulation(healthy(count), { batch }).plan.waves[1].hosts).toHaveLength(size);
});

test("a failed canary halts the run whatever the budget, also after a resume", async () => {
  const simulation = new Simulation(["crashes at start", undefined], { maxFailures: "100%" });
  expect(await outcomes(simulation)).toEqual(["rolled-back", "not-started"]);
  expect(await outcomes(simulation)).toEqual(["rolled-back", "not-started"]);
});

test("a canary that drops out is replaced", async () => {
  const simulation = new Simulation([
    "goes offline before its turn",
    "is in another run",
    "crashes at start",
    undefined,
  ]);
  expect(await outcomes(simulation)).toEqual(["offline", "blocked", "rolled-back", "not-started"]);
});

test("a spent budget holds after a resume, until it is raised", async () => {
  const simulation = new Simulation([undefined, "is in another run", "can't download", undefined], { batch: "1" });
  const halted = ["upgraded", "blocked", "failed", "not-started"];
  expect(await outcomes(simulation)).toEqual(halted);
  expect(await outcomes(simulation)).toEqual(halted);
  expect(await outcomes(simulation, "1")).toEqual(["upgraded", "blocked", "failed", "upgraded"]);
});

test("a stop follows the hosts in flight, and the rest can be resumed", async () => {
  const simulation = new Simulation(healthy(3));
  simulation.onEvent = (event) => event.host?.phase === "installing" && simulation.run.stop();
  expect(await outcomes(simulation)).toEqual(["upgraded", "not-started", "not-started"]);
  simulation.onEvent = () => {};
  expect(await outcomes(simulation)).toEqual(["upgraded", "upgraded", "upgraded"]);
});

test("a kill before any one call is made good by a resume", async () => {
  const whole = new Simulation(healthy(3));
  await whole.drive();
  for (let call = 1; call <= whole.calls; call++) {
    const simulation = new Simulation(healthy(3));
    simulation.onCall = () => {
      if (simulation.calls === call) throw new Killed();
    };
    await expect(simulation.drive()).rejects.toThrow(Killed);
    expect(await outcomes(simulation)).toEqual(["upgraded", "upgraded", "upgraded"]);
  }
});

test("hosts that a long outage made lost are found by a resume", async () => {
  const simulation = new Simulation(healthy(2));
  simulation.onCall = () => {
    if (simulation.hosts.get("h0").acceptedAt) throw new UpgradeError("The master is down.");
  };
  const { hosts } = await simulation.drive();
  expect(hosts.map(({ outcome }) => outcome)).toEqual(["lost", "not-started"]);
  expect(hosts[0].reason).toMatch(/The master is down.*its log/);
  simulation.onCall = () => {};
  expect(await outcomes(simulation)).toEqual(["upgraded", "upgraded"]);
});

test("a night's sleep of this machine loses no host", async () => {
  const simulation = new Simulation(healthy(1));
  simulation.onEvent = (event) => {
    if (event.host?.phase === "installing") simulation.now += 8 * 3600_000;
  };
  expect(await outcomes(simulation)).toEqual(["upgraded"]);
});

test("without a journal nothing starts, but hosts in flight are followed", async () => {
  const simulation = new Simulation(healthy(2));
  simulation.onEntry = () => {
    if (simulation.hosts.get("h0").acceptedAt) throw new UpgradeError("The disk is full.");
  };
  expect(await outcomes(simulation)).toEqual(["upgraded", "not-started"]);
});

test("the calls to the master don't grow with the wave", async () => {
  const [small, large] = [50, 1000].map((count) => new Simulation(healthy(count), { canary: 0, batch: "100%" }));
  await Promise.all([small.drive(), large.drive()]);
  expect(large.calls).toBeLessThan(small.calls * 1.5);
});

test("--pause waits between waves", async () => {
  const simulation = new Simulation(healthy(2), { pause: 500 });
  await simulation.drive();
  expect(simulation.hosts.get("h1").acceptedAt - simulation.hosts.get("h0").acceptedAt).toBeGreaterThan(500_000);
});
