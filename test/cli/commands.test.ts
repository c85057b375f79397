import { expect, test } from "vitest";
import { parse } from "yaml";
import { project, WATCHED_MINION } from "./belay.ts";

test("belay init names the roots that it finds, and changes no finding", () => {
  const { belay, found, read } = project({
    "srv/salt/top.sls": "base: {'*': [minion]}",
    "srv/salt/minion/init.sls": WATCHED_MINION,
    "srv/pillar/top.sls": "base: {'*': [data]}",
    "srv/pillar/data.sls": "a: 1",
  });
  const before = found();
  expect(belay(["init", "--salt-version", "3006.20"]).status).toBe(0);
  const written = read("belay.yaml");
  expect(parse(written)).toEqual({ roots: ["srv/salt"], pillarRoots: ["srv/pillar"], saltVersion: "3006.20" });
  expect(found()).toEqual(before);
  expect([belay(["init"]).status, read("belay.yaml")]).toEqual([2, written]);
});

test("belay init says which settings it hides", () => {
  const { belay } = project({ "belay.yaml": "exclude: [old]", "salt/a.sls": "" });
  expect(belay(["init"], { cwd: "salt" }).stderr).toContain("../belay.yaml no longer applies here");
});

test("the examples that belay init writes as comments are valid settings", () => {
  const { belay, read, write } = project();
  belay(["init"]);
  write({ "belay.yaml": read("belay.yaml").replace(/^# (?=\w+: )/gm, ""), "salt/a.sls": "", "pillar/a.sls": "" });
  expect(Object.keys(parse(read("belay.yaml")))).toHaveLength(7);
  expect(belay(["check"])).toMatchObject({ status: 0, stderr: "" });
});

test("a rule's page names the docs that it links to", () => {
  const { belay } = project();
  expect(belay(["rules", "salt/reboot-in-run"]).stdout).toContain("`belay reboot` (docs/restart.md) needs no state");
});

test("belay rules lists the rules, and explains one", () => {
  const { belay } = project();
  expect(JSON.parse(belay(["rules", "--format", "json"]).stdout).rules).toContainEqual({
    id: "salt/restart-in-run",
    severity: "error",
    summary: expect.any(String),
    fixable: true,
  });
  expect(belay(["rules", "salt/restart-in-run"]).stdout).toContain("service.running");
});

test("belay order says why a state was pulled forward", () => {
  const { belay } = project({ "web.sls": "a: {test.nop: [require: [test: b]]}\nb: {test.nop: [order: last]}" });
  expect(JSON.parse(belay(["order", "web", "--format", "json"]).stdout)).toMatchObject({
    states: ["b", "a"].map((id) => ({ id, name: id, function: "test.nop", sls: "web" })),
    listeners: [],
  });
  expect(belay(["order", "web"]).stdout).toMatch(/b +test\.nop +web\n +.*"a"/);
});

test.each([
  [["ch"], "check"],
  [["check", "--fail"], "--fail-on"],
  [["check", "--format", "git"], "github gitlab"],
  [["check", "--baseline", ""], ""],
  [["rules", "salt/restart-not"], "salt/restart-not-detached salt/restart-not-last"],
  [["completion", "f"], "fish"],
])("%j completes to %j", (words, expected) => {
  expect(
    project()
      .belay(["__complete", "--", ...words])
      .stdout.trim()
      .replaceAll("\n", " "),
  ).toBe(expected);
});
