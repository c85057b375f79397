import { describe, expect, test } from "vitest";
import { atCursor } from "./cursor.ts";
import { FORMULA, IMPORT_MAP } from "./formula.ts";

const NEW = "salt/app.sls";

async function offered(text: string, { name = NEW, files = {}, capabilities = {}, context = undefined } = {}) {
  const { client, ask } = await atCursor({ ...FORMULA, ...files, [name]: text }, { capabilities });
  const { items = [] } = (await ask("completion", { context })) ?? {};
  const item = (label: string) =>
    items.find((each) => each.label === label) ?? expect.fail(`No "${label}" is offered.`);
  return {
    labels: items.map(({ label }) => label),
    item,
    /** The file after an item is picked. */
    async picking(label: string) {
      const { textEdit, additionalTextEdits = [] } = item(label);
      await client.apply({ changes: { [client.uri(name)]: [...additionalTextEdits, textEdit] } });
      return client.text(name);
    },
  };
}

/** Each row is a text, labels that are offered at its cursor, and labels that are not. */
function offers(rows: [string, string[], string[]?][], options = {}) {
  test.each(rows.map(([text, wanted, unwanted = []]) => ({ text, wanted, unwanted })))(
    "$text offers $wanted",
    async ({ text, wanted, unwanted }) => {
      const { labels } = await offered(text, options);
      expect(labels).toEqual(wanted.length > 0 ? expect.arrayContaining(wanted) : []);
      expect(labels.filter((label) => unwanted.includes(label))).toEqual([]);
    },
  );
}

describe("state functions", () => {
  offers([
    ["a:\n  ‸", ["file.managed", "pkg.installed"], ["service.mod_watch"]],
    ["a:\n  zfs.‸", ["zfs.scheduled_snapshot"], ["file.managed"]],
    ["a: pkg.ins‸", ["pkg.installed"]],
    ["a:\n  pkg:\n    - ‸", ["installed", "latest"], ["managed"]],
    ["{% if x %}\n{{ name }}-conf:\n  file.‸\n", ["file.managed"]],
    ["a:\n  cmd.run:\n    - name: |\n        file.‸", []],
    ["a:\n  # file.‸", []],
  ]);

  test("come with their required arguments, and their documentation", async () => {
    const { item, picking } = await offered("link:\n  file.sym‸");
    expect(item("file.symlink").documentation.value).toContain("docs.saltproject.io");
    expect(await picking("file.symlink")).toBe("link:\n  file.symlink:\n    - name: \n    - target: ");
  });

  test("have tab stops in an editor that knows snippets", async () => {
    const capabilities = { textDocument: { completion: { completionItem: { snippetSupport: true } } } };
    const { item } = await offered("link:\n  file.sym‸", { capabilities });
    expect(item("file.symlink").textEdit.newText).toBe("file.symlink:\n  - name: $1\n  - target: $2");
  });

  test("replace only the name of one that has its arguments", async () => {
    const { picking } = await offered("a:\n  pkg.l‸nstalled:\n    - name: vim\n");
    expect(await picking("pkg.latest")).toBe("a:\n  pkg.latest:\n    - name: vim\n");
  });

  test.each([
    ["3006.25", true],
    ["3008.4", false],
  ])("are those of Salt %s", async (version, hasZabbix) => {
    const { labels } = await offered("a:\n  zabbix_host.‸", { files: { "belay.yaml": `saltVersion: "${version}"` } });
    expect(labels.includes("zabbix_host.present")).toBe(hasZabbix);
  });

  test("include the tree's own", async () => {
    const files = { "salt/_states/acme_app.py": "def deployed(name):\n    pass\ndef _helper():\n    pass\n" };
    const { labels } = await offered("a:\n  acme_app.‸", { files });
    expect(labels).toEqual(["acme_app.deployed"]);
  });

  test("are not offered for the colon that ends a key", async () => {
    const { labels } = await offered("a:\n  pkg.installed:‸", { context: { triggerKind: 2, triggerCharacter: ":" } });
    expect(labels).toEqual([]);
  });
});

describe("arguments", () => {
  offers([
    ["a:\n  file.managed:\n    - name: /a\n    - ‸", ["source", "mode", "require", "watch_in", "unless"], ["name"]],
    ["a:\n  file:\n    - managed\n    - so‸", ["source"]],
    ["a:\n  file.managed: [name: /a, so‸]", ["source"]],
    ["a:\n  file.managed:\n{% if x %}\n    - user: a\n{% else %}\n    - ‸\n{% endif %}", ["mode", "user"]],
    ["a:\n  pkg.installed:\n    - ‸", ["hold", "pkgs"], ["preexec_fn"]],
    ["a:\n  salt.function:\n    - name: test.‸", ["test.ping"]],
    ["a:\n  file.managed:\n    - template: ‸", ["jinja"]],
    ["a:\n  service.running:\n    - enable: ‸", ["True", "False"]],
    ["a:\n  file.managed:\n    - source: ‸", ["salt://"]],
  ]);

  test("put a required one first", async () => {
    const { labels, item } = await offered("a:\n  file.symlink:\n    - name: /a\n    - ‸");
    expect([labels[0], item("target").detail]).toEqual(["target", "required"]);
  });

  test("open a requisite's list", async () => {
    const { picking } = await offered("a:\n  cmd.run:\n    - req‸");
    expect(await picking("require")).toBe("a:\n  cmd.run:\n    - require:\n      - ");
  });

  test("bring their dash where it is missing", async () => {
    const { picking } = await offered("a:\n  cmd.run:\n    - name: ls\n    cw‸");
    expect(await picking("cwd")).toBe("a:\n  cmd.run:\n    - name: ls\n    - cwd: ");
  });
});

describe("requisite targets", () => {
  const REQUIRE = "a:\n  cmd.run:\n    - require:\n      - ";
  offers([
    [`b: pkg.installed\n${REQUIRE}‸`, ["pkg: b", "service: nginx", "file: site-shop", "sls"], ["cmd: a"]],
    [`${REQUIRE}file: ‸`, ["site-shop", "site-blog", "certificate"], ["nginx"]],
    [`${REQUIRE}sls: ‸`, ["web", "web.tls"]],
    [`{% for x in pillar.xs %}\n{{ x }}-dir: file.directory\n${REQUIRE}file: ‸`, ["{{ x }}-dir"]],
    ["a:\n  cmd.run:\n    - require:\n      ng‸", ["pkg: nginx"]],
    ["include: [web]\nextend:\n  ‸", ["nginx"]],
  ]);

  test("say which function Jinja gives a state", async () => {
    const { item } = await offered(`b:\n  service.{{ 'dead' }}: []\n${REQUIRE}service: ‸`);
    expect(item("b").detail).toBe("service.dead in this file");
  });

  test("bring the include that they need", async () => {
    const { picking } = await offered(`${IMPORT_MAP}\n# Why.\n${REQUIRE}cert‸`);
    expect(await picking("file: certificate")).toBe(
      `${IMPORT_MAP}\ninclude:\n  - web.tls\n\n# Why.\n${REQUIRE}file: certificate`,
    );
  });

  test("add to an include list, outside its conditions", async () => {
    const list = (more: string) => `include:\n  - web\n${more}{% if x %}\n  - db\n{% endif %}\n`;
    const { picking } = await offered(`${list("")}${REQUIRE}file: ‸`);
    expect(await picking("certificate")).toBe(`${list("  - web.tls\n")}${REQUIRE}file: certificate`);
  });

  test.each([
    ["include: [db]\n", "include: [db, web.tls]\n"],
    ["include: []\n", "include: [web.tls]\n"],
    ["include: [\n  'db', # why\n]\n", "include: [\n  'db', web.tls, # why\n]\n"],
    ["include: [{base: db}]\n", "include: [web.tls, {base: db}]\n"],
    ["{% if x %}\ninclude:\n  - db\n", "{% if x %}\ninclude:\n  - db\n  - web.tls\n", "\n{% endif %}"],
    [
      "{%- if x %}\ninclude:\n  - db\n{%- endif %}\n",
      "{%- if x %}\ninclude:\n  - db\n  - web.tls\n{% else %}\ninclude:\n  - web.tls\n{%- endif %}\n",
    ],
    [
      "{% if x %}\ninclude: [db]\n{% else %}\nb: test.nop\n{% endif %}\n",
      "{% if x %}\ninclude: [db, web.tls]\n{% else %}\ninclude:\n  - web.tls\n\nb: test.nop\n{% endif %}\n",
    ],
    [
      "{% if x %}\ninclude: [db]\n{% else %}\n",
      "{% if x %}\ninclude: [db]\n{% else %}\ninclude:\n  - web.tls\n\n",
      "\n{% endif %}",
    ],
  ])("add to %j for every host that gets the requisite", async (before, after, end = "") => {
    const { picking } = await offered(`${before}${REQUIRE}file: ‸${end}`);
    expect(await picking("certificate")).toBe(`${after}${REQUIRE}file: certificate${end}`);
  });

  test("say so where Jinja writes the include list", async () => {
    const { item } = await offered(`include: {{ pillar.roles | json }}\n${REQUIRE}file: ‸`);
    expect(item("certificate").detail).toBe("file.managed in web.tls, which you must include");
  });

  test("come first, and change nothing else, where their file is included", async () => {
    const { labels, picking } = await offered(`include: [web.tls]\n${REQUIRE}file: ‸`);
    expect(labels[0]).toBe("certificate");
    expect(await picking("certificate")).toBe(`include: [web.tls]\n${REQUIRE}file: certificate`);
  });
});

describe("SLS names", () => {
  offers([
    ["inc‸", ["include"]],
    ["include:\n  - ‸", ["web", "web.tls"], ["app", "top"]],
    ["deploy:\n  salt.state:\n    - tgt: '*'\n    - sls:\n      - ‸", ["web", "web.tls"]],
    ["deploy:\n  salt.state:\n    - sls: we‸", ["web"]],
  ]);
  offers(
    [
      ["include:\n  - .‸", [".tls"], ["web.tls"]],
      ["include:\n  - {{ tpldot }}.‸", [".tls"]],
    ],
    { name: "salt/web/new.sls" },
  );
  offers([["include:\n  - .‸", [".tls"]]], { name: "salt/web/init.sls" });
  offers([["base:\n  '*':\n    - ‸", ["web", "web.tls"]]], { name: "salt/top.sls" });
  offers([["base:\n  '*':\n    - ‸", ["web"], ["web.tls"]]], { name: "pillar/top.sls" });
});

describe("paths", () => {
  offers([
    ["a:\n  file.managed:\n    - source: salt://‸", ["web/"]],
    ["a:\n  file.managed:\n    - source: salt://web/files/s‸", ["site.conf"]],
    ['{% from "web/‸', ["map.jinja"]],
    ['{% set root = "web" %}\n{% from root ~ "/‸" %}', ["map.jinja"]],
    ['{% set root = "web" %}\na:\n  file.managed:\n    - source: salt://{{ root }}/files/‸', ["site.conf"]],
    ["{% import_yaml '‸' as x %}", ["web/"]],
  ]);
  offers([["a:\n  file.managed:\n    - source: salt://{{ tpldir }}/files/‸", ["site.conf"]]], {
    name: "salt/web/new.sls",
  });
});

test.each([
  ["a:\n  file.managed:\n    - source: salt://web/files/‸old.conf?saltenv=a", "site.conf", "old.conf"],
  ["a:\n  file.managed:\n    - source: salt://‸old/files/a", "web/", "old/"],
  ["{% from 'web/‸old.jinja' import a %}", "map.jinja", "old.jinja"],
  ["include: [‸old.one, db]", "web.tls", "old.one"],
  ["a:\n  cmd.run:\n    - require:\n      - file: ‸old-one # why\nsite: file.absent", "site", "old-one"],
  ["a:\n  file.managed:\n    - contents_pillar: web:‸old:key", "tls", "old"],
  ["a: {{ grains['‸old'] }}", "os", "old"],
  ["a: {{ b | ‸old(1) }}", "default", "old"],
])("a name in %j is replaced whole", async (text, label, old) => {
  const { picking } = await offered(text);
  expect(await picking(label)).toBe(text.replace(`‸${old}`, label));
});

describe("Jinja", () => {
  offers([
    ["{% ‸", ["if", "for", "import_yaml"]],
    [`${IMPORT_MAP}{% set port = 80 %}\na: {{ ‸`, ["map", "owned", "port", "grains", "tpldir"], ["loop"]],
    ["{% for a in b %}{% endfor %}{% for c in d %}\n{{ ‸ }}", ["c", "loop"], ["a"]],
    ['{% from "web/map.jinja" import ‸ %}', ["map", "owned"]],
    [`${IMPORT_MAP}a:\n  service.running:\n    - name: {{ map.‸`, ["service", "paths", "items"]],
    [`${IMPORT_MAP}{% if map['paths']['‸`, ["conf"], ["items"]],
    [`${IMPORT_MAP}{% if x %}\n{% for k in y %}\n{{ map.paths.‸ }}`, ["conf"]],
    [`${IMPORT_MAP}{% if false %}\n{{ map.‸ }}`, ["paths"]],
    [`${IMPORT_MAP}{% macro m() %}\n{{ map.‸ }}`, ["paths"]],
    [`${IMPORT_MAP}{% macro m(map) %}\n{{ map.‸ }}`, []],
    ["{{ x | ‸ }}", ["default", "yaml_encode", "ipaddr"]],
    ["{% if x is ‸ %}", ["defined", "mapping"]],
    ["{{ salt['‸", ["pillar.get", "cmd.run"]],
    ["{{ salt['network.ip‸'] }}", ["network.ip_addrs"]],
    ["{{ salt.file.‸ }}", ["file_exists"]],
    ["{{ grains['‸'] }}", ["os_family", "id"]],
    ["{{ grains.‸ }}", ["osrelease", "get"]],
    ["{{ salt['grains.get']('‸') }}", ["os_family"]],
    ["{% if grains.os_family == '‸' %}", ["RedHat", "Suse"], ["Ubuntu"]],
    ["{% if grains['os'] in ['Debian', '‸'] %}", ["Ubuntu"]],
    ["{% for name i‸ %}", ["in"], ["pillar"]],
    ["{% for name, ‸ %}", []],
    ["{% if not ‸ %}", ["pillar"], ["and"]],
    ["{# {{ ‸ #}", []],
  ]);
  offers([["port {{ pillar.web.‸ }}", ["port"]]], { name: "salt/web/files/new.conf" });
});

describe("pillar keys", () => {
  offers([
    ["{{ pillar['‸", ["web"], ["port"]],
    ["{{ pillar.web.‸ }}", ["port", "tls"]],
    ["{{ pillar.get('web', {}).get('‸') }}", ["port"]],
    ["{{ salt['pillar.get']('web:tls:‸') }}", ["key"], ["port"]],
    ["{% set web = salt['pillar.get']('web', {}) %}\n{{ web.tls.‸ }}", ["key"]],
    ["{% set web = pillar.web or {} %}{% for name, part in web.items() %}\n{{ part.‸ }}", ["key"], ["tls"]],
    ["a:\n  file.managed:\n    - contents_pillar: web:‸", ["tls"]],
  ]);
  offers([["{{ pillar.db.‸ }}", ["host"]]], { files: { "pillar.example": "db:\n  host: a\n" } });
});

describe("Belay's own files", () => {
  offers(
    [
      ["roots: [salt]\n‸", ["saltVersion", "rules", "connections"], ["roots"]],
      ["rules:\n  ‸", ["salt/restart-in-run"]],
      ["rules:\n  salt/restart-in-run: ‸", ["off", "error"]],
      ["connections:\n  prod:\n    via: ‸", ["api", "ssh"]],
      ["connections:\n  prod:\n    via: api\n    ‸", ["url", "eauth"], ["via", "host"]],
    ],
    { name: "belay.yaml" },
  );
  const GATES: [string, string[]][] = [
    ["‸", ["gates"]],
    ["gates:\n  - ‸", ["id"]],
  ];
  offers(GATES, { name: "gates.yaml" });
  offers(GATES, { name: "policy.yaml", files: { "belay.yaml": "gates: [policy.yaml]" } });
});

describe("other files", () => {
  offers([["- hosts: {{ ‸ }}", []]], { name: "ansible/site.yml" });
  offers([["kind: FeatureGate\n‸", []]], { name: "feature-gates.yaml" });
  offers([["#!py\na:\n  ‸", []]]);
});
