import { describe, expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { dedent } from "../../server/base/text/dedent.ts";
import { connect } from "./client.ts";
import { atCursor } from "./cursor.ts";
import { TYPED, TYPING_TREE } from "./typed.ts";

const EXTENSION = { capabilities: { experimental: { belayCommands: true } } };

/** What is offered at the end of each line, where Enter or Tab comes next, as the text is typed from the top. */
async function offeredAtLineEnds(name: string, languageId: string, text: string, options) {
  const client = await connect(TYPING_TREE, options);
  const { triggerCharacters } = client.capabilities.completionProvider;
  await client.open(name, "", languageId);
  const lines = dedent(text).split("\n");
  const offers = [];
  for (const [line, content] of lines.entries()) {
    await client.change(name, lines.slice(0, line + 1).join("\n"));
    const triggerCharacter = triggerCharacters.find((each) => content.endsWith(each));
    if (!triggerCharacter && !/[\w-]$/.test(content)) continue;
    const list = await client.request("textDocument/completion", {
      textDocument: { uri: client.uri(name) },
      position: { line, character: content.length },
      context: triggerCharacter ? { triggerKind: 2, triggerCharacter } : { triggerKind: 1 },
    });
    offers.push({ content, items: list?.items ?? [] });
  }
  return offers;
}

describe.each(TYPED)("after a whole value in $name", ({ name, languageId, text }) => {
  test("Tab picks nothing where the extension selects no suggestion", async () => {
    const offers = await offeredAtLineEnds(name, "sls", text, EXTENSION);
    expect(
      offers.filter(({ items }) => items.some(({ preselect }) => preselect)).map(({ content }) => content),
    ).toEqual([]);
  });

  test("no list shows where Enter would pick from it", async () => {
    const offers = await offeredAtLineEnds(name, languageId === "sls" ? "jinja-yaml" : "yaml", text, EXTENSION);
    expect(
      offers.filter(({ items }) => items.some(({ filterText }) => filterText !== "\0")).map(({ content }) => content),
    ).toEqual([]);
  });
});

async function listAt(name: string, text: string, options = {}, languageId = "sls") {
  const { client, ask } = await atCursor({ ...TYPING_TREE, [name]: text }, options);
  await client.open(name, client.text(name), languageId);
  const { items = [], isIncomplete } = (await ask("completion")) ?? {};
  return { client, items, isIncomplete, labels: items.map(({ label }) => label) };
}

const REQUIRE = "a:\n  cmd.run:\n    - require:\n      - ";

test.each([
  `${REQUIRE}pkg: nginx‸`,
  `${REQUIRE}nginx‸`,
  "include:\n  - web‸",
  "a:\n  test.nop‸",
  "a:\n  cmd.run:\n    - require‸",
  "a:\n  service.running:\n    - enable: true‸",
  "a:\n  file.recurse:\n    - source: salt://web/files‸",
  "a:\n  file.managed:\n    - source: salt://web/files/site.conf‸",
  "{% set port = 1 %}{% set ports = [] %}{% set a = port‸",
])("no editor is offered anything longer for %j, and each asks again as the word grows", async (text) => {
  expect((await listAt("salt/app.sls", text)).items).toEqual([]);
  const shorter = await listAt("salt/app.sls", text.replace(/.‸/, "‸"));
  expect(shorter).toMatchObject({ isIncomplete: true, labels: expect.arrayContaining([expect.any(String)]) });
});

test.each([
  ["a:\n  file.man‸", "file.managed"],
  ["a:\n  file.managed:\n    - sou‸", "source"],
  ["a: {{ gra‸ }}", "grains"],
  ["salt-hol‸", "salt-hold"],
])("Tab may finish %j", async (text, label) => {
  const { items } = await listAt("salt/app.sls", text, EXTENSION);
  expect(items.filter(({ preselect }) => preselect)).toMatchObject([{ label }]);
});

test.each([
  ["ansible/new.yml", "- hosts: web\n  tasks:\n    - service:\n        name: ssh‸", true],
  ["ansible/new.yml", "- hosts: web\n  tasks:\n    - shell: |\n        web‸", true],
  ["belay.yaml", "roots: [salt]\nconnections:\n  prod:\n    user: root‸", true],
  ["site.pp", "include web‸", true],
  ["ansible/new.yml", "- hosts: web\n  tasks:\n    - ping:\n      whe‸", false],
  ["ansible/new.yml", "- hosts: web\n  tasks:\n    - shell: echo {{ we‸", false],
  ["compose.yaml", "services:\n  web:\n    image: we‸", false],
])("in %s, %j keeps the editor's word list shut: %s", async (name, text, isShut) => {
  const { items } = await listAt(name, text, EXTENSION, "yaml");
  expect(items.map(({ filterText }) => filterText)).toEqual(isShut ? ["\0"] : []);
});

describe("snippets", () => {
  const PLAY = "- hosts: web\n  tasks:\n    - ping:\n";
  const snippetsAt = async (name: string, text: string) =>
    (await listAt(name, text)).items.filter(({ kind }) => kind === 15).map(({ label }) => label);

  test.each([
    ["salt/app.sls", "a: test.nop\n\nsalt-ho‸\n\nb: test.nop", "salt-hold"],
    ["salt/app.sls", "{% if x %}\nsalt-hold‸\n{% endif %}", "salt-hold"],
    ["site.pp", "belay-ap‸", "belay-apply"],
    ["site.pp", "class a {\n  if $b {\n    belay-ap‸\n  }\n}", "belay-apply"],
    ["site.pp", "$a.each |$b| {\n  belay-ap‸\n}", "belay-apply"],
    ["ansible/new.yml", `${PLAY}    belay-reb‸`, "belay-reboot"],
    ["ansible/new.yml", `${PLAY}    - belay-reb‸\n    - ping:`, "- belay-reboot"],
    ["ansible/new.yml", `${PLAY}    - block:\n        belay-reb‸`, "belay-reboot"],
    ["ansible/new.yml", `${PLAY}belay-r‸`, "belay-rolling-upgrade"],
    ["roles/web/tasks/main.yml", "belay-reb‸", "belay-reboot"],
  ])("are offered in %s at %j", async (name, text, label) => {
    expect(await snippetsAt(name, text)).toEqual([label]);
  });

  test.each([
    ["salt/app.sls", "a:\n  cmd.run:\n    - name: salt-‸"],
    ["salt/app.sls", "a:\n  pkg.installed:\n    - pkgs:\n      - salt‸"],
    ["salt/app.sls", "a:\nsalt-‸\n  cmd.run: []"],
    ["salt/app.sls", "salt-‸:\n  cmd.run: []"],
    ["salt/app.sls", "{% set a = [\nsalt‸\n] %}"],
    ["salt/top.sls", "base:\n  '*': [web]\nsalt-‸"],
    ["salt/web/map.jinja", "salt-‸"],
    ["pillar/new.sls", "salt-‸"],
    ["site.pp", "file { 'a':\n  belay-‸\n}"],
    ["site.pp", "$a = [\n  belay-‸\n]"],
    ["site.pp", "$a = @(END)\n  belay-‸\n  END\n"],
    ["ansible/new.yml", `${PLAY}      b‸`],
    ["ansible/new.yml", `${PLAY}  roles:\n    - b‸`],
    ["ansible/new.yml", `${PLAY}  vars:\n    tasks:\n      - b‸`],
    ["ansible/new.yml", `${PLAY}    - shell: |\n        b‸`],
    ["ansible/new.yml", `${PLAY}    belay-‸\n      when: a`],
    ["list.yaml", "- name: a\n- b‸"],
    ["belay.yaml", "belay-‸"],
    ["run.sh", "belay-‸"],
  ])("are not offered in %s at %j", async (name, text) => {
    expect(await snippetsAt(name, text)).toEqual([]);
  });

  test("come as plain text, filled in and indented, to an editor without placeholders", async () => {
    const { client, items } = await listAt("ansible/new.yml", `${PLAY}    - belay-reb‸`);
    await client.apply({ changes: { [client.uri("ansible/new.yml")]: [items[0].textEdit] } });
    expect(client.text("ansible/new.yml")).toContain(
      `${PLAY}    - name: Reboot, and wait for the host\n      ansible.builtin.reboot:\n        reboot_timeout: 600\n`,
    );
  });

  test.each([
    [
      "salt/app.sls",
      "a:\n  cmd.‸run:\n\n    - name: ls\nb: test.nop\n",
      "salt-hold",
      "name: ls\nhold-salt:",
      "first\n\nb:",
    ],
    ["salt/app.sls", "a: test.nop‸", "salt-hold", "test.nop\n\nhold-salt:", "first\n"],
    ["salt/app.sls", "‸", "salt-hold", "hold-salt:\n  pkg", "first"],
    ["site.pp", "class a {\n  file { 'a':‸\n  }\n}\n", "belay-agent-upgrade", "  }\n  class { 'puppet", "  }\n\n}\n"],
    [
      "new.yml",
      `${PLAY.replace("ping", "pi‸ng")}      when: a\n`,
      "belay-reboot",
      "a\n    - name: Reboot",
      "\n      become: true",
    ],
    ["new.yml", PLAY.replace("ping", "pi‸ng"), "belay-rolling-upgrade", "ping:\n- name: Upgrade", "\n  serial: 1"],
    ["new.yml", "‸", "belay-rolling-upgrade", "- name: Upgrade", "\n  serial: 1"],
  ])("by command, go into %s at %j where they cut nothing in two", async (name, text, wanted, ...parts) => {
    const { client, where } = await atCursor({ ...TYPING_TREE, [name]: text });
    const snippet = (await client.request("belay/snippets", where)).find(({ prefix }) => prefix === wanted);
    const document = TextDocument.create(name, "", 0, client.text(name));
    const after = TextDocument.applyEdits(document, [{ range: snippet.at, newText: snippet.text }]);
    for (const part of parts) expect(after).toContain(part);
  });
});
