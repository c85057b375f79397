import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { Workspace } from "../../../server/base/workspace/workspace.ts";
import { whyNotTarget } from "../../../server/config/gates/gate.ts";
import { gatesFor } from "../../../server/config/gates/load.ts";
import { route } from "../../../server/config/gates/route.ts";
import { forbiddingGate, SALT_GATES } from "../../../server/config/gates/salt.ts";

function load(text) {
  const files = new Map([
    ["/w/belay.yaml", "gates: [gates.yaml]"],
    ["/w/gates.yaml", text],
  ]);
  return gatesFor(new Workspace(memoryFiles(files), { folders: ["/w"] }), "/w");
}

function drawn(gates, product, from, to) {
  const { hops, problem } = route(gates, { product, from, to });
  return problem ?? hops.map((hop) => `${hop.mode === "in-place" ? "=>" : "->"} ${hop.to}`).join(" ");
}

const openshift = load(readFileSync("examples/openshift/gates.yaml", "utf8"));

test.each([
  ["3.2.1.29", "3.2.1.31", "=> 3.2.1.31"],
  ["3.2.1.29", "3.3.1.28", "=> 3.2.1.31 -> 3.3.1.28"],
  ["3.2.1.31", "3.3.1.28", "-> 3.3.1.28"],
  ["3.2.1.9", "3.5.5.18", "=> 3.2.1.31 -> 3.3.1.28 -> 3.4.1.27 -> 3.5.5.18"],
  ["3.3.1.27", "3.3.1.35", "=> 3.3.1.28 -> 3.3.1.35"],
  ["3.4.1.26", "3.6", "=> 3.4.1.27 -> 3.5.5.18 -> 3.6"],
  ["3.4.1.27", "3.6", "-> 3.5.5.18 -> 3.6"],
  ["3.5.5.17", "3.6", "=> 3.5.5.18 -> 3.6"],
  ["3.5.5.18", "3.6", "-> 3.6"],
  ["3.3.0", "3.4.1.27", "=> 3.3.1.28 -> 3.4.1.27"],
  ["3.3.1.28", "3.4.1.10", expect.stringMatching(/^3.4.1.10 is ruled out .* Take 3.4.1.27 instead.$/)],
  ["3.1.1.6", "3.2.1.31", expect.stringMatching(/^No safe route is known/)],
  ["v3.5.5.31-1.git.0.el7", "3.8.2", "-> 3.6 -> 3.7 -> 3.8.2"],
  ["3.6", "3.6.0", ""],
  ["3.6", "3.5.5.18", expect.stringMatching(/only lead upwards/)],
  ["3.11", "4.1", expect.stringMatching(/^No safe route is known/)],
])("OpenShift %s to %s", (from, to, hops) => expect(drawn(openshift, "openshift", from, to)).toEqual(hops));

test("a via gate adds a stop, and a forbidden stop moves on to its fix", () => {
  const gates = load(`gates:
    - {id: a, product: db, from: "<2", to: ">=3", action: via, fixedIn: ["2.0"], reason: Migrate.}
    - {id: b, product: db, to: "2.0", action: forbid, fixedIn: ["2.1"], reason: Broken.}`);
  expect(drawn(gates, "db", "1.5", "3.0")).toBe("-> 2.1 -> 3.0");
});

test("Salt's built-in gates fit the schema", () => {
  expect(load(JSON.stringify(SALT_GATES)).problems).toEqual([]);
});

test.each([
  ["3006.25", "rpm", undefined, "3006.27"],
  ["3008.1-1", "rpm", "3006.9", "3008.2"],
  ["3006.25", "deb", "3004.2", "3006.27"],
  ["3006.25", "deb", "3006.24", undefined],
  ["3006.25", "deb", undefined, undefined],
  ["3008.4", "deb", "3006.25", undefined],
  ["3006.27", "rpm", "3006.26", undefined],
])("Salt %s on %s from %s", (to, type, from, instead) => {
  const gate = forbiddingGate(SALT_GATES, to, type, from);
  expect(gate && /Take (\S+) instead/.exec(whyNotTarget(gate, to))[1]).toBe(instead);
});

test.each([
  ['to: "~3"', /"~3" is not a range/],
  ["to: 3.10", /Write it in quotes: "3.10"/],
  ['to: "3", fixedIn: [soon]', /"soon" is not a version/],
  ['from: "3"', /needs "to"/],
])("a gate with %s is refused", (keys, message) => {
  const { problems } = load(`gates: [{id: a, product: p, action: forbid, reason: No., ${keys}}]`);
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
});
