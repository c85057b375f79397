import { expect, test } from "vitest";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { CONF, LATER, sls } from "./support/sample.ts";

const on = (yes, no) => `{% if pillar.get('a') %}\n${yes}\n${no ? `{% else %}\n${no}\n` : ""}{% endif %}\n`;
const WATCH = "    - watch:\n      - file: conf\n";
const ON_CONF = "    - onchanges:\n      - file: conf\n";
const treeWith = (text) => ({ "init.sls": sls(CONF, text, LATER) });
const fixed = (text) => [...checkFixes(treeOf(treeWith(text))).values()][0];

test.each([
  [
    "the call that a module makes",
    `r:\n  module.run:\n${on("    - name: service.restart\n    - m_name: salt-minion", "    - service.restart:\n      - name: salt-minion")}${ON_CONF}`,
  ],
  ["an argument of that call", `r:\n  module.run:\n    - system.reboot:\n${on("      - at_time: 60")}${ON_CONF}`],
  [
    "the user of a command",
    `r:\n  cmd.run:\n    - name: systemctl restart salt-minion\n${on("    - runas: ops")}${ON_CONF}`,
  ],
  ["the guard of an upgrade", `salt-minion:\n  pkg.latest:\n    - refresh: True\n${on("    - onlyif: test -e /ok")}`],
  ["the source of an upgrade", `salt-minion:\n  pkg.latest:\n    - refresh: True\n${on("    - fromrepo: testing")}`],
  [
    "the services of a state",
    `s:\n  service.running:\n    - names:\n      - cron\n${on("      - salt-minion")}${WATCH}`,
  ],
  ["the id of a state", `${on("a:", "b:")}  module.run:\n    - system.reboot: []\n${ON_CONF}`],
  [
    "the id that a function falls under",
    `a:\n  test.nop: []\n${on("b:")}  module.run:\n    - system.reboot: []\n${ON_CONF}`,
  ],
  ["whether a watch restarts", `salt-minion:\n${on("  service.enabled:", "  service.running:")}${WATCH}`],
  ["whether the minion runs", `salt-minion:\n${on("  service.dead:", "  service.running:")}${WATCH}`],
  ["who picks the function", `salt-minion:\n${on("  service.{{ 'running' }}:", "  service.running:")}${WATCH}`],
])("there is no fix where a branch changes %s", (_, text) => {
  const found = findingsIn(treeWith(text)).filter(({ severity }) => severity === "error");
  expect(found.length).toBeGreaterThan(0);
  expect(found.flatMap(({ fixes }) => fixes)).toEqual([]);
  expect([...new Set(found.map(({ noFix }) => noFix))].join("\n")).toMatchSnapshot();
});

test.each([
  [`  service.{{ pillar.get('f', 'running') }}:\n${WATCH}`, "pillar.get('f', 'running')"],
  [
    `  service:\n    - {{pillar.get('m', {}).get('f', 'running')}}\n${WATCH}`,
    "pillar.get('m', {}).get('f', 'running')",
  ],
  [`  service.{{ pillar.get('f') or 'running' }}:\n${WATCH}`, "(pillar.get('f') or 'running')"],
  [
    `  test.nop: []\n${on(`  service.{{ pillar.get('f', 'running') }}:\n${WATCH}`)}`,
    "pillar.get('a') and pillar.get('f', 'running')",
  ],
])("a service that pillar may want dead is restarted only where it runs: %j", (body, tested) => {
  const [, restart] = fixed(`salt-minion:\n${body}`).split(`    - name: cmd.run_bg\n{% if ${tested} == 'running' %}\n`);
  expect(restart).toMatch(/service.restart salt-minion.*\{% else %\}\n +- cmd: exit 0\n\{% endif/s);
});

test("no poll is added for a step whose target a branch picks", () => {
  const restart = `r:\n  salt.function:\n    - name: service.restart\n    - arg: [salt-minion]\n${on("    - tgt: a", "    - tgt: b")}`;
  const found = findingsIn({ "init.sls": `${restart}n:\n  salt.state:\n    - tgt: '*'\n    - highstate: True\n` });
  expect(found.map(({ rule, noFix }) => [rule, noFix])).toEqual([
    ["salt/no-wait-after-restart", expect.stringContaining("no one target")],
  ]);
});

test("a restart takes along a guard from another branch", () => {
  const text = fixed(`salt-minion:\n  service.running:\n${on("    - onlyif: test -e /ok")}${WATCH}`);
  expect(text).toMatch(
    /salt-minion-restart:[\s\S]*\{% if pillar.get\('a'\) %\}\n +- onlyif: test -e \/ok\n *\{% endif/,
  );
});

test("a restart requires the service only where there is one", () => {
  const service = `  service.running:\n    - require:\n      - test: later\n${WATCH.trimEnd()}`;
  const text = fixed(`other: test.nop\nsalt-minion:\n  pkg.installed: []\n${on(service.replace("later", "other"))}`);
  expect(text).toMatch(/\{% if pillar.get\('a'\) %\}\n +- require:\n +- service: salt-minion\n *\{% endif/);
});

test("a host whose branch only installs the minion gets no upgrade", () => {
  const text = fixed(`salt-minion:\n${on("  pkg.latest:", "  pkg.installed:")}    - refresh: True\n`);
  expect(text).toMatch(/\{% if pillar.get\('a'\) %\}\n([#{].*\n)*salt-minion-upgrade:/);
});

test.each([
  ["tools-salt", `tools:\n  pkg.latest:\n    - pkgs:\n      - curl\n${on("      - salt-minion")}`],
  ["all-hold-salt", `all:\n  test.nop: []\n${on("  pkg.uptodate: []")}`],
])("%s is added only for the hosts whose branch needs it", (id, text) => {
  expect(fixed(text)).toMatch(new RegExp(`get\\('a'\\) %}\\n([#{].*\\n)*${id}:`));
});

test("a watch in brackets keeps its condition", () => {
  const text = fixed(`salt-minion:\n  test.nop: []\n${on("  service.running: [watch: [file: conf]]")}`);
  expect(text).toMatch(/\{% if pillar.get\('a'\) %\}\n +- watch: \[file: conf\]/);
});

const named = (name) => `{% set svc = pillar.get('service', '${name}') %}\n`;

test.each([
  ["a module's argument", "r:\n  module.run:\n    - service.restart:\n      - name: {{ svc }}\n", "{{ svc }}"],
  ["a command", "r:\n  cmd.run:\n    - name: service {{ svc }} stop; service {{ svc }} start\n", "{{ svc }}"],
  [
    "only an id",
    "r-{{ svc }}:\n  module.run:\n    - name: service.restart\n    - m_name: salt-minion\n",
    "salt-minion",
  ],
])("a restart names its service as it was typed, where pillar writes %s", (_, text, service) => {
  expect(fixed(`${named("salt-minion")}${text}${ON_CONF}`)).toContain(
    `; salt-call --local service.restart ${service}\n`,
  );
});

test("the bundle's minion is restarted by its own salt-call, also under a variable", () => {
  const text = fixed(`${named("venv-salt-minion")}s:\n  service.running:\n    - name: {{ svc }}\n${WATCH}`);
  expect(text).toContain("; venv-salt-call --local service.restart {{ svc }}\n");
});
