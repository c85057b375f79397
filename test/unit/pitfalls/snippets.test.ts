import { expect, test } from "vitest";
import { minionIdChange } from "../../../server/salt/rules/maintenance/minion-id-change.ts";
import snippets from "../../../snippets/sls.json" with { type: "json" };
import { findingsIn } from "../../support/check.ts";
import { SNIPPET_TREES } from "./support/snippets.ts";

const messagesIn = (files) =>
  findingsIn(files, { reportUnusedSuppressions: true }).map(({ rule, message }) => `${rule}: ${message}`);

test.for(SNIPPET_TREES)("the snippet $title passes the check", ({ files }) => {
  expect(messagesIn(files)).toEqual([]);
});

test.for(SNIPPET_TREES.filter(({ title }) => /^(Restart|Reinstall)/.test(title)))(
  "the check sees what the snippet $title does to the minion",
  ({ files }) => {
    const careless = files["main.sls"].replace(/.*order: last\n|\$PPID/g, "");
    expect(messagesIn({ "main.sls": careless })).toEqual([expect.stringContaining("salt/restart-not-last")]);
  },
);

test("the snippet that a rule names exists", () => {
  const [, prefix] = /snippet `([\w-]+)`/.exec(minionIdChange.explanation);
  expect(Object.values(snippets).map((snippet) => snippet.prefix)).toContain(prefix);
});
