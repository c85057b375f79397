// A fix may drop nothing that the state meant: no condition, pin, other service or comment.
import { expect, test } from "vitest";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { CONF, command, LAST, LATER, named, ON_CONF, onlyOn, sls, state, triggered, WATCH } from "./support/sample.ts";

const treeWith = (text) => ({ "init.sls": sls(text, LATER) });
const fixed = (text) => [...checkFixes(treeOf(treeWith(text))).values()][0];
const onWindows = (text) => onlyOn("Windows", text);
const fromPillar = (value) => `{{ salt['pillar.get']('wanted', '${value}') }}`;
const POWERSHELL = "shell: powershell";

test.each([
  ["a delay from pillar", triggered("module.run", `system.reboot:\n  - at_time: ${fromPillar("0")}`)],
  ["a test for a pending reboot", onWindows(triggered("system.reboot", "timeout: 0"))],
  [
    "that test in a call",
    onWindows(triggered("module.run", "system.reboot:\n  - timeout: 0\n  - only_on_pending_reboot: True")),
  ],
  ["a test in cmd", onWindows(command(String.raw`if exist C:\flag shutdown /r /t 0`))],
  ["a test in PowerShell", onWindows(command("if ($env:A -eq '1') { Restart-Service salt-minion }", POWERSHELL))],
  ["a marker", onWindows(command(String.raw`echo done > C:\flag & shutdown /r /t 0`))],
  ["another service", command("systemctl stop salt-minion rsyslog && systemctl start salt-minion rsyslog")],
  ["another Windows service", onWindows(command("Restart-Service -Name salt-minion, Spooler", POWERSHELL))],
  ["work in the background", command("backup & systemctl stop salt-minion; systemctl start salt-minion")],
  [
    "the folder of a service's guard",
    sls(CONF, state("salt-minion", "service.running", "onlyif: ./check", "cwd: /opt", WATCH)),
  ],
  [
    "a watch_in that another branch's service needs",
    `{% if pillar.get('a') %}\n${state("salt-minion", "service.running")}{% else %}\n${state("salt-minion", "service.enabled")}{% endif %}\n${state("conf", "test.nop", "watch_in:\n  - service: salt-minion")}`,
  ],
  [
    "another state that a requisite's pattern covers",
    sls(
      command("systemctl restart salt-minion"),
      state("other", "cmd.run", "name: systemctl reload cron"),
      state("z", "test.nop", "require:\n  - cmd: systemctl *"),
    ),
  ],
])("there is no fix that would lose %s", (_, text) => {
  const found = findingsIn(treeWith(text)).filter(({ rule }) => /-(in-run|not-detached)$/.test(rule));
  expect(found.length).toBeGreaterThan(0);
  expect(found.flatMap(({ fixes }) => fixes)).toEqual([]);
  expect([...new Set(found.map(({ noFix }) => noFix))].join("\n")).toMatchSnapshot();
});

test("a reboot state that doesn't ask for a pending one is fixed", () => {
  const text = onWindows(triggered("system.reboot", "timeout: 0", "only_on_pending_reboot: False"));
  expect(fixed(text)).toContain("shutdown /r /t 60");
});

test("a guard keeps its shell and its folder", () => {
  const guarded = [POWERSHELL, "cwd: C:/app", "unless: Test-Path done"];
  const text = fixed(onWindows(state("r", "cmd.run", named("Restart-Computer"), ...guarded)));
  for (const line of ["shutdown /r /t 60", ...guarded]) expect(text).toContain(line);
});

test("a guard for cmd is not handed to PowerShell", () => {
  const reboot = state("r", "cmd.run", "name: shutdown /r /t 0", "onlyif: dir flag");
  const text = fixed(onWindows(sls(reboot, state("end", "test.nop", LAST))));
  expect(text).toContain('powershell -NoProfile -Command "for (');
  expect(text).not.toContain("shell:");
});

test.each([
  ["a call", state("r", "module.run", "name: service.restart  # one", "m_name: salt-minion # two", ON_CONF)],
  ["a list of services", state("s", "service.running", "names:\n  - cron # one\n  - salt-minion # two", WATCH)],
  ["a list of packages", state("p", "pkg.latest", "pkgs:\n  - curl # one\n  - salt-minion # two")],
])("the comments in %s stay", (_, text) => {
  expect(
    fixed(sls(CONF, text))
      .match(/# (one|two)/g)
      .sort(),
  ).toEqual(["# one", "# two"]);
});

test("a variable that a branch sets anew stays in its comparison", () => {
  const sets = "{% set v = grains.saltversion %}{% if pillar.v %}{% set v = pillar.v %}{% endif %}";
  expect(fixed(`${sets}{% if v < '3006.9' %}{% endif %}`)).toContain("salt['pkg.version_cmp'](v, '3006.9') < 0");
});

test("a comparison of versions calls a function that Windows has", () => {
  const text = `{% if grains.saltversion < pillar.goal %}\n${state("C:/old", "file.absent", String.raw`name: C:\old`)}{% endif %}\n`;
  expect(fixed(text)).toContain("salt['pkg_resource.version_compare'](grains.saltversion, '<', pillar.goal)");
});

const restartOf = (...args) =>
  state("a", "salt.function", "name: service.restart", "arg: [salt-minion]", "tgt: web*", ...args);

test.each(["subset: 2", "fail_minions: [web3]"])("no poll asks more minions to answer than %s does", (limit) => {
  const next = state("b", "salt.state", "highstate: True", "tgt: web*");
  const found = findingsIn({ "orch/a.sls": sls(restartOf(limit), next) });
  expect(found.map(({ noFix }) => noFix)).toContainEqual(expect.stringContaining("leaves some out"));
});

test("a poll waits as long as the wait that it replaces", () => {
  const wait = state("w", "salt.wait_for_event", "name: salt/minion/*/start", "id_list: [web1]", "timeout: 1800");
  const [text] = checkFixes(treeOf({ "orch/a.sls": sls(restartOf(), wait) })).values();
  expect(text).toContain("- timeout: 1800\n");
});

test.each([
  [
    "a service for a package",
    { "a.sls": sls("web: service.running", state("c", "test.nop", "require:\n  - pkg: web")) },
  ],
  [
    "one letter for another",
    { "a.sls": sls("conf-a: test.nop", state("c", "test.nop", "require:\n  - test: conf-b")) },
  ],
  ["a file that is listed too", { "u/init.sls": "include: [u.johnny, u.joanny]", "u/johnny.sls": "" }],
  ["other pillar", { "pillar/top.sls": "base: {a: [keys.stagin]}", "pillar/keys/staging.sls": "a: 1" }],
])("no fix takes %s", (_, files) => {
  expect(findingsIn(files).map(({ fixes }) => fixes)).toEqual([[]]);
});

const IGNORED = {
  "beside the function": (target) => `a:\n  test.nop:\n    - name: a\n  require:\n    - test: ${target}`,
  "under a slip": (target) => state("a", "test.nop", `requires:\n  - test: ${target}`),
  "in a replaced list": (target) => state("a", "test.nop", `require:\n  - test: ${target}`, "require:\n  - test: free"),
  "in no list": (target) => state("a", "test.nop", `require_in: ${target}`),
};

test.each(Object.entries(IGNORED))("a requisite %s takes effect only where the run survives that", (_, written) => {
  const tie = written("").includes("require_in") ? "require_in" : "require";
  const others = ["free: test.nop", "other: test.nop", state("tied", "test.nop", `${tie}: [test: a]`)];
  const fixesWith = (target) =>
    findingsIn({ "a.sls": sls(written(target), ...others) })
      .filter(({ rule }) => !/missing|cycle/.test(rule))
      .map(({ fixes }) => fixes.length);
  expect(["other", "absent", "tied", "a"].map(fixesWith)).toEqual([[1], [0], [0], [0]]);
});

test("an ignored requisite may name another module of its own id", () => {
  expect(fixed("web:\n  pkg.installed: []\n  service.running:\n    - requires: [pkg: web]")).toContain(
    "- require: [pkg: web]",
  );
});

test("a mapping that names no function is not made a list", () => {
  const found = findingsIn({ "a.sls": "vim: pkg.installed\nmysql:\n  user:\n    ann: {uid: 1}" });
  expect(found.map(({ rule, fixes }) => [rule, fixes])).toEqual([["salt/invalid-state", []]]);
});

test("a file of JSON gets no YAML", () => {
  const restart = '{"r": {"cmd.run": [{"name": "systemctl restart salt-minion"}, {"unless": "false"}]}}';
  const found = findingsIn({ "a.sls": `#!jinja|json\n${restart}\n` });
  expect(found.map(({ rule, noFix }) => [rule, noFix])).toEqual([
    ["salt/restart-not-detached", expect.stringContaining("JSON")],
  ]);
});
