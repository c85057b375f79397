// What a Salt user types from habit.
import { expect } from "vitest";
import { reportText } from "../../../cli/upgrade/text.ts";
import { test } from "./desk.ts";
import { NEW, OLD } from "./stand-in.ts";

const PLAN = ["--to", NEW, "--connection", "prod", "--dry-run"];

test.concurrent.for([
  [["-L", "web1,web2"], "list", ["web1", "web2"]],
  [["-E", "web\\d"], "pcre", "web\\d"],
  [["-G", "os:Debian"], "compound", expect.stringContaining("( G@os:Debian )")],
  [["-C", "web* and G@os:Debian"], "compound", expect.stringContaining("( web* and G@os:Debian )")],
  [["-N", "webs"], "compound", expect.stringContaining("( N@webs )")],
] as const)("%j is read as salt reads it", async ([words, type, target], { desk }) => {
  const api = await desk.serve([
    ["web1", {}],
    ["web2", {}],
  ]);
  expect((await desk.belay(["upgrade", ...words, ...PLAN])).status).toBe(0);
  const survey = api.requests.map((body) => JSON.parse(body)).find(({ fun }) => fun === "grains.item");
  expect([survey.tgt_type, survey.tgt]).toEqual([type, target]);
});

test.concurrent.for([
  [["db1,web2"], "For a list of ids, write -L db1,web2."],
  [["G@os:Debian"], "For a compound target, write -C G@os:Debian."],
  [["web* or db*"], "write -C 'web* or db*'."],
  [["web*", "--canary-target", "web1,web2"], "write -L web1,web2."],
  [["-L", "-G", "web1"], "cannot be used with"],
  [["-L", "web1", "--target-type", "grain"], "cannot be used with"],
  [["web1", "--test"], "Did you mean --dry-run?"],
  [["web1", "--test=True"], "Did you mean --dry-run?"],
] as const)("%j gets a hint, and no minion gets a job", async ([words, hint], { desk }) => {
  const api = await desk.serve([["web1", {}]]);
  const { status, stderr } = await desk.belay(["upgrade", ...words, ...PLAN]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(hint)]);
  expect(api.requests.join()).not.toContain("local_async");
});

test.concurrent("a comma inside brackets is part of a glob", async ({ desk }) => {
  await desk.serve([["web1", {}]]);
  expect((await desk.belay(["upgrade", "web[1,2]", ...PLAN])).status).toBe(0);
});

test.concurrent.for([
  ["3008", "Name one release, such as 3008.4. On offer: 3008.10 (above the master), 3008.4, 3008.3 (only to 1 host)."],
  ["3007", "No 3007 release is on offer"],
])("--to %s lists what is on offer, and starts nothing", async ([major, sentence], { desk }) => {
  const offers = (...versions: string[]) => ({ starts: 0, facts: versions.map((each) => `offered=${each}`) });
  const hosts = [offers(OLD, "3008.3", NEW, "3008.10"), offers(OLD, NEW, "3008.10")];
  await desk.serve(hosts.map((host, index) => [`web${index}`, host]));
  const { status, stderr } = await desk.belay(["upgrade", "*", "--to", major, "--connection", "prod", "--yes"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(sentence)]);
  expect(hosts.map(({ starts }) => starts)).toEqual([0, 0]);
});

test.concurrent("a downgrade is called one", async ({ desk }) => {
  await desk.serve([["web1", { from: "3008.10" }]]);
  const words = ["upgrade", "*", "--to", NEW, "--connection", "prod", "--allow-downgrade", "--yes"];
  const { status, stdout, stderr } = await desk.belay(words);
  expect([status, stderr]).toEqual([0, expect.stringContaining("This is a downgrade for web1.")]);
  expect(stdout).toMatch(/^web1 .* downgraded +It went back from 3008.10 to 3008.4\.$.*: 1 downgraded\./ms);
});

test.concurrent("the help is grouped, and has examples", async ({ desk }) => {
  const { stdout } = await desk.belay(["upgrade", "--help"]);
  expect(stdout).toMatch(/^Which hosts:\n +-L, --list.*^How fast:.*^Examples:\n +belay upgrade/ms);
  expect(stdout).not.toMatch(/^Options:/m);
});

test.for([50, 80, 120])("a report in %i columns breaks between words", (width) => {
  const run = "20261225-101140-2514e4";
  const reason = `No answer by the end. Log in, and read /var/log/belay/${run}.log. "belay upgrade --resume ${run}" looks again.`;
  const host = { id: "web1", from: OLD, running: null, outcome: "lost", reason } as const;
  const report = { run, to: NEW, options: {}, afterOwed: [], halted: reason, incomplete: null, hosts: [host] };
  const text = reportText(report, width);
  expect(text.split("\n").filter((line) => line.length > width)).toEqual([]);
  expect(text.split(/\s+/)).toEqual(reportText(report, Number.POSITIVE_INFINITY).split(/\s+/));
});
