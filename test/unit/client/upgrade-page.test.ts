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
  const rescue = [{ id: text, outcome: "failed", running: text, reason: text }];
  const markup = markupOf({ ...stateWith(text), stage, steps, rescue, activity: text, halted: text });
  expect(markup).toContain("&#34;&#39;&#62;&#60;img src=x&#62;&#38;amp;");
  expect(markup).not.toMatch(/<img|"'|&amp;/);
});

test.each([
  ["plan", "planned", ["start", "options", "cancel"]],
  ["running", "failed", ["stop"]],
  ["stopping", "failed", []],
  ["elsewhere", "failed", []],
  ["resumable", "not-started", ["resume"]],
  ["resumable", "lost", ["resume", "retry", "rescue"]],
  ["plan", "offline", ["start", "options", "rescue", "cancel"]],
  ["running", "offline", ["stop"]],
  ["finished", "offline", ["rescue"]],
  ["finished", "rolled-back", ["retry"]],
  ["finished", "upgraded", []],
])("stage %s with a host that is %s offers %j", (stage, outcome, actions) => {
  const { controls } = upgradePage({ ...stateWith("web1", outcome), stage });
  expect([...controls.text.matchAll(/data-action="(\w+)"/g)].map(([, action]) => action)).toEqual(actions);
});

test("a rescue is offered again only for a host that it failed, and nothing is while it runs", () => {
  const after = (rescue) => markupOf({ ...stateWith("web1", "lost"), stage: "resumable", rescue });
  const end = (outcome) => [{ id: "web1", outcome, running: null, reason: "" }];
  expect(after(end("unreachable"))).toContain("Rescue 1 host…");
  expect(after(end("rescued"))).not.toContain("Rescue 1 host…");
  expect(after("running")).not.toMatch(/data-action="(rescue|resume|retry)"/);
});

test("a plan with no host to upgrade can't be started", () => {
  expect(markupOf({ ...stateWith("web1", "blocked"), waves: [] })).not.toContain('data-action="start"');
});
