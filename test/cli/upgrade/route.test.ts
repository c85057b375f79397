import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect } from "vitest";
import { SALT_GATES } from "../../../server/config/gates/salt.ts";
import { test } from "./desk.ts";

const OPENSHIFT = ["--gates", resolve("examples/openshift/gates.yaml")];
const page = readFileSync("docs/gates.md", "utf8");
const route = (from: string, to: string, ...more: string[]) => ["route", "--from", from, "--to", to, ...more];

test("a route is printed as the docs show it", async ({ desk }) => {
  const { status, stdout } = await desk.belay(route("3.2.1.29", "3.3.1.28", ...OPENSHIFT));
  expect(status).toBe(0);
  expect(page).toContain(`gates.yaml\n${stdout}\`\`\``);
});

test("a route in JSON has each hop's mode", async ({ desk }) => {
  const { stdout } = await desk.belay(route("3.5.5.17", "3.6", ...OPENSHIFT, "--format", "json"));
  expect(JSON.parse(stdout).hops).toEqual([
    { to: "3.5.5.18", mode: "in-place", reason: expect.stringContaining("Draining") },
    { to: "3.6", mode: "normal" },
  ]);
});

test.for([
  [route("3.3.1.28", "3.4.1.10", ...OPENSHIFT), 1, /Take 3.4.1.27 instead/],
  [route("3006.9", "3006.25", "--package", "rpm"), 1, /Take 3006.27 instead/],
  [route("3006.9", "3006.25", "--package", "deb"), 0, /^1. 3006.9 -> 3006.25 {2}normal\n$/],
  [route("3.2", "3.3"), 2, /not a Salt version: name your product's gates/],
  [route("3.2", "3.3", "--gates", "none.yaml"), 2, /none.yaml: There is no such file/],
] as const)("%j", async ([words, wanted, text], { desk }) => {
  const { status, stdout, stderr } = await desk.belay([...words]);
  expect([status, stdout + stderr]).toEqual([wanted, expect.stringMatching(text)]);
});

test("the docs list every built-in gate", () => {
  expect(SALT_GATES.gates.map(({ id }) => id).filter((id) => !page.includes(`\`${id}\``))).toEqual([]);
});
