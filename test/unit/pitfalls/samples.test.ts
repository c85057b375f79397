import { expect, test } from "vitest";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { ALL_SAMPLES } from "./samples/all.ts";

const ruleOf = (finding) => allRules.find(({ id }) => id === finding.rule);

function verdictOf(finding) {
  const name = finding.rule.replace("salt/", "");
  return finding.severity === ruleOf(finding).severity ? name : `${name}:${finding.severity}`;
}

for (const { title, expected, hasNoFix, files } of ALL_SAMPLES) {
  test(title, () => {
    const found = findingsIn(files);
    expect(found.map(verdictOf).sort()).toEqual(expected.toSorted());
    const isFixable = (finding) => ruleOf(finding).fixable;
    if (hasNoFix || !found.some(isFixable)) expect(found.flatMap(({ fixes }) => fixes)).toEqual([]);
    else
      expect(
        findingsIn(checkFixes(treeOf(files)))
          .filter(isFixable)
          .map(verdictOf),
        "left by the fix",
      ).toEqual([]);
  });
}
