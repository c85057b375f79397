import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { RunState } from "../../../upgrade/journal/state.ts";
import { Denied, UpgradeError } from "../../../upgrade/model/error.ts";
import { canGoOn } from "../../../upgrade/rollout/budget.ts";
import { Session } from "../../../upgrade/rollout/session.ts";
import { compareWithMaster } from "../../../upgrade/salt/orchestration/own-copy.ts";
import { readResult } from "../../../upgrade/salt/orchestration/result.ts";
import { orchestrate } from "../../../upgrade/salt/orchestration/run.ts";

const [OLD, NEW] = ["3006.25", "3008.4"];
const HOSTS = ["web1", "web2"];

// These returns have the shapes that Salt 3006.25 and 3008.4 give in the lab.
const called = (name, ret, comment = "Function ran successfully.") => ({
  key: `salt_|-ID_|-${name}_|-function`,
  result: !comment.includes("failed"),
  changes: { ret },
  comment,
});
const applied = (ret, comment) => ({ ...called("ID", ret, comment), key: "salt_|-ID_|-ID_|-state" });
const state = (result, changes, comment = "") => ({ "file_|-conf_|-/etc/x_|-managed": { result, changes, comment } });
const NO_SLS = ["No matching sls found for 'up' in env 'base'"];
const MISSING = applied({ web1: NO_SLS, web2: NO_SLS }, "Run failed on minions: web1, web2");
const DETACHED = called("cmd.run", { web1: "" });

const STEPS = ["one", "two"].map((id) => ({ id, function: "salt.function", hosts: ["web1"] }));

function jobOf(...steps) {
  const named = steps.map(({ key, ...step }, index) => [
    key.replaceAll("ID", STEPS[index].id),
    { ...step, __run_num__: index },
  ]);
  return { return: { data: { master: Object.fromEntries(named) } }, success: steps.every(({ result }) => result) };
}

test.each([
  [MISSING, "On web1, web2: No matching sls found for 'up' in env 'base'.", HOSTS],
  [
    applied(
      { web1: state(false, {}, "Source file not found"), web2: state(true, { diff: "x" }) },
      "Run failed on minions: web1",
    ),
    "On web1: conf: Source file not found.",
    ["web1"],
  ],
  [
    called(
      "cmd.run_all",
      { web1: { stderr: "No such file" } },
      "Running function cmd.run_all failed on minions: web1 Function cmd.run_all ran on web1.",
    ),
    "On web1: No such file.",
    ["web2"],
  ],
  [
    applied({ web1: false, web2: false }, "Run failed on minions: web1, web2"),
    "On web1, web2: It gave no answer, or returned False.",
    [],
  ],
  [{ key: "cmd_|-ID_|-false_|-run", result: false, comment: 'Command "false" run' }, 'Command "false" run.', []],
])("a failed step gives its cause, and the hosts that it can't have changed: %#", (step, cause, untouched) => {
  expect(readResult(jobOf(step), STEPS, HOSTS, false)).toMatchObject({
    problem: `The step "one" failed: ${cause}`,
    steps: [{ state: "failed" }, { step: "two", state: "not-run" }],
    untouched,
  });
});

/** The real driver, on a clock that never waits, and a master whose job takes a minute. */
async function play({ job, stopsAt = [], upgradesAt = Number.POSITIVE_INFINITY, refuses = {}, to = NEW }) {
  let now = 0;
  const request = { target: "*", orchestration: "up", to };
  const hosts = HOSTS.map((id) => ({ id, from: OLD, running: OLD, outcome: "planned", reason: null }));
  const plan = { run: "run", request: { ...request }, hosts, waves: [{ kind: "batch", hosts: HOSTS }], steps: STEPS };
  const calls = [];
  const call = async ({ function: name, keywords }) => {
    if (refuses[name]) throw refuses[name];
    calls.push([name, keywords?.jid ?? keywords?.orchestration_jid]);
    return name;
  };
  const master = { listen: async () => {}, startRunner: call, runner: (each) => call(each).then(() => null) };
  const read = async (name) => {
    if (name === "state.orchestrate") return now < 60_000 ? undefined : { returns: new Map([["master", job]]) };
    const answer = (version) => (name === "test.version" ? version : { saltversion: version, pid: version });
    return { returns: new Map(HOSTS.map((id) => [id, answer(id === "web1" && now > upgradesAt * 1000 ? NEW : OLD)])) };
  };
  const fleet = { master, publishTo: (_, each) => call(each), job: read };
  const stops = [...stopsAt];
  const sleep = async (time) => {
    now += time;
    if (now > stops[0] * 1000 && stops.shift()) run.stop();
  };
  const [journal, said] = [[], []];
  const append = (entry) => journal.push(JSON.parse(JSON.stringify(entry)));
  const session = new Session(new RunState(plan), { now: () => now, sleep }, { append, close() {} }, (event) =>
    said.push(event.message),
  );
  const run = session.run(() => orchestrate(fleet, session, request, "up"));
  const report = await run.report;
  const reopened = new RunState(plan);
  for (const entry of journal) reopened.apply(entry);
  const outcomes = report.hosts.map(({ outcome }) => outcome);
  return { ...report, outcomes, reopened, seconds: now / 1000, calls, said: said.join(" ") };
}

test("a missing SLS is named for each host at once, and the journal keeps the steps", async () => {
  const { hosts, seconds, reopened } = await play({ job: jobOf(MISSING) });
  expect(hosts).toMatchObject(HOSTS.map(() => ({ outcome: "failed", reason: expect.stringContaining(NO_SLS[0]) })));
  expect(seconds).toBeLessThan(75);
  expect(reopened.result.steps.map(({ state }) => state)).toEqual(["failed", "not-run"]);
});

test("Stop marks the job that the steps run under, and follows a host that a step has reached", async () => {
  const { calls, halted, outcomes, reopened } = await play({ job: jobOf(DETACHED), stopsAt: [10], upgradesAt: 200 });
  const jids = Object.fromEntries(calls);
  expect(jids["state.soft_kill"]).toMatch(/^\d{20}$/);
  expect(jids["state.soft_kill"]).toBe(jids["state.orchestrate"]);
  expect([halted, outcomes]).toEqual(['Stopped on request, before the step "two".', ["upgraded", "not-started"]]);
  expect(canGoOn(reopened)).toBe(false);
});

test("a master that refuses to stop is quoted, and the run doesn't claim to have stopped", async () => {
  const refuses = { "state.soft_kill": new Denied("Not allowed.") };
  const { halted, outcomes, said } = await play({
    job: jobOf(DETACHED, DETACHED),
    stopsAt: [10],
    upgradesAt: 90,
    refuses,
  });
  expect(said).toContain("can't be stopped, and goes on. Not allowed.");
  expect([halted, outcomes]).toEqual([null, ["upgraded", "failed"]]);
});

test("an end to the waiting leaves no host that answers lost", async () => {
  const { hosts, seconds } = await play({ job: jobOf(DETACHED, DETACHED), stopsAt: [300] });
  expect(hosts).toMatchObject(
    HOSTS.map(() => ({ outcome: "failed", reason: expect.stringContaining("may yet change") })),
  );
  expect(seconds).toBeLessThan(330);
});

test("a master that has died since the plan is named, and nothing is launched", async () => {
  const { halted, outcomes, calls } = await play({ refuses: { "test.version": new UpgradeError("It is down.") } });
  expect([halted, outcomes, calls]).toEqual([
    "The orchestration was not launched. It is down.",
    ["not-started", "not-started"],
    [],
  ]);
});

test.each([
  ["a: b\n", undefined],
  ["\uFEFFa: b\r\n", undefined],
  ["a: c\n", expect.stringMatching(/^up\/init.sls differs from the master's copy/)],
])("the user's copy %j is compared with the master's", async (text, warning) => {
  const hash = { hash_type: "sha256", hsum: createHash("sha256").update("a: b\n").digest("hex") };
  const master = { runner: async ({ keywords }) => (keywords.path === "salt://up/init.sls" ? hash : "") };
  expect(await compareWithMaster({ master }, { folder: "/s" }, { path: "/s/up/init.sls", text }, "up")).toEqual(
    warning,
  );
});

test.each([
  [new Denied("No."), /allow cp.hash_file/],
  [new UpgradeError("HTTP 500."), /can't tell whether up.sls is the same. HTTP 500/],
])("a comparison that can't be made is a warning, and the plan stands: %s", async (error, warning) => {
  const master = { runner: () => Promise.reject(error) };
  expect(await compareWithMaster({ master }, { folder: "/s" }, { path: "/s/up.sls", text: "" }, "up")).toMatch(warning);
});
