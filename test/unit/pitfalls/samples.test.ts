import { expect, test } from "vitest";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { ALL_SAMPLES } from "./support/all.ts";

const isFixable = ({ rule }) => allRules.find(({ id }) => id === rule).fixable;

for (const { title, expected, hasNoFix, files } of ALL_SAMPLES) {
  test(title, () => {
    const found = findingsIn(files);
    expect(found).toMatchObject(
      expected.map(({ words, ...place }) => ({ ...place, message: expect.stringContaining(words) })),
    );
    if (hasNoFix || !found.some(isFixable)) expect(found.flatMap(({ fixes }) => fixes)).toEqual([]);
    else expect(findingsIn(checkFixes(treeOf(files))).filter(isFixable), "left by the fix").toEqual([]);
  });
}
