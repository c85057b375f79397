import { expect, test } from "vitest";
import { WATCHED_MINION } from "../../cli/belay.ts";
import { findingsIn } from "../../support/check.ts";

const IGNORE = "belay: ignore salt/restart-in-run";
const rulesOf = (text, options?) => findingsIn({ "a.sls": text }, options).map(({ rule }) => rule);

test.each([
  ["salt-minion:", `# ${IGNORE}\nsalt-minion:`],
  ["salt-minion:", `{# ${IGNORE} -- on purpose #}\nsalt-minion:`],
  ["salt-minion:", "# belay: ignore salt/syntax, salt/restart-in-run\n# More words.\nsalt-minion:"],
  ["service.running:", `service.running:  # ${IGNORE}`],
  ["- file: conf", `- file: conf  # ${IGNORE}`],
  ["nginx:", "# belay: ignore-file salt/restart-in-run\nnginx:"],
])("%j written as %j is silenced", (before, after) => {
  expect(rulesOf(WATCHED_MINION.replace(before, after), {})).toEqual([]);
});

test.each([
  ["conf:", `# ${IGNORE}\nconf:`],
  ["nginx:", `# ${IGNORE}\nnginx:`],
  ["salt-minion:", "# belay: ignore salt/restart-not-last\nsalt-minion:"],
])("%j written as %j silences nothing, and is reported as unused", (before, after) => {
  const text = WATCHED_MINION.replace(before, after);
  expect(rulesOf(text)).toEqual(["salt/restart-in-run"]);
  expect(rulesOf(text, { reportUnusedSuppressions: true }).sort()).toEqual([
    "belay/unused-suppression",
    "salt/restart-in-run",
  ]);
});

test("a comment is not called unused in a file that a syntax error keeps from being judged", () => {
  const text = `${WATCHED_MINION.replace("salt-minion:", `# ${IGNORE}\nsalt-minion:`)}b: [\n`;
  expect(rulesOf(text, { reportUnusedSuppressions: true })).toEqual(["salt/syntax"]);
});
