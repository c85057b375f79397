import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";
import { snippetsIn } from "../../support/snippets.ts";

test.each(Object.entries(snippetsIn("puppet.json")))("the snippet %s has no finding", (_, text) => {
  expect(findingsIn({ "site.pp": text })).toEqual([]);
});
