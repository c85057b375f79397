import { describe, expect, test } from "vitest";
import { builtFormula } from "../../../scripts/formula.ts";
import { exampleFixOf } from "../../../server/analysis/example-fix.ts";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { withFormula } from "../../support/formula.ts";

describe.for(allRules)("$id", (rule) => {
  test("its bad example fires it, with a fix if the rule says so", () => {
    const found = findingsIn(rule.bad).filter((finding) => finding.rule === rule.id);
    expect(found).not.toEqual([]);
    expect(found.some(({ fixes }) => fixes.length > 0)).toBe(rule.fixable);
    expect(Object.values(exampleFixOf(rule, builtFormula)).some((diff) => /^[-+]/m.test(diff))).toBe(rule.fixable);
    if (!rule.fixable) return;
    expect(findingsIn(checkFixes(treeOf(rule.bad))).map((finding) => finding.rule)).not.toContain(rule.id);
  });

  test("its good example has no finding of it, and no other warning or error", () => {
    const loud = findingsIn(withFormula(rule.good)).filter(
      (finding) => finding.rule === rule.id || finding.severity !== "info",
    );
    expect(loud.map(({ message }) => message).join("\n")).toBe("");
  });
});

test("ids are unique, and fit for a suppression comment", () => {
  const ids = allRules.map(({ id }) => id);
  expect(ids.filter((id, index) => !/^[a-z]+\/[a-z]+(-[a-z]+)*$/.test(id) || ids.indexOf(id) < index)).toEqual([]);
});
