// Files that users hold from earlier releases. Add one for each new format version, and never change these.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { project, WATCHED_MINION } from "./belay.ts";
import { test } from "./upgrade/desk.ts";

const stored = (name: string) => readFileSync(join(import.meta.dirname, "stored", name), "utf8");

test("a baseline of format 1 still holds its finding", () => {
  const { found } = project({ "a.sls": WATCHED_MINION, "base.json": stored("baseline-1.json") });
  expect([found(), found(["--baseline", "base.json"])]).toEqual([["a.sls:6:3 salt/restart-in-run"], []]);
});

test("a journal of format 1 is resumed, and no host gets its order twice", async ({ desk }) => {
  const hosts = { web1: { isOrdered: true, starts: 0 }, web2: { isOrdered: true, starts: 0 }, web3: { starts: 0 } };
  const { url } = await desk.serve(Object.entries(hosts));
  const journal = stored("journal-1.jsonl").replace("http://127.0.0.1:8000", url);
  desk.keepJournal(JSON.parse(journal.split("\n")[0]).plan.run, journal);
  const { status, stdout, stderr } = await desk.belay(["upgrade", "--resume", "--format", "json"]);
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).hosts.map(({ outcome }) => outcome)).toEqual(["upgraded", "upgraded", "upgraded"]);
  expect(Object.values(hosts).map(({ starts }) => starts)).toEqual([0, 0, 1]);
  const back = await desk.belay(["rollback", JSON.parse(stdout).run, "--dry-run"]);
  expect(back.stdout).toContain("Wave 1 of 3 (canary): web1 (3008.4 to 3006.25)");
});

test("a journal of format 1 is listed, and reported on with no host to ask", async ({ desk }) => {
  const run = "20261231-052701-ff8aa5";
  desk.keepJournal(run, stored("journal-1.jsonl"));
  const { runs } = JSON.parse((await desk.belay(["runs", "--format", "json"])).stdout);
  expect(runs).toMatchObject([{ run, action: "upgrade", to: "3008.4", state: "interrupted", operator: null }]);
  const { status, stdout } = await desk.belay(["runs", run]);
  expect(status).toBe(0);
  expect(stdout).toMatch(/Options +--batch 1.*web1 .* upgraded +7 s.*web2 .* lost .*web3 .* not-started/s);
});

test("a journal of format 2 is resumed, and the hook that it owes is run", async ({ desk }) => {
  const hosts = { web1: { isOrdered: true, starts: 0 }, web2: { isOrdered: true, starts: 0 }, web3: { starts: 0 } };
  const { url } = await desk.serve(Object.entries(hosts));
  const journal = stored("journal-2.jsonl")
    .replace("http://127.0.0.1:8000", url)
    .replace("/home/ana/salt", desk.folder);
  const { run } = JSON.parse(journal.split("\n")[0]).plan;
  desk.keepJournal(run, journal);
  expect((await desk.belay(["runs", run])).stdout).toMatch(/ana@desk.*--after is still owed to web2\./s);
  const { status, stderr } = await desk.belay(["reboot", "--resume"]);
  expect(status, stderr).toBe(0);
  expect(readFileSync(join(desk.folder, "calls"), "utf8")).toBe("in web2\nout web3\nin web3\n");
  expect(Object.values(hosts).map(({ starts }) => starts)).toEqual([0, 0, 1]);
});
