import { expect, onTestFinished, test, vi } from "vitest";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { RULES } from "../../../server/salt/rules/registry.ts";
import { findingsIn, ROOT, treeOf } from "../../support/check.ts";
import { compareModes } from "../../support/exhaustive.ts";
import { readMarks } from "../../support/marks.ts";
import { saltTree } from "../../support/salt-trees.ts";
import { ALL_SAMPLES } from "../pitfalls/support/all.ts";
import { SNIPPET_TREES } from "../pitfalls/support/snippets.ts";
import { STRUCTURE_CASES } from "./structure/cases.ts";

const compare = (files, options) => compareModes(memoryFiles(treeOf(files)), ROOT, options);

function differencesIn(samples) {
  return samples.flatMap(({ title, files, options }) =>
    compare(files, options).differences.map((difference) => `${title}: ${difference}`),
  );
}

test.each([
  ["the rules' examples", RULES.flatMap(({ id, bad, good }) => [bad, good].map((files) => ({ title: id, files })))],
  ["the pitfalls", ALL_SAMPLES],
  ["the snippets", SNIPPET_TREES],
  ["the cases of structure", STRUCTURE_CASES.map((each) => ({ ...each, files: readMarks(each.files).files }))],
])("no shortcut changes a finding in %s", { timeout: 120_000 }, (_, samples) => {
  expect(differencesIn(samples)).toEqual([]);
});

test("no shortcut changes a finding in seeded trees", { timeout: 120_000 }, () => {
  const trees = [...Array.from({ length: 100 }, (_, index) => 200 + index), 408, 725].map((seed) => ({
    title: `seed ${seed}`,
    files: saltTree(seed),
  }));
  expect(differencesIn(trees)).toEqual([]);
  const rules = new Set(trees.slice(0, 60).flatMap(({ files }) => findingsIn(files).map(({ rule }) => rule)));
  expect(rules.size, "rules that the trees set off").toBeGreaterThanOrEqual(12);
});

test("the comparison shows a rule that overlooks a step", () => {
  const rule = RULES.find(({ id }) => id === "salt/reboot-in-run");
  const concerns = vi.spyOn(rule, "concerns").mockReturnValue(false);
  onTestFinished(() => concerns.mockRestore());
  expect(compare(rule.bad).differences).toEqual([expect.stringMatching(/^only exhaustive: .*salt\/reboot-in-run/)]);
});
