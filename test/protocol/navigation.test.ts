import { describe, expect, test } from "vitest";
import { atCursor } from "./cursor.ts";
import { FORMULA, IMPORT_MAP } from "./formula.ts";

const REQUIRE = "a:\n  cmd.run:\n    - require:\n      - ";

async function places(method: string, files, includeDeclaration = false) {
  const { ask, shown } = await atCursor({ ...FORMULA, ...files });
  return ((await ask(method, { context: { includeDeclaration } })) ?? []).map(shown).sort();
}

describe("the definition", () => {
  test.each([
    [`${REQUIRE}pkg: ng‸inx`, "salt/web/init.sls:1 nginx"],
    [`${REQUIRE}cert‸ificate`, "salt/web/tls.sls:1 certificate"],
    [`${REQUIRE}file: /etc/ssl/w‸eb.pem`, "salt/web/tls.sls:1 certificate"],
    [`${REQUIRE}file: site-b‸log`, "salt/web/init.sls:7 site-{{ site }}"],
    [`${REQUIRE}file: si‸te-*`, "salt/web/init.sls:7 site-{{ site }}"],
    [`{% set s = 'shop' %}\n${REQUIRE}file: si‸te-{{ s }}`, "salt/web/init.sls:7 site-{{ site }}"],
    [`{% if x %}\n${REQUIRE}pkg: ng‸inx\n    - name: {{ half`, "salt/web/init.sls:1 nginx"],
    [`nginx: pkg.latest\n${REQUIRE}pkg: ng‸inx`, "salt/app.sls:1 nginx"],
    [`${REQUIRE}sls: web.t‸ls`, "salt/web/tls.sls:1"],
    ["include:\n  - w‸eb", "salt/web/init.sls:1"],
    ["include: [.w‸eb.tls]", "salt/web/tls.sls:1"],
    ["include: [web]\nextend:\n  ng‸inx:\n    service: []", "salt/web/init.sls:1 nginx"],
    ["a:\n  file.managed:\n    - source: salt://web/fi‸les/site.conf", "salt/web/files/site.conf:1"],
    ["a:\n  file.recurse:\n    - source: salt://web/fi‸les", "salt/web/files/site.conf:1"],
    ['{% from "web/m‸ap.jinja" import map %}', "salt/web/map.jinja:1"],
    ['{% set root = "web" %}{% from root ~ "/m‸ap.jinja" import map %}', "salt/web/map.jinja:1"],
    [`${IMPORT_MAP}a: {{ m‸ap.service }}`, "salt/web/map.jinja:1 map"],
    [`${IMPORT_MAP}{{ own‸ed('root') }}`, "salt/web/map.jinja:5 owned"],
    ['{% import "web/map.jinja" as lib %}{{ lib.own‸ed("root") }}', "salt/web/map.jinja:5 owned"],
    ["{% set x = 1 %}\n{% for x in y %}{{ ‸x }}{% endfor %}", "salt/app.sls:2 x"],
    ["a: {{ salt['pillar.get']('web:t‸ls:key') }}", "pillar/web.sls:3 tls"],
    ["a: {{ pillar.web['po‸rt'] }}", "pillar/web.sls:2 port"],
    ["a:\n  file.managed:\n    - contents_pillar: web:tls:k‸ey", "pillar/web.sls:4 key"],
  ])("of %j is %s", async (text, place) => {
    expect(await places("definition", { "salt/app.sls": text })).toEqual([place]);
  });

  test.each([
    ["map.ser‸vice", ["salt/web/map.jinja:2 service", "salt/web/map.jinja:3 service"]],
    ["map.paths['co‸nf']", ["salt/web/map.jinja:2 conf", "salt/web/map.jinja:3 conf"]],
    ["map.get('pa‸ths').conf", ["salt/web/map.jinja:2 paths", "salt/web/map.jinja:3 paths"]],
    ["map.not‸hing", []],
    ["db.po‸rt", ["salt/db/defaults.yaml:4 port", "salt/db/map.jinja:4 port", "salt/db/map.jinja:7 port"]],
    ["db.tls.po‸rt", ["salt/db/defaults.yaml:3 port"]],
  ])("of the key in %s is wherever the map's data has it", async (lookup, expected) => {
    const files = {
      "salt/db/defaults.yaml": "db:\n  tls:\n    port: 1\n  port: 2\n",
      "salt/db/map.jinja": `
        {% import_yaml "db/defaults.yaml" as defaults %}
        {% load_yaml as families %}
        Debian:
          port: {{ 3 }}
        {% endload %}
        {% set db = salt['grains.filter_by'](families, merge=defaults.db) %}
        {% do db.update({'port': 4}) %}
        {% set other = {'port': 5} %}`,
      "salt/app.sls": `${IMPORT_MAP}{% from "db/map.jinja" import db %}\na: {{ ${lookup} }}`,
    };
    expect(await places("definition", files)).toEqual(expected);
  });

  test("of a name in a top file lies in that file's own tree", async () => {
    const top = "base:\n  '*':\n    - w‸eb\n";
    expect(await places("definition", { "salt/top.sls": top })).toEqual(["salt/web/init.sls:1"]);
    expect(await places("definition", { "pillar/top.sls": top })).toEqual(["pillar/web.sls:1"]);
  });

  test("of what isn't there is nothing", async () => {
    expect(await places("definition", { "salt/app.sls": `${REQUIRE}file: ng‸inx` })).toEqual([]);
  });

  test("is a link from the whole name, in an editor that knows links", async () => {
    const capabilities = { textDocument: { definition: { linkSupport: true } } };
    const { client, ask, shown } = await atCursor(
      { ...FORMULA, "salt/a.sls": "include: [w‸eb.tls]" },
      { capabilities },
    );
    const [{ originSelectionRange, targetUri }] = await ask("definition");
    expect(shown({ uri: client.uri("salt/a.sls"), range: originSelectionRange })).toBe("salt/a.sls:1 web.tls");
    expect(client.nameOf(targetUri)).toBe("salt/web/tls.sls");
  });
});

describe("the references", () => {
  test("to a state are its requisites and extensions, and not those of its namesake", async () => {
    const files = {
      "salt/web/tls.sls": "cert‸ificate: file.managed\n",
      "salt/a.sls": `include: [web.tls]\n${REQUIRE}file: certificate\nextend:\n  certificate: {file: []}`,
      "salt/other.sls": `certificate: file.absent\n${REQUIRE}file: certificate`,
    };
    const uses = ["salt/a.sls:5 certificate", "salt/a.sls:7 certificate"];
    expect(await places("references", files)).toEqual(uses);
    expect(await places("references", files, true)).toEqual([...uses, "salt/web/tls.sls:1 certificate"]);
  });

  test.each([
    ["include: [w‸eb]", ["salt/app.sls:1 web", "salt/top.sls:3 web"]],
    [
      "a: {file.managed: [source: salt://web/files/si‸te.conf]}",
      ["salt/app.sls:1 salt://web/files/site.conf", "salt/web/init.sls:10 salt://web/files/site.conf"],
    ],
    [`${IMPORT_MAP}{{ own‸ed('a') }}`, ["salt/app.sls:1 owned", "salt/app.sls:2 owned"]],
    [
      `${IMPORT_MAP}{{ map.ser‸vice }}\n{{ map["service"] }} {{ other.service }}`,
      ["salt/app.sls:2 service", "salt/app.sls:3 service"],
    ],
    ["{% set ‸x = 1 %}\n{{ x }}\n{% for x in y %}{{ x }}{% endfor %}", ["salt/app.sls:2 x"]],
    ["a: {{ salt.pillar.get('web:po‸rt') }}", ["salt/app.sls:1 port", "salt/web/files/site.conf:1 port"]],
  ])("from %j", async (text, expected) => {
    expect(await places("references", { "salt/app.sls": text })).toEqual(expected);
  });

  test("to a pillar key are found from where it is set", async () => {
    expect(await places("references", { "pillar/web.sls": "web:\n  po‸rt: 80\n" })).toEqual([
      "salt/web/files/site.conf:1 port",
    ]);
  });
});
