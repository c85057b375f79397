// What a repository says about its master, its formulas and its pillar changes what is a mistake.
import { describe, expect, test, vi } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { mainRootsOf } from "../../../server/salt/tree/main-roots.ts";
import { findingsIn, ROOT, treeOf, workspaceOf } from "../../support/check.ts";
import { TARGETS, TOP_SHAPES } from "./structure/targets.cases.ts";

const found = (files) => findingsIn(files).map(({ rule, path, line }) => `${rule} ${path}:${line}`);
const top = (...names: string[]) => `base:\n  '*': [${names}]`;
const RESTART = "a:\n  cmd.run:\n    - name: systemctl restart salt-minion\n    - onlyif: test -e /go";

describe("the master's Jinja settings", () => {
  const tree = {
    "salt/top.sls": top("a"),
    "salt/a.sls": "a:\n  test.nop:\n    - name: x{% if true %}\ny{% endif %}\n",
  };

  test.for([
    ["etc/salt/master", "jinja_sls_env: {trim_blocks: True}"],
    ["master.d/jinja.conf", "jinja_trim_blocks: True"],
    ["belay.yaml", "master: {jinja_sls_env: {trim_blocks: true}}"],
  ])("count from %s", ([name, text]) => expect(found({ ...tree, [name]: text })).toEqual([]));

  test.for([
    ["those for other templates", { master: "jinja_env: {trim_blocks: True}" }],
    ["those that a state delivers", { "salt/files/master": "jinja_sls_env: {trim_blocks: True}" }],
  ])("don't include %s", ([, more]) => expect(found({ ...tree, ...more })).toEqual(["salt/syntax salt/a.sls:4"]));

  const LINES =
    "% for n in [1, 2]\na{{ n }}:  ## a note\n  test.npo:\n  % if pillar.x\n    - order: 1\n  % endif\n% endfor";

  test("line statements and line comments are rendered", () => {
    const master = "jinja_sls_env: {line_statement_prefix: '%', line_comment_prefix: '##'}";
    expect(found({ master, "salt/a.sls": LINES })).toEqual(["salt/unknown-function salt/a.sls:3"]);
  });

  test("so are those that a file's own first line asks for", () => {
    const text = `#jinja2: {"line_statement_prefix": "%"}\n${LINES}`;
    expect(found({ "salt/a.sls": text })).toEqual(["salt/unknown-function salt/a.sls:4"]);
  });

  test("a fix that would write tags among line statements is refused", () => {
    const text = `#jinja2: {"line_statement_prefix": "%"}\n% set x = 1\n${RESTART}`;
    expect(findingsIn({ "salt/a.sls": text }).map(({ noFix }) => noFix)).toEqual([
      expect.stringContaining("line statements"),
    ]);
  });
});

describe("a root with a top file and an unusual name", () => {
  const settings = {
    "config/top.sls": top("a", "b"),
    "config/a.sls": "ssh:\n  port: 22\nmine_functions:\n  network.ip_addrs: []\n",
    "config/b.sls": "ssh:\n  root: False\nsearch:\n  network.host: x",
  };

  test("is pillar if it holds only settings", () => expect(found(settings)).toEqual([]));

  test("and is then the pillar of the states beside it", () => {
    const states = { "site/top.sls": top("a"), "site/a.sls": "a{{ pillar['ssh']['prot'] }}: test.nop" };
    expect(found({ ...settings, ...states })).toEqual(["salt/unknown-name site/a.sls:1"]);
  });

  test.for([
    "c: pkg.installed",
    "c:\n  pkg.instaled:\n    - name: x",
    "c:\n  pkg:\n    - installed",
    "c:\n  pkg:\n    - installed\n    - name: x",
    "c: {pkg.installed: []}",
    "#!py\ndef run():\n  return {}",
  ])("holds states with %j", (text) => {
    expect(found({ ...settings, "config/c.sls": text })).toContain("salt/invalid-state config/a.sls:2");
  });
});

describe("a folder beside the root", () => {
  const main = { "site/top.sls": top("a", "app"), "site/a.sls": "a: test.nop" };
  const app = { "apps/app/init.sls": "include: [app.more]\nb: {test.nop: [require: [a]]}", "apps/app/more.sls": "" };

  test("is served with it if it has what the top file lacks", () => expect(found({ ...main, ...app })).toEqual([]));

  test("is not if it is a copy", () => {
    const copy = { "apps/a.sls": "old: test.nop", "apps/app/init.sls": "a: test.nop" };
    expect(found({ ...main, ...copy }).filter((each) => each.includes("duplicate-id"))).toEqual([]);
  });
});

test.for([
  ["False", "{{ web.tls.domain }}: test.nop"],
  ["null", "{{ web.tls['domain'] }}: test.nop"],
])("a default of %s fails only where no pillar can replace it", ([value, text]) => {
  const filesWith = (web) => ({
    "defaults.yaml": `tls: ${value}`,
    "a.sls": `{% import_yaml 'defaults.yaml' as defaults %}{% set web = ${web} %}\n${text}`,
  });
  expect(found(filesWith("salt['pillar.get']('web', defaults, merge=True)"))).toEqual([]);
  expect(found(filesWith("defaults"))).toEqual(["salt/syntax a.sls:2"]);
});

describe("formulas that aren't here", () => {
  const tree = {
    "salt/top.sls": top("a"),
    "salt/a.sls": "include: [nginx.config]\na: git.mirrored\nb: pkg.instaled",
    "salt/nginx/own.sls": "own: test.nop",
  };

  test("with none, absence is a mistake", () => expect(found(tree)).toHaveLength(3));

  test.for([
    { master: "gitfs_remotes: [https://example.org/nginx-formula.git]" },
    { master: "file_roots: {base: [/srv/salt, /srv/formulas/nginx]}" },
    { "salt/master/master.d/roots.conf": "file_roots:\n  base:\n    - /srv/nginx-formula" },
    { "salt/top.sls": top("a", "postfix") },
    { "salt/top.sls": top("a", "postfix"), "salt/nginx/init.sls": "nginx: test.nop" },
    { "salt/nginx/init.sls": "include: [nginx.pkg, nginx.service, nginx.sites]" },
    { ".gitmodules": '[submodule "nginx"]\n\tpath = vendor/nginx\n' },
  ])("with %j, only a slip is", (more) =>
    expect(found({ ...tree, ...more })).toEqual(["salt/unknown-function salt/a.sls:3"]),
  );

  test("the master's other roots are searched", () => {
    const master = "file_roots: {base: [/srv/repo/salt, /srv/repo/vendor]}";
    const files = {
      master,
      "salt/top.sls": top("a"),
      "salt/a.sls": "include: [b]\nx: test.nop",
      "vendor/b.sls": "x: test.nop",
    };
    expect(found(files)).toEqual(["salt/duplicate-id salt/a.sls:2"]);
  });
});

test("a repository with an init.sls at its top includes its own files by relative names", () => {
  const files = {
    ".git/HEAD": "",
    "init.sls": "include: [.ntp, .sssh]",
    "ntp.sls": "a: test.nop",
    "ssh.sls": "b: test.nop",
  };
  expect(findingsIn(files).map(({ message }) => message)).toEqual([expect.stringContaining('Did you mean ".ssh"')]);
});

test("a requisite beside its function is one mistake, however many entries it has", () => {
  const files = { "a.sls": "a:\n  test.nop: []\n  require:\n    - test: b\n    - test: c\nb: test.nop\nc: test.nop" };
  expect(found(files)).toEqual(["salt/invalid-state a.sls:3"]);
});

test.for([
  ["a reactor that picks its function", { "reactor/run.sls": "{% set post = data.post %}\na: cmd.{{ post.fun }}" }],
  ["a part of a top file", { "tops/db.sls": "base:\n  dbs:\n    - match: nodegroup\n    - postgres" }],
  ["an example with two documents", { "redis/pillar.example.sls": "redis: {port: 1}\n---\nredis: {port: 2}" }],
  ["a template for another file", { "maven/settings.xml.sls": "<?xml?>\n<a b='c:d'>\n  x: y: z\n</a>" }],
  ["a branch that fails on purpose", { "a.sls": "{% if pillar.old %}\n{{ UNSUPPORTED }}\n{% endif %}\na: test.nop" }],
  [
    "a name that a map sets in a branch",
    {
      "map.jinja": "{% if pillar.hosts %}{% set first = 'a' %}{% endif %}{% set db = {'first': first} %}",
      "a.sls":
        "{% from 'map.jinja' import db with context %}\n{% if pillar.on %}\nx{{ db.first }}: test.nop\n{% endif %}",
    },
  ],
  [
    "a formula that extends another",
    { FORMULA: "name: ci", "ci/init.sls": "extend:\n  nginx:\n    service: [watch: []]" },
  ],
  [
    "a state of the environment base",
    {
      "base/top.sls": top("tools"),
      "base/tools.sls": "tools: test.nop",
      "prod/_modules/a.py": "",
      "prod/a.sls": "a:\n  test.nop:\n    - require: [test: tools]",
    },
  ],
  [
    "a source under a root further in",
    {
      "top.sls": "base: {}",
      "Web/a.conf": "",
      "new/web/a.conf": "",
      "new/web/init.sls": "/a:\n  file.managed:\n    - source: salt://web/a.conf",
    },
  ],
  ["Jinja's own self", { "a.sls": "# {{ self }}\na: test.nop" }],
  [
    "a key above an empty context",
    { "a.sls": "/a:\n  file.managed:\n    - template: jinja\n      defaults:\n      port: 1" },
  ],
  ["a file that pillar may have included", { "a.sls": "{% include pillar.extra %}", "b.sls": "{{ user }}: test.nop" }],
  [
    "a formula that the tree adds a file to",
    { "top.sls": top("nginx.ng", "nginx.site"), "nginx/site.sls": "a: test.nop" },
  ],
  [
    "a state of a submodule",
    { ".gitmodules": "\tpath = apache-formula", "a.sls": "a:\n  test.nop:\n    - require: [pkg: apache2]" },
  ],
  [
    "a key that is another word",
    {
      "salt/top.sls": top("a"),
      "salt/a.sls": "a{{ pillar.get('smtp_tls') }}: test.nop",
      "pillar/top.sls": top("a"),
      "pillar/a.sls": "smtpd_tls: 1",
    },
  ],
])("%s is no mistake", ([, files]) => expect(found(files)).toEqual([]));

test("a key that slips out of its context is one mistake", () => {
  const files = { "a.sls": "/a:\n  file.managed:\n    - user: root\n    - context:\n      user: ann" };
  expect(found(files)).toEqual(["salt/invalid-value a.sls:5"]);
});

describe("an SLS that a state delivers", () => {
  const tree = {
    "web/init.sls": "/srv/a.sls:\n  file.managed:\n    - source: salt://web/a.sls",
    "web/a.sls": "a: pkg.instaled",
  };

  test("is data", () => expect(found(tree)).toEqual([]));
  test("is data beside a top file of its own", () => {
    const init = tree["web/init.sls"].replace("web/a", "web/files/a");
    const files = { "web/init.sls": init, "web/files/top.sls": top("a"), "web/files/a.sls": "{{ team }}: 1" };
    expect(found({ ...files, "top.sls": top("web") })).toEqual([]);
  });
  test("is not looked for in other projects", () => {
    const workspace = workspaceOf({ "own/top.sls": top("a"), "own/a.sls": "a: pkg.instaled", "other/b.sls": "" });
    const read = vi.spyOn(workspace.files, "read");
    expect(check(workspace, [`${ROOT}/own`]).findings).toHaveLength(1);
    expect(read.mock.calls.flat()).not.toContain(`${ROOT}/other/b.sls`);
  });
  test("is a state if it is applied too", () =>
    expect(found({ ...tree, "top.sls": top("web.a") })).toEqual(["salt/unknown-function web/a.sls:1"]));
});

describe("a tree with no agent", () => {
  test.for([
    { Saltfile: "salt-ssh:\n  config_dir: ." },
    { roster: "web1: {host: web1}" },
    { ".git/HEAD": "", minion: "file_client: local" },
    { "salt/files/minion.d/local.conf": "file_client: local" },
    { "salt/salt/solo.conf": "#master: salt\nfile_client: local" },
    { "salt/solo.sls": "/etc/salt/minion:\n  file.append:\n    - text: 'file_client: local'" },
    { "salt/a.top": top("a") },
  ])("is known by %j, unless the settings say otherwise", (mark) => {
    expect(found({ "salt/a.sls": RESTART, ...mark })).toEqual([]);
    expect(found({ "salt/a.sls": RESTART, ...mark, "belay.yaml": "runsOutsideAgent: []" })).toHaveLength(1);
  });
  test("is not known by a roster that a state delivers", () =>
    expect(found({ "salt/a/init.sls": RESTART, "salt/a/roster": "web1: {host: web1}" })).toHaveLength(1));
  test("is not known by a Saltfile for other commands", () =>
    expect(found({ "salt/a.sls": RESTART, Saltfile: "salt-call:\n  log_level: info" })).toHaveLength(1));
});

test("a tree that makes only some of its hosts masterless has an agent", () => {
  const files = {
    "salt/a.sls": RESTART,
    "salt/minion.d/local.conf": "file_client: local",
    "salt/minion.d/main.conf": "master: salt",
  };
  expect(found(files)).toHaveLength(1);
});

test("pillar is known by a folder that is named for its place on the master", () => {
  expect(found({ "srvsalt/a.sls": "a: test.nop", "srvpillar/a.sls": "port: 22" })).toEqual([]);
});

test("a template that doesn't parse is one finding, in that template", () => {
  const importer = (id: string) => `{% from 'map.jinja' import m %}\n${id}: test.nop`;
  const files = { "a.sls": importer("a"), "b.sls": importer("b"), "map.jinja": "{% set m = {'a': 1 %}" };
  expect(found(files)).toEqual(["salt/syntax map.jinja:1"]);
});

describe("a top file", () => {
  test("that is left over among states may have any shape", () => {
    const files = { "top.sls": top("web"), "web/init.sls": "a: test.nop", "web/top.sls": "base:\n  '*':\n" };
    expect(found(files)).toEqual([]);
  });

  test.for(TOP_SHAPES)("of the shape %j", ([text, words]) => {
    const messages = findingsIn({ "top.sls": text, "web.sls": "a: test.nop" }).map(({ message }) => message);
    expect(messages).toEqual(words ? [expect.stringContaining(words)] : []);
  });

  test("is checked in each environment that is here", () => {
    const text = `${top("a")}\nprod:\n  '*': [database, databse]\nelsewhere:\n  '*': [databse]`;
    const files = {
      "base/top.sls": text.replace("database, ", ""),
      "base/a.sls": "a: test.nop",
      "prod/database.sls": "b: test.nop",
    };
    expect(found(files)).toEqual(["salt/missing-include base/top.sls:4"]);
  });

  test.for([
    ["web", "no init.sls"],
    ["npt", 'Did you mean "ntp"'],
  ])("can't name %s", ([name, words]) => {
    const files = { "top.sls": top(name), "web/main.sls": "a: test.nop", "ntp.sls": "b: test.nop" };
    expect(findingsIn(files).map(({ message }) => message)).toEqual([expect.stringContaining(words)]);
  });

  describe("with the master's nodegroups", () => {
    const master = "nodegroups: {debs: G@os:Debian, webs: [web1, web2], fronts: N@webs or lb1}";
    const twins = { master, "salt/a.sls": "x: test.nop", "salt/b.sls": "x: test.nop" };
    const topOf = (group: string, other: string) => ({
      ...twins,
      "salt/top.sls": `base:\n  ${group}: [match: nodegroup, a]\n  '${other}': [b]`,
    });

    test.for([
      ["debs", "G@os_family:Debian", 1],
      ["fronts", "web2", 1],
      ["fronts", "db1", 0],
    ])("the group %s meets %s", ([group, other, count]) =>
      expect(findingsIn(topOf(group, other)).map(({ rule }) => rule)).toEqual(Array(count).fill("salt/duplicate-id")),
    );

    test("a slip for one is reported, and another name is not", () => {
      expect(found(topOf("frnots", "N@others"))).toEqual(["salt/invalid-target salt/top.sls:2"]);
    });
  });

  test.for([
    ["win*", 0],
    ["P@os:(Windows|MacOS)", 0],
    ["G@os:Arch", 0],
    ["G@os:Ubuntu", 1],
    ["G@kernel:Linux", 1],
    ["*", 1],
  ])("the target %s surely meets Debian's in %i places", ([target, count]) => {
    const text = `base:\n  '${target}': [a]\n  'G@os_family:Debian': [b]`;
    expect(found({ "top.sls": text, "a.sls": "x: test.nop", "b.sls": "x: test.nop" })).toHaveLength(count);
  });

  test("a target that can't match gives no minion its states", () => {
    const text = "base:\n  '(G@os:Debian or G@os:Ubuntu)': [a]\n  '*': [b]";
    expect(found({ "top.sls": text, "a.sls": "x: test.nop", "b.sls": "x: test.nop" })).toEqual([
      "salt/invalid-target top.sls:2",
    ]);
  });

  test.for(TARGETS)("with the target %s for %s", ([target, matcher, words]) => {
    const files = { "top.sls": `base:\n  '${target}':\n    - match: ${matcher}\n    - a`, "a.sls": "a: test.nop" };
    expect(findingsIn(files).map(({ message }) => message)).toEqual(words ? [expect.stringContaining(words)] : []);
  });
});

describe("the tree's own pillar", () => {
  const pillar = (text: string, applied = "a") => ({
    "pillar/top.sls": top(applied),
    "pillar/a.sls": text,
    "salt/top.sls": top("a"),
  });
  const pinned = (version: string) =>
    `a:\n  pkg.installed:\n    - pkgs:\n      - salt-minion: {{ ${version} }}\n      - salt-common: {{ ${version} }}`;
  const rules = (files) => findingsIn(files).map(({ rule }) => rule);

  test("gives the version that a state pins, also through a map", () => {
    const data = pillar("agent: {release: '3006.25'}");
    expect(rules({ ...data, "salt/a.sls": pinned("pillar.agent.release") })).toEqual(["salt/upgrade-in-run"]);
    const map = "{% set agent = salt['grains.filter_by']({'default': {}}, merge=salt['pillar.get']('agent')) %}";
    const text = `{% from 'map.jinja' import agent %}\n${pinned("agent.release")}`;
    expect(rules({ ...data, "salt/map.jinja": map, "salt/a.sls": text })).toEqual(["salt/upgrade-in-run"]);
  });

  const watching = (name: string) =>
    `conf: test.nop\nsvc-{{ ${name} }}:\n  service.running:\n    - name: {{ ${name} }}\n    - watch: [test: conf]\nlater: test.nop`;
  const inLoop = (items: string) =>
    `conf: test.nop\n{% for unit in ${items} %}\n{{ unit }}:\n  service.running:\n    - watch: [test: conf]\n{% endfor %}`;

  test.for([
    ["agent: {unit: salt-minion}", watching("pillar.agent.unit"), ["salt/restart-in-run"]],
    ["agent: {unit: nginx, other: salt-minion}", watching("pillar.agent.unit"), []],
    ["units: [nginx, salt-minion]", inLoop("pillar.units"), ["salt/restart-in-run"]],
    ["units: {salt-minion: true}", inLoop("salt['pillar.get']('units', {})"), ["salt/restart-in-run"]],
    ["units: [nginx]\nothers: [salt-minion]", inLoop("pillar.units"), []],
    [
      "unit: salt-minion",
      "a:\n  cmd.run:\n    - name: systemctl restart {{ pillar.unit }}\n    - onlyif: test -e /go",
      ["salt/restart-not-detached"],
    ],
    ["unit: salt-minion", "a:\n  cmd.run:\n    - name: systemctl status {{ pillar.unit }}\nb: test.nop", []],
    [
      "last: service salt-minion restart",
      "a:\n  cmd.run:\n    - name: {{ pillar.last }}\n    - onlyif: test -e /go",
      ["salt/restart-not-detached"],
    ],
    ["units: [nginx, salt-minion]", inLoop("pillar.units if unit != 'salt-minion'"), []],
    ["units: [nginx, salt-minion]", inLoop("pillar.units if not unit.startswith('salt')"), []],
    ["units: [nginx, salt-minion]", inLoop("pillar.units if unit != 'nginx'"), ["salt/restart-in-run"]],
    ["fresh: [vim, salt-minion]", "a:\n  pkg.latest:\n    - pkgs: {{ pillar.fresh | json }}", ["salt/upgrade-in-run"]],
    ["fresh: [vim, salt-minion]", "a:\n  pkg.installed:\n    - pkgs: {{ pillar.fresh | json }}", []],
  ])("with %j names what a state acts on", ([data, text, expected]) => {
    const findings = findingsIn({ ...pillar(data), "salt/a.sls": text });
    expect(findings.map(({ rule }) => rule)).toEqual(expected);
    for (const { noFix } of findings) expect(noFix).toContain("Pillar names");
  });

  test.for([
    ["the minions run that version", { ...pillar("release: '3006.25'"), "belay.yaml": "saltVersion: '3006.25'" }],
    ["no top file gives it", pillar("release: '3006.25'", "")],
    ["it is encrypted", pillar("release: '-----BEGIN PGP MESSAGE-----'")],
  ])("pins nothing where %s", ([, files]) =>
    expect(rules({ ...files, "salt/a.sls": pinned("pillar.release") })).toEqual([]),
  );

  test.for([
    ["[red, blue]", ["salt/syntax salt/a.sls:2"]],
    ["[red]", []],
  ])("with the teams %s, a fixed id in their loop gives %j", ([teams, expected]) => {
    const loop = "{% for team in pillar.get('teams', []) %}\nteam: test.nop\n{% endfor %}";
    expect(found({ ...pillar(`teams: ${teams}`), "salt/a.sls": loop })).toEqual(expected);
  });

  test("may have a base beside its top file's folder", () => {
    const tree = treeOf({
      "pillar/prod/top.sls": top("users"),
      "pillar/prod/a.sls": "a: 1",
      "pillar/base/users.sls": "b: 1",
    });
    expect(mainRootsOf(workspaceOf(tree), [...tree.keys()]).pillarRoots).toEqual([
      `${ROOT}/pillar/prod`,
      `${ROOT}/pillar/base`,
    ]);
  });
});

test.each([
  ["{{ id }}:\n  test.npo: []", "salt/unknown-function lib.jinja:3"],
  ["{{ id }}:\n  test.nop\n    - name: x", "salt/syntax lib.jinja:3"],
  ["  {{ id }}:\n test.nop:\n    - name: x", "salt/syntax lib.jinja:3"],
])("a slip in a macro is one finding, at the macro: %j", (body, finding) => {
  const caller = (id: string) => `{% from 'lib.jinja' import marker %}\n{{ marker('${id}') }}`;
  const lib = `{% macro marker(id) %}\n${body}\n{% endmacro %}`;
  expect(found({ "lib.jinja": lib, "a.sls": caller("a"), "b.sls": caller("b") })).toEqual([finding]);
});

test("an import that is a slip for a file at the top of the root is reported", () => {
  const files = { "top.sls": top("a"), "helpers.jinja": "", "a.sls": "{% import 'helper.jinja' as h %}" };
  expect(findingsIn(files).map(({ message }) => message)).toEqual([
    expect.stringContaining('Did you mean "helpers.jinja"'),
  ]);
});

test.for([
  ["onchanges", []],
  ["watch", ["salt/restart-in-run a.sls:7"]],
])("a wait state with %s sets off %j", ([requisite, expected]) => {
  const text = `conf: test.nop\nreread:\n  module.wait:\n    - name: test.true\n    - ${requisite}: [conf]\nsalt-minion:\n  service.running:\n    - watch: [reread]\nlast: test.nop`;
  expect(found({ "a.sls": text })).toEqual(expected);
});

test.for([
  ["apt-get -y install salt-minion=3006.25 salt-common=3006.25", false],
  ["dnf -y install salt-minion-3006.25", true],
])("the gate for rpm holds for %s: %s", ([command, holds]) => {
  const text = `a:\n  cmd.run:\n    - name: systemd-run --on-active=60 ${command}\n    - unless: test -e /done\n    - order: last`;
  expect(found({ "a.sls": text }).includes("salt/blocked-version a.sls:3")).toBe(holds);
});

test("a guard in a map and one in the file that uses it hold together", () => {
  const map =
    "{% if pillar.agent is defined %}{% set cfg = salt['grains.filter_by']({'default': {'unit': 'salt-minion'}}, merge=pillar.agent) %}{% endif %}";
  const text = `{% from 'map.jinja' import cfg with context %}\n{% if cfg.enabled %}\n${RESTART.replace("salt-minion", "{{ cfg.unit }}")}\n{% endif %}`;
  expect(found({ "map.jinja": map, "a.sls": text })).toEqual(["salt/restart-not-detached a.sls:5"]);
});

test.for([
  ["stie.conf", "site.conf", false],
  ["site.conf", "site.conf.j2", true],
])("whether delivering for %s the file %s is a guess: %s", ([written, present, isGuess]) => {
  const files = { "a.sls": `/etc/a:\n  file.managed:\n    - source: salt://${written}`, [present]: "" };
  expect(findingsIn(files).flatMap(({ fixes }) => fixes.map((fix) => fix.isGuess === true))).toEqual([isGuess]);
});
