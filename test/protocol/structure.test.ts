import { describe, expect, test } from "vitest";
import { connect } from "./client.ts";
import { FORMULA } from "./formula.ts";

const NESTING = { textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } } };

const HALF_TYPED = `
  {% set user = 'www' %}
  include:
    - web
  # One for each site,
  # in any order.
  {% for site in pillar.sites %}
  {{ site }}-dir:
    file.directory:
      - user: {{ user }}
  {% if site.tls %}
      - mode: 700
  {% else %}
      - mode: 755
  {% endif %}
  {% endfor %}
  extend:
    nginx:
      service:
        - running
        - watch: [`;

async function ask(method: string, name: string, capabilities = {}) {
  const client = await connect({ ...FORMULA, "salt/app.sls": HALF_TYPED }, { capabilities });
  return client.request(`textDocument/${method}`, { textDocument: { uri: client.uri(name) } });
}

describe("the outline", () => {
  const lines = (symbols, indent = "") =>
    symbols.flatMap(({ name, detail, children }) => [
      `${indent}${name}${detail ? ` (${detail})` : ""}`,
      ...lines(children, `${indent}  `),
    ]);

  test.each([
    [
      "salt/app.sls",
      ["user", "include", "  web", "{{ site }}-dir (file.directory)", "extend", "  nginx (service.running)"],
    ],
    ["salt/web/map.jinja", ["map", "owned"]],
    ["salt/top.sls", ["base", "  *", "    web"]],
    ["pillar/web.sls", ["web", "  port", "  tls", "    key"]],
  ])("of %s", async (name, expected) => {
    expect(lines(await ask("documentSymbol", name, NESTING))).toEqual(expected);
  });

  test("is flat for an editor that can't nest it", async () => {
    const symbols = await ask("documentSymbol", "pillar/web.sls");
    const places = symbols.map(({ name, location }) => `${name}:${location.range.start.line + 1}`);
    expect(places).toEqual(["web:1", "port:2", "tls:3", "key:4"]);
  });
});

test("workspace symbols are states under their rendered ids, and macros", async () => {
  const client = await connect(FORMULA);
  const found = async (query: string) =>
    (await client.request("workspace/symbol", { query })).map(
      ({ name, location }) => `${name} ${client.nameOf(location.uri)}:${location.range.start.line + 1}`,
    );
  expect(await found("sblog")).toEqual(["site-blog salt/web/init.sls:7"]);
  expect(await found("OWN")).toEqual(["owned salt/web/map.jinja:5"]);
  expect(await found("port")).toEqual([]);
});

test("states, Jinja blocks and comments fold, and no two folds cross", async () => {
  const folds = await ask("foldingRange", "salt/app.sls");
  expect(folds.map(({ startLine, endLine, kind = "" }) => `${startLine + 1}-${endLine + 1}${kind}`)).toEqual([
    "2-3",
    "4-5comment",
    "6-14",
    "7-13",
    "8-13",
    "10-11",
    "12-13",
    "16-20",
    "17-20",
    "18-20",
  ]);
});

test("a template folds by indentation too, and files of other languages are left to the editor", async () => {
  const client = await connect({
    ...FORMULA,
    "salt/web/defaults.yaml": "web:\n  port: {{ 80 }}\n",
    "salt/web/files/run.sh": "if true; then\n  echo ${#a[@]}\nfi\n",
    "salt/web/files/site.j2": "server {\n  {% if a %}\n  listen 80;\n  {% endif %}\n}\n",
  });
  const foldsIn = (name) => client.request("textDocument/foldingRange", { textDocument: { uri: client.uri(name) } });
  expect([await foldsIn("salt/web/defaults.yaml"), await foldsIn("salt/web/files/run.sh")]).toEqual([null, null]);
  expect(await foldsIn("salt/web/files/site.j2")).toEqual([
    { startLine: 0, endLine: 3 },
    { startLine: 1, endLine: 2 },
  ]);
});
