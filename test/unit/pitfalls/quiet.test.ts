// Sound trees that lie close to a finding.
import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";
import { sls, state } from "./support/sample.ts";

const OVER_SSH = ["tgt: web1", "ssh: True"];
const thenOverSsh = (...call) =>
  sls(state("a", "salt.function", ...call, ...OVER_SSH), state("b", "salt.state", "highstate: True", ...OVER_SSH));

test("no minion is polled for a step over ssh", () => {
  const found = findingsIn({ "orch/a.sls": thenOverSsh("name: system.reboot", "arg: [1]") });
  expect(found.map(({ rule, fixes }) => [rule, fixes])).toContainEqual(["salt/no-wait-after-restart", []]);
});

const TEMPLATED = state("/etc/a", "file.managed", "source: salt://a.j2", "template: jinja", "model: x1");
const CLOSED = "https://repo.saltproject.io/key.pub";
const fetched = (...sources) => state("/etc/key.pub", "file.managed", `source: [${sources}]`, "skip_verify: True");

test.each([
  ["a step over ssh after a restart", { "orch/a.sls": thenOverSsh("name: service.restart", "arg: [salt-minion]") }],
  ["a tool whose name is near a module's", { "a.sls": "black: pipx.installed" }],
  [
    "a main config that another file of the highstate replaces",
    {
      "top.sls": "base: {'*': [a, b]}",
      "a.sls": state("/etc/salt/minion.d/master.conf", "file.managed", "contents: 'master: m'"),
      "b.sls": "/etc/salt/minion: file.absent",
    },
  ],
  [
    "a move to the bundle",
    { "a.sls": "venv-salt-minion: pkg.installed\nsalt-minion: pkg.purged\n/etc/salt: file.absent" },
  ],
  [
    "a closed repository that is switched off or removed",
    {
      "a.sls": sls(
        state(
          "/etc/yum.repos.d/a.repo",
          "file.managed",
          "contents: ['[a]', 'baseurl=https://repo.saltproject.io/a', 'enabled=0']",
        ),
        state("/etc/apt/a.list", "file.line", "content: deb https://repo.saltproject.io/a", "mode: delete"),
        state("c", "cmd.run", "name: add-apt-repository --remove 'deb https://repo.saltproject.io/a b main'"),
      ),
    },
  ],
  ["a closed host among other sources", { "a.sls": fetched(CLOSED, "salt://key.pub") }],
  [
    "a formula's pillar for its tests",
    { FORMULA: "", "test/salt/pillar/a.sls": "users:\n  ann: {uid: 1}\nold: [bob]" },
  ],
  [
    "pillar in a folder of another name",
    { "ci/test_pillars/top.sls": "base: {'*': [a]}", "ci/test_pillars/a.sls": "ci: True" },
  ],
  [
    "examples of pillar with a top file each",
    { "pillar_examples/aws/top.sls": "base: {'*': [a]}", "pillar_examples/aws/a.sls": "a: {name: b}" },
  ],
  ["a custom module that is named after a built-in one", { "a.sls": "a: c_selinux.module" }],
  ["one value in two spellings", { "a.sls": state("/a", "file.directory", "makedirs: true", "makedirs: True") }],
  [
    "an include that the template looks for first",
    { "repo/init.sls": "{% if salt['state.sls_exists']('repo.own') %}\ninclude: [repo.own]\n{% endif %}" },
  ],
  ["a template for a manifest", { "modules/a/templates/site.pp": "<% @all.each do |it| %>include <%= it %><% end %>" }],
  ["a switch that is no slip for creates", { "a.sls": state("/srv/a", "file.directory", "create: True") }],
  [
    "a target whose id pillar completes in another file",
    {
      "a.sls": state("a", "test.nop", "require: [user: web_account]"),
      "b.sls": "{% for name in pillar.users %}\n{{ name }}_account: user.present\n{% endfor %}",
    },
  ],
  ["an id that pillar gives", { "a.sls": "{{ pillar.get('user', '') }}:\n  user.present: []\n" }],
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

test("one host's drop-in doesn't excuse the loss of another's config", () => {
  const files = {
    "top.sls": "base: {web*: [b], db*: [a, b]}",
    "a.sls": state("/etc/salt/minion.d/master.conf", "file.managed", "contents: 'master: m'"),
    "b.sls": "/etc/salt/minion: file.absent",
  };
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual(["salt/identity-lost"]);
});

test("a list of sources that are all closed is still reported", () => {
  const files = { "a.sls": fetched(CLOSED, "https://repo.saltstack.com/key.pub") };
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual(["salt/retired-source"]);
});

test.each(["pkg.installed", "{own.synced: [name: a]}"])("%s is a state even where its path names pillar", (body) => {
  const files = { "top.sls": "base: {'*': [sync_pillar.a]}", "sync_pillar/a.sls": `vim: ${body}\nnano: installed` };
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual(["salt/invalid-state"]);
});

test("no fix makes a slip for a destructive argument take effect", () => {
  const found = findingsIn({ "a.sls": state("/etc/mysql", "file.directory", "clear: True") });
  expect(found.map(({ rule, fixes }) => [rule, fixes])).toEqual([["salt/unknown-argument", []]]);
});
