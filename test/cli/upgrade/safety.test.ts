import { existsSync } from "node:fs";
import { Ajv } from "ajv";
import { expect } from "vitest";
import schema from "../../../schemas/report.schema.json" with { type: "json" };
import { test } from "./desk.ts";
import { NEW, PASSWORD } from "./stand-in.ts";

const UPGRADE = ["upgrade", "*", "--to", NEW, "--connection", "prod"];
const STEERING = "\u001b]0;title\u0007\u001b[2J\u009b31m\u202e\r!";
const STEERS = /[^\P{Cc}\n]|\u202e/u;
const ODD_ID = `a,b $(id) '${STEERING}\nweb9: upgraded`;

const oddFleet = () =>
  new Map([
    [ODD_ID, { ends: "rolled-back", reason: STEERING, facts: [`note=${STEERING}`] }],
    ["__proto__", { facts: [`problem=${STEERING}`] }],
  ]);

test.concurrent("what hosts say can't steer the terminal, or forge a line", async ({ desk }) => {
  await desk.serve(oddFleet());
  const { status, stdout, stderr } = await desk.belay([...UPGRADE, "--yes"]);
  expect(status).toBe(1);
  expect(stdout + stderr).not.toMatch(STEERS);
  expect(stdout + stderr).not.toMatch(/^\s*web9/m);
  expect(stdout).toMatch(/rolled-back +\\x1b]0;title/);
});

test.concurrent("the JSON report fits its schema, and keeps that text as it is", async ({ desk }) => {
  await desk.serve(oddFleet());
  const { stdout } = await desk.belay([...UPGRADE, "--yes", "--format", "json"]);
  expect(stdout).not.toMatch(STEERS);
  const report = JSON.parse(stdout);
  expect(new Ajv().validate(schema, report)).toBe(true);
  expect(report.hosts.map(({ id, outcome, reason }) => [id, outcome, reason])).toEqual([
    ["__proto__", "blocked", STEERING],
    [ODD_ID, "rolled-back", STEERING],
  ]);
});

test.concurrent("the password is sent once, and written nowhere", async ({ desk }) => {
  const api = await desk.serve([["web1", { ends: "failed" }]]);
  const { stdout, stderr } = await desk.belay([...UPGRADE, "--yes"]);
  expect(api.requests.filter((body) => body.includes(PASSWORD))).toHaveLength(1);
  expect(desk.journals()).toHaveLength(1);
  expect([stdout, stderr, ...desk.journals()].join()).not.toContain(PASSWORD);
});

test.concurrent("a wrong password is tried once", async ({ desk }) => {
  const api = await desk.serve([["web1", {}]]);
  expect((await desk.belay([...UPGRADE, "--yes"], "wrong")).status).toBe(2);
  expect(api.requests).toHaveLength(1);
});

test.concurrent("a redirect doesn't get the password", async ({ desk }) => {
  const other = await desk.serve([]);
  await desk.serve([], other.url);
  expect((await desk.belay([...UPGRADE, "--yes"])).stderr).toMatch(/does not answer like salt-api \(HTTP 307\)/);
  expect(other.requests).toEqual([]);
});

test.concurrent.for([
  [{ via: "ssh", host: "-oProxyCommand=true" }, "host"],
  [{ via: "ssh", host: "salt -oProxyCommand=true" }, "host"],
  [{ via: "ssh", host: "-v@salt" }, "host"],
  [{ via: "ssh", host: "salt$(true)" }, "host"],
  [{ via: "ssh", host: "salt", user: "-oProxyCommand=true" }, "user"],
  [{ via: "ssh", host: "salt", port: "22 -v" }, "port"],
  [{ via: "ssh", host: "salt", options: ["-v"] }, "options"],
  [{ via: "ssh", host: "salt", configDir: "/etc/salt\n--out=raw" }, "configDir"],
  [{ via: "api", url: "https://salt.invalid@other.invalid", user: "deploy" }, "url"],
  [{ via: "api", url: "https://salt.invalid", user: "deploy", password: "x" }, "password"],
] as const)("belay.yaml can't say %j", async ([connection, key], { desk }) => {
  desk.connect(connection);
  const { status, stderr } = await desk.belay([...UPGRADE, "--yes"]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(new RegExp(`^belay: belay.yaml:1: .*${key}.*\n$`))]);
});

test.concurrent.for([
  [["--to", "3008.4; true"], /is not a version/],
  [["--to", "3008.4-1.el9"], /Name the release alone, as 3008.4/],
  [["--batch", "0"], /--batch must be at least 1/],
  [["--max-failures", "many"], /--max-failures takes a number/],
  [["--orchestration", "up", "--canary", "2"], /--canary has no effect with --orchestration/],
  [["--connection", "prd"], /no connection "prd".*"prod"/],
  [["--resume"], /--resume goes on with the run's own target/],
] as const)("%j is refused before the master is asked", async ([words, sentence], { desk }) => {
  const api = await desk.serve([["web1", {}]]);
  const { status, stderr } = await desk.belay([...UPGRADE, "--yes", ...words]);
  expect([status, stderr, api.requests]).toEqual([2, expect.stringMatching(sentence), []]);
});

test.concurrent.for([
  [[], 2, /no terminal to ask on/],
  [["--dry-run"], 0, /Wave 1 of 1 \(canary\): web1 \(3006.25\)/],
] as const)("with %j and no --yes, no host gets an order", async ([words, wanted, text], { desk }) => {
  const host = { starts: 0 };
  await desk.serve([["web1", host]]);
  const { status, stdout, stderr } = await desk.belay([...UPGRADE, ...words]);
  expect([status, stdout + stderr]).toEqual([wanted, expect.stringMatching(text)]);
  expect([host.starts, existsSync(desk.runs)]).toEqual([0, false]);
});

test.concurrent("the plan and the report show the options as they would be typed", async ({ desk }) => {
  await desk.serve([["web1", {}]]);
  const options = ["--batch", "20%", "--verify", "curl -f localhost", "--no-rollback"];
  const { stdout, stderr } = await desk.belay([...UPGRADE, "--yes", ...options]);
  for (const text of [stderr, stdout])
    for (const words of ["--batch 20%", "--verify 'curl -f localhost'", "--no-rollback"])
      expect(/Options: .*/.exec(text)?.[0]).toContain(words);
  const json = await desk.belay([...UPGRADE, "--dry-run", "--format", "json", "--canary", "2"]);
  expect(JSON.parse(json.stdout).options).toEqual({ canary: 2 });
});

test.concurrent("after a hang-up, the host in flight is followed to its end, and no other starts", async ({ desk }) => {
  await desk.serve([
    ["web1", {}],
    ["web2", {}],
  ]);
  const { stdout } = await desk.belay([...UPGRADE, "--yes", "--format", "json"], PASSWORD, (child) =>
    child.stderr.on("data", (text) => /web1: (ordered|proving)/.test(text) && child.kill("SIGHUP")),
  );
  expect(JSON.parse(stdout).hosts.map(({ outcome }) => outcome)).toEqual(["upgraded", "not-started"]);
});

test.concurrent.for([
  [[], true],
  [["--to", NEW], false],
] as const)("with %j, an orchestration's plan warns of the wait: %s", async ([words, warns], { desk }) => {
  await desk.serve([["web1", {}]]);
  const { status, stdout } = await desk.belay([
    "upgrade",
    "*",
    "--connection",
    "prod",
    "--orchestration",
    "up",
    "--dry-run",
    ...words,
  ]);
  expect([status, stdout.includes("up to 600 s")]).toEqual([0, warns]);
});
