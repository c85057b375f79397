import { expect, test } from "vitest";
import { reasonOf, reportOrder } from "../../../server/salt/report/order.ts";
import { workspaceOf } from "../../support/check.ts";

/** Each state on a line of its own: the id, then the arguments of a `test.nop`. */
const sls = (...states) => states.map((state) => state.replace(/^(\w+)(?: (.*))?$/, "$1: {test.nop: [$2]}")).join("\n");

function reportOf(files, saltVersion = "3008.4") {
  return reportOrder(workspaceOf(Array.isArray(files) ? { "web.sls": sls(...files) } : files, { saltVersion }), [
    "web",
  ]);
}

test.for([
  ["as written", ["b", "a"], "b a"],
  [
    "numbers, first and last",
    ["l order: last", "m order: -1", "w order: latest", "a", "n order: 1", "f order: first"],
    "f n a w m l",
  ],
  ["ties by label", ["z order: last", "y order: last"], "y z"],
  ["names, each once", ["a names: [y, x, y]", "b"], "y x b"],
  ["names of equal order, interleaved", ["a names: [a1, a2], order: 1", "b names: [b1, b2], order: 1"], "a1 b1 a2 b2"],
  ["a name with an order of its own", ["a names: [x, y: [order: 1]]"], "y x"],
  ["a requisite that pulls a last state", ["a require: [z]", "b", "z order: last"], "z a b"],
  ["an _in form", ["a", "b", "z order: last, watch_in: [test: a]"], "z a b"],
  ["listen and use, which pull nothing", ["a listen: [test: b], use: [test: b]", "b"], "a b"],
  ["a second require, which replaces the first", ["a require: [b], require: [c]", "b", "c"], "c a b"],
  ["a chain to a last state", ["a require: [b]", "m", "b require: [z]", "z order: last"], "z b a m", "m z b a"],
  ["several targets", ["a require: [c, b]", "b", "c"], "c b a", "b c a"],
  ["the target of a state at -1", ["f order: first", "b", "m order: -1, require: [b]"], "f b m", "b f m"],
  ["onfail_all", ["a require: [b], onfail_all: [c]", "b", "m", "c"], "b a m c", "b c a m"],
  ["prereq", ["p prereq: [test: t]", "m", "t require: [d]", "d"], "d p m t", "m d p t"],
  [
    "includes first, depth first",
    {
      "web.sls": sls("a", "include: [one, two]"),
      "one.sls": sls("include: [two]", "b"),
      "two.sls": sls("include: [web]", "c"),
    },
    "c b a",
  ],
  [
    "an extend that replaces an order and adds a requisite",
    {
      "web.sls": sls("include: [one]", "a", "extend: {b: {test: [order: last]}, c: {test: [require: [a]]}}"),
      "one.sls": sls("b order: 1", "c require: [d]", "d"),
    },
    "d a c b",
  ],
  [
    "an extend whose name displaces names",
    { "web.sls": sls("include: [one]", "extend: {a: {test: [name: z]}}"), "one.sls": sls("a names: [x, y]") },
    "z",
  ],
  [
    "an exclude, which spares what the file includes",
    {
      "web.sls": sls("include: [one]", "exclude: [sls: one, id: a]", "a", "d"),
      "one.sls": sls("include: [two]", "b"),
      "two.sls": sls("c"),
    },
    "c d",
  ],
  [
    "an sls target",
    {
      "web.sls": sls("include: [one]", "a order: 1, require: [sls: one]"),
      "one.sls": sls("include: [two]", "b"),
      "two.sls": sls("c"),
    },
    "b a c",
    "c b a",
  ],
])("%s", ([, files, on3006, on3008 = on3006]) => {
  const namesOn = (version) =>
    reportOf(files, version)
      .states.map(({ name }) => name)
      .join(" ");
  expect([namesOn("3006.25"), namesOn("3008.4")]).toEqual([on3006, on3008]);
});

test.for(["3006.25", "3008.4"])("on %s, it says why a state runs early, and lists listeners apart", (version) => {
  const { states, listeners } = reportOf(
    ["a require: [y]", "b listen: [test: a]", "y order: last", "z onchanges_in: [test: b]"],
    version,
  );
  expect(states.map(reasonOf)).toEqual([
    'pulled forward by the require of "a" (test.nop)',
    "",
    'pulled forward: its onchanges_in names "b" (test.nop)',
    "",
  ]);
  expect(listeners).toMatchObject([{ id: "listener_b", function: "test.mod_watch" }]);
});

test.for([
  [["a require: [b]"], "not in this run", false, true],
  [["a require_in: [test: b]"], "not in this run", true, true],
  [["a require: [b]", "b require: [a]"], "cycle", true, true],
  [["include: [nginx]", "a"], "left out", false, false],
  [["a", "a"], '"a"', true, true],
])("%j is an obstacle", ([files, words, ...refusals]) => {
  const found = ["3006.25", "3008.4"].map((version) => reportOf(files, version).obstacles[0]);
  expect(found).toMatchObject(refusals.map((refuses) => ({ refuses, message: expect.stringContaining(words) })));
});

test("a name that is no state file gets a sentence", () => {
  expect(reportOf({ "wbe.sls": "" })).toContain('There is no SLS "web"');
  expect(reportOf({ "web.sls": "#!py" })).toContain("renderer");
});

test("a chain of 5,000 requisites needs no deep stack", () => {
  const chain = Array.from({ length: 5000 }, (_, index) => `s${index} require: [s${index + 1}]`);
  for (const version of ["3006.25", "3008.4"])
    expect(reportOf([...chain, "s5000"], version).states[0].id).toBe("s5000");
});
