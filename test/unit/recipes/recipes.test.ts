import { expect, test } from "vitest";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { listingOf, RECIPE_CASES } from "./cases.ts";

const FIXABLE = new Set(allRules.flatMap(({ id, fixable }) => (fixable ? id : [])));

// `vitest --update` writes the `.after` files again. Read what changes in them as the tree's maintainer would.
test.for(RECIPE_CASES)("$name", async ({ before, afterPath }) => {
  const tree = treeOf(before);
  const fixed = checkFixes(tree);
  const changed = [...fixed].filter(([path, text]) => tree.get(path) !== text);
  expect(changed).not.toEqual([]);
  await expect(listingOf(changed)).toMatchFileSnapshot(afterPath);
  const left = findingsIn(fixed).filter(({ severity, rule }) => severity !== "info" && FIXABLE.has(rule));
  expect(left.map(({ message }) => message)).toEqual([]);
});
