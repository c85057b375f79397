// A fix may drop nothing that the state meant: no condition, pin, other service or comment.
import { expect, test } from "vitest";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { CONF, command, LAST, LATER, named, ON_CONF, onlyOn, sls, state, triggered, WATCH } from "./samples/sample.ts";

const treeWith = (text) => ({ "init.sls": sls(text, LATER) });
const fixed = (text) => [...checkFixes(treeOf(treeWith(text))).values()][0];
const onWindows = (text) => onlyOn("Windows", text);
const fromPillar = (value) => `{{ salt['pillar.get']('wanted', '${value}') }}`;
const POWERSHELL = "shell: powershell";

test.each([
  ["a pin from pillar", state("salt-minion", "pkg.installed", `version: ${fromPillar("latest")}`)],
  [
    "a pin in a call",
    triggered("module.run", `pkg.install:\n  - name: salt-minion\n  - version: ${fromPillar("3008.4")}`),
  ],
  ["a package from pillar", state("up", "cmd.run", `name: apt-get -y install ${fromPillar("salt-minion")}`)],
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
  ["the folder of a package's guard", state("salt-minion", "pkg.latest", "unless: ./frozen", "cwd: /opt")],
  [
    "a watch_in that another branch's service needs",
    `{% if pillar.get('a') %}\n${state("salt-minion", "service.running")}{% else %}\n${state("salt-minion", "service.enabled")}{% endif %}\n${state("conf", "test.nop", "watch_in:\n  - service: salt-minion")}`,
  ],
])("there is no fix that would lose %s", (_, text) => {
  const found = findingsIn(treeWith(text)).filter(({ rule }) => /-(in-run|not-detached)$/.test(rule));
  expect(found.length).toBeGreaterThan(0);
  expect(found.flatMap(({ fixes }) => fixes)).toEqual([]);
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

test("a hold is skipped on hosts that have no such package", () => {
  const patch = state("all", "pkg.uptodate");
  expect(fixed(patch)).toContain("- onlyif: dpkg -s salt-minion || rpm -q salt-minion");
  expect(fixed(onlyOn("Debian", patch))).not.toMatch(/onlyif|versionlock/);
});

test("a comparison of versions calls a function that Windows has", () => {
  const text = `{% if grains.saltversion < pillar.goal %}\n${state("C:/old", "file.absent", String.raw`name: C:\old`)}{% endif %}\n`;
  expect(fixed(text)).toContain("salt['pkg_resource.version_compare'](grains.saltversion, '<', pillar.goal)");
});

const OVER_SSH = ["tgt: web1", "ssh: True"];
const thenOverSsh = (...call) =>
  sls(state("a", "salt.function", ...call, ...OVER_SSH), state("b", "salt.state", "highstate: True", ...OVER_SSH));

test("no minion is polled for a step over ssh", () => {
  const found = findingsIn({ "orch/a.sls": thenOverSsh("name: system.reboot", "arg: [1]") });
  expect(found.map(({ rule, fixes }) => [rule, fixes])).toContainEqual(["salt/no-wait-after-restart", []]);
});

const TEMPLATED = state("/etc/a", "file.managed", "source: salt://a.j2", "template: jinja", "model: x1");

test.each([
  ["a step over ssh after a restart", { "orch/a.sls": thenOverSsh("name: service.restart", "arg: [salt-minion]") }],
  ["an id that pillar gives", { "a.sls": `${fromPillar("")}:\n  user.present: []\n` }],
  ["a variable for a template", { "a.sls": TEMPLATED, "a.j2": "{{ model }}" }],
  ["yamlex's tags", { "a.sls": "#!jinja|yamlex\nvim:\n  pkg.installed:\n    - pkgs: !aggregate [vim]\n" }],
  [
    "a version that has become a number",
    { "a.sls": "{% set v = grains.saltversion %}{% set v = v.split('.')[0] | int %}{% if v >= 3006 %}{% endif %}" },
  ],
])("%s is quiet", (_, files) => {
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual([]);
});

test("a slip that the template doesn't read is still reported", () => {
  expect(findingsIn({ "a.sls": TEMPLATED, "a.j2": "model: {{ 1 }}" }).map(({ rule }) => rule)).toEqual([
    "salt/unknown-argument",
  ]);
});
