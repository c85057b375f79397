import { expect, test } from "vitest";
import { upgradePage } from "../../../client/upgrade/page.ts";
import { stateOfPlan } from "../../../client/upgrade/run-state.ts";

function stateWith(text: string, outcome = "planned") {
  return stateOfPlan({
    run: text,
    request: { target: text, to: text },
    connection: { name: text, via: "api", url: text, user: text },
    masterVersion: text,
    hosts: [{ id: text, from: text, running: `${text}!`, outcome, reason: text, startedAt: 1 }],
    waves: [{ kind: "canary", hosts: [text] }],
    steps: [{ id: text, function: text, target: text }],
    notes: [text],
    objections: [text],
  });
}

const markupOf = (state) =>
  Object.values(upgradePage(state))
    .map(({ text }) => text)
    .join("");

test.each(["plan", "running"])("whatever a host or a file says stays text, in stage %s", (stage) => {
  const text = `"'><img src=x>&amp;`;
  const steps = new Map([[text, { step: text, state: "failed", comment: text }]]);
  const markup = markupOf({ ...stateWith(text), stage, steps, activity: text, halted: text });
  expect(markup).toContain("&#34;&#39;&#62;&#60;img src=x&#62;&#38;amp;");
  expect(markup).not.toMatch(/<img|"'|&amp;/);
});

test.each([
  ["plan", "planned", ["start", "options", "cancel"]],
  ["running", "failed", ["stop"]],
  ["stopping", "failed", []],
  ["elsewhere", "failed", []],
  ["resumable", "not-started", ["resume"]],
  ["resumable", "lost", ["resume", "retry"]],
  ["finished", "rolled-back", ["retry"]],
  ["finished", "upgraded", []],
])("stage %s with a host that is %s offers %j", (stage, outcome, actions) => {
  const { controls } = upgradePage({ ...stateWith("web1", outcome), stage });
  expect([...controls.text.matchAll(/data-action="(\w+)"/g)].map(([, action]) => action)).toEqual(actions);
});

test("a plan with no host to upgrade can't be started", () => {
  expect(markupOf({ ...stateWith("web1", "blocked"), waves: [] })).not.toContain('data-action="start"');
});
