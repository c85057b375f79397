import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "./desk.ts";
import { NEW } from "./stand-in.ts";

test.concurrent("a job cache that lists no minions loses no host", async ({ desk }) => {
  await desk.serve([
    ["web1", {}],
    ["web2", { isDown: true }],
  ]);
  const words = ["upgrade", "web*", "--to", NEW, "--connection", "prod", "--dry-run", "--format", "json"];
  const { status, stdout } = await desk.belay(words);
  expect([status, JSON.parse(stdout).hosts.map(({ outcome }) => outcome)]).toEqual([1, ["planned", "offline"]]);
}, 60_000);

test.concurrent.for([
  ["grain", /did not check that its silent hosts match the target/],
  ["glob", /restart the salt agent of 1 host over prod: db1/],
] as const)("a rescue after an older run with a %s target", async ([targetType, said], { desk }) => {
  const first = JSON.parse(readFileSync("test/cli/stored/journal-1.jsonl", "utf8").split("\n")[0]);
  first.plan.request.targetType = targetType;
  first.plan.hosts.push({ id: "db1", from: null, running: null, outcome: "offline", reason: "It did not answer." });
  desk.keepJournal(first.plan.run, `${JSON.stringify(first)}\n`);
  desk.connect({ via: "ansible", inventory: "hosts.ini" });
  expect((await desk.belay(["rescue"])).stderr).toMatch(said);
});
