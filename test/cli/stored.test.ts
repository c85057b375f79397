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
});
