import { expect, test } from "vitest";
import { optionsFor } from "../../../client/upgrade/option-table.ts";
import { upgradePage } from "../../../client/upgrade/page.ts";
import { changesOn, stateOfPlan } from "../../../client/upgrade/run-state.ts";

function stateWith(text: string, outcome = "planned") {
  return stateOfPlan({
    run: text,
    request: { target: text, to: text, verify: text },
    connection: { name: text, via: "api", url: text, user: text },
    masterVersion: text,
    hosts: [{ id: text, from: text, running: `${text}!`, outcome, reason: text, startedAt: 1 }],
    waves: [{ kind: "canary", hosts: [text] }],
    steps: [{ id: text, function: text, target: text }],
    notes: [text],
    warnings: [text],
    objections: [text],
  });
}

const markupOf = (state) =>
  Object.values(upgradePage(state))
    .map(({ text }) => text)
    .join("");

test.each(["plan", "running"])("whatever a host or a file says stays text, in stage %s", (stage) => {
  const text = `"'><img src=x>&amp;`;
  const steps = [{ step: text, state: "failed", comment: text }];
  const rescue = [{ id: text, outcome: "failed", running: text, reason: text }];
  const markup = markupOf({
    ...stateWith(text),
    stage,
    steps,
    rescue,
    activity: text,
    halted: text,
    outage: text,
    step: text,
    changed: { verify: `${text}!` },
  });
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
  ["finished", "offline", ["retry", "rescue"]],
  ["halted", "not-started", ["retry"]],
  ["resumable", "failed", ["resume"]],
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

test("an orchestration is offered only the options that it can take", () => {
  const keys = optionsFor({ orchestration: "up" }).map(({ key }) => key);
  expect(keys).toEqual(["deadline", "includeMaster", "allowDowngrade"]);
});

test.each([
  [{ type: "progress", message: "Pausing for 30 s." }, "Pausing", { type: "wave" }],
  [{ type: "outage", cause: "The master is down." }, "down. Trying again", { type: "outage", cause: null }],
  [
    { type: "step", state: "started", step: "salt.state up" },
    "salt.state up",
    { type: "step", state: "ok", step: "up" },
  ],
])("the line for %j goes when it is no longer true", (event, line, end) => {
  const state = { ...stateWith("web1"), stage: "running" };
  expect(markupOf(Object.assign(state, changesOn(event, state)))).toContain(line);
  expect(markupOf(Object.assign(state, changesOn(end, state)))).not.toContain(line);
});

test("of 500 hosts, one that failed comes first, and those that are alike share a row until they are listed", () => {
  const ids = Array.from({ length: 500 }, (_, index) => `web${index}`);
  const host = (id) => ({
    id,
    from: "1",
    running: "1",
    phase: "done",
    outcome: id === "web321" ? "failed" : "upgraded",
    reason: null,
  });
  const hosts = new Map(ids.map((id) => [id, host(id)]));
  const state = { ...stateWith("x"), stage: "finished", hosts, waves: [{ kind: "batch", hosts: ids }] };
  const names = (more) =>
    [...markupOf({ ...state, ...more }).matchAll(/<td class="name">(?:<b>)?([^<]*)/g)].map(([, name]) => name).slice(1);
  expect(names({})).toEqual(["web321", "499 hosts", "web321"]);
  for (const key of ["all", "wave-0"]) expect(names({ unfolded: new Set([key]) })).toEqual(["web321", ...ids]);
});

test("a plan shows what moving a pin would change, and has a button for it", () => {
  const state = stateWith("web1", "blocked");
  const pins = [
    { file: "/etc/apt/preferences.d/salt", line: 2, from: "Pin: version 3006.*", to: "Pin: version 3008.*" },
  ];
  const pinned = markupOf({ ...state, waves: [], plan: { ...state.plan, hosts: [{ ...state.plan.hosts[0], pins }] } });
  expect(pinned).toMatch(/class="primary" data-action="movePin"/);
  expect(pinned).toMatch(/preferences.d\/salt, line 2, .*3006.* becomes .*3008/);
  expect(markupOf(state)).not.toContain("movePin");
});
