import { describe, expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { allRules } from "../../../server/analysis/rules/index.ts";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { Workspace } from "../../../server/base/workspace/workspace.ts";
import { WATCHED_MINION } from "../../cli/belay.ts";
import { findingsIn, treeOf } from "../../support/check.ts";

/** Each finding with the text that it marks. */
function marked(tree, folder = "/tree") {
  const workspace = new Workspace(memoryFiles(tree), { folders: [folder] });
  return check(workspace, [folder]).findings.map(({ rule, at, plan }) => {
    const file = workspace.file(at.path);
    return [
      rule,
      at.path.slice(folder.length),
      file.position(at.start),
      file.text.slice(at.start, at.end),
      plan?.().length,
    ];
  });
}

describe.each(allRules.map((rule) => [rule.id, treeOf(rule.bad)]))("the bad example of %s", (_, tree) => {
  test("gives the same with a BOM and CRLF, in a Windows folder with spaces and accents", () => {
    const folder = "c:/Mes états 😀";
    const saved = [...tree].map(([path, text]) => [
      path.replace("/tree", folder),
      Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`),
    ]);
    expect(marked(tree)).not.toEqual([]);
    expect(marked(new Map(saved), folder)).toEqual(marked(tree));
  });
});

test("columns count UTF-16 units, as editors do", () => {
  const line = '"é😀": {cmd.run: [name: systemctl restart salt-minion, onlyif: x]}';
  const character = line.indexOf("systemctl");
  expect(marked(treeOf({ "a.sls": line }))).toMatchObject([{ 2: { character }, 3: "systemctl restart salt-minion" }]);
});

test.each([
  ["not UTF-8", Buffer.from(`\uFEFF${WATCHED_MINION}`, "utf16le")],
  ["not UTF-8", Buffer.from(WATCHED_MINION, "utf16le")],
  ["not UTF-8", Buffer.from("a: test.nop\n# café\n", "latin1")],
  ["not UTF-8", Buffer.from([1, 2, 3, 4, 0, 0, 200])],
  ["not UTF-8", Buffer.from([0xff, 0xfe, 0, 0, 0x61, 0, 0, 0])],
  ["A tab indents", "a:\n  cmd.run:\n\t- name: b\n    - cwd: /\n"],
  ["no-break", "a:\u00A0test.nop\nb: test.nop\n"],
  ["merge conflict", "<<<<<<< HEAD\na: test.nop\n=======\nb: test.nop\n>>>>>>> other\n"],
  ["code fence", "```yaml\na: test.nop\n```\n"],
  ["control character", "\u001B[32m# note\u001B[0m\na: test.nop\n"],
  ["limit of 32 MB", Buffer.alloc(33 << 20, "#")],
  ["too many steps", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}"],
  ["too much text", "{{ 'a' * 10 ** 10 }}"],
  [/deep/, `a: ${"[".repeat(20_000)}`],
  [/deep/, `a: {{ ${"(".repeat(20_000)}1${")".repeat(20_000)} }}`],
  [
    /alias/i,
    `a0: &a0 [x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join("\n")}`,
  ],
])("a file that can't be read gets a finding that says %s, and the rest is checked", (words, content) => {
  const found = findingsIn({ "a.sls": content, "b.sls": WATCHED_MINION, "other.yml": content });
  expect(found.map(({ path, rule }) => `${path} ${rule}`)).toEqual(["a.sls salt/syntax", "b.sls salt/restart-in-run"]);
  expect(found[0].message).toMatch(words);
});

test("every branch of a long chain is checked, up to a limit that gets a note", () => {
  const chain = (length) => {
    const branches = Array.from({ length }, (_, n) => `{% elif pillar.role == 'r${n}' %}\nr${n}: test.nop\n`);
    return {
      "a.sls": `{% if false %}${branches.join("")}{% elif pillar.role == 'last' %}\na: pkg.install\n{% endif %}`,
    };
  };
  expect(findingsIn(chain(300))).toMatchObject([{ rule: "salt/unknown-function" }]);
  expect(findingsIn(chain(1010))).toMatchObject([
    { rule: "salt/syntax", severity: "info", message: expect.stringContaining("over 1,000 renderings") },
  ]);
});

const GIT_CRYPT = Buffer.from("\0GITCRYPT\0\xC8\x01", "latin1");

test.each([
  [GIT_CRYPT, "secret/** filter=git-crypt diff=git-crypt"],
  [GIT_CRYPT, "*.sls -text\r\na.sls filter=git-crypt\r\n"],
  ["\0GITCRYPT\0abc", "/secret/*.sls filter=git-crypt-team"],
  ["$ANSIBLE_VAULT;1.1;AES256\n6162\n", ""],
  ["-----BEGIN PGP MESSAGE-----\n\nhQEMA\n", ""],
  ["U2FsdGVkX1+abc\n", "secret/* filter=crypt"],
])("the encrypted file %j gets a note, and nothing worse", (content, attributes) => {
  const user = "include: [secret.a]\nb: {test.nop: [require: [test: hidden]]}\n";
  const found = findingsIn({
    "secret/a.sls": content,
    "b.sls": user,
    "top.sls": "base: {'*': [b]}",
    ".gitattributes": attributes,
  });
  expect(found).toMatchObject([
    { path: "secret/a.sls", severity: "info", message: expect.stringContaining("not checked") },
  ]);
});

test.each([
  ["once it is unlocked", "a: pkg.instaled\n", "* filter=git-crypt", "salt/unknown-function"],
  ["where a later line takes the filter away", GIT_CRYPT, "* filter=git-crypt\na.sls !filter", "salt/syntax"],
])("a file under a filter is judged %s", (_, content, attributes, rule) => {
  expect(findingsIn({ "a.sls": content, ".gitattributes": attributes })).toMatchObject([{ rule, severity: "error" }]);
});

test.each([
  ["pillar/web-gpg.sls", "info"],
  ["pillar/web.enc.sls", "info"],
  ["pillar/encoder.sls", "error"],
])("the binary file %s gets an %s", (path, severity) => {
  expect(findingsIn({ [path]: Buffer.from([0x85, 2, 0x0c, 3]) })).toMatchObject([{ severity }]);
});

test("a file that can't be read is not taken for encrypted", () => {
  expect(findingsIn({ "pillar/web-gpg.sls": new Error("permission denied") })).toMatchObject([
    { severity: "error", message: "This file can't be read: permission denied." },
  ]);
});

const PLAY = "- hosts: web\n  tasks:\n    - name: Caf\u00e9\n      command: ls\n";

test.each([
  ["not UTF-8", "site.yml", Buffer.from(`\uFEFF${PLAY}`, "utf16le")],
  ["not UTF-8", "playbooks/web.yml", Buffer.from(PLAY, "latin1")],
  ["A tab indents", "site.yml", PLAY.replace("      command", "\tcommand")],
  ["no-break", "site.yml", PLAY.replace(" web", "\u00A0web")],
  ["encrypted", "roles/web/tasks/main.yml", "$ANSIBLE_VAULT;1.1;AES256\n6162\n"],
  ["deep", "site.yml", `- hosts: web\n  tasks: ${"[{block: ".repeat(3000)}`],
])("an Ansible file that can't be read gets a finding that says %s", (words, path, content) => {
  const others = { "roles/web/templates/a.yml": content, "group_vars/all.yml": "$ANSIBLE_VAULT;1.1;AES256\n61\n" };
  expect(findingsIn({ [path]: content, ...others })).toMatchObject([
    { path, rule: "ansible/syntax", message: expect.stringContaining(words) },
  ]);
});

test("a no-break space is named where it leaves the YAML valid", () => {
  expect(findingsIn({ "a.sls": "a:\n  cmd.run:\n    - name:\u00A0ls\n" })).toMatchObject([
    { rule: "salt/invalid-state", message: expect.stringContaining("no-break") },
  ]);
});

test.each(["    - name:}ls", "    -[name: ls"])("no fix splits %j into YAML that doesn't parse", (line) => {
  expect(findingsIn({ "a.sls": `b: test.nop\na:\n  cmd.run:\n${line}\nc: test.nop\n` })).toMatchObject([
    { rule: "salt/invalid-state", fixes: [] },
  ]);
});

test("a fix that copies a version keeps a quote in it escaped", () => {
  const tree = treeOf({
    "belay.yaml": "runsOutsideAgent: [a.sls]",
    "a.sls": "a:\n  pkg.installed:\n    - pkgs:\n      - salt-minion: '3008.4''x'\n",
  });
  const workspace = new Workspace(memoryFiles(tree), { folders: ["/tree"] });
  const pin = check(workspace, ["/tree"]).findings.find(({ rule }) => rule === "salt/unpinned-common");
  expect(pin.plan()[0].edits[0].text).toContain("salt-common: '3008.4''x'");
});

test.each([
  ["chart/templates/jobs/play.yaml", "{{- if .Values.ping }}", []],
  ["{{cookiecutter.name}}/roles/web/tasks/main.yml", "{% if cookiecutter.ping %}", []],
  ["plays/site.yml", "{% if ping %}", ["ansible/syntax"]],
  ["templates/plays/site.yml", "  - name: a: b", ["ansible/syntax"]],
])("%s, with the line %s, gets %j", (path, line, rules) => {
  const found = findingsIn({ [path]: `- hosts: all\n  tasks:\n${line}\n  - ping:\n` });
  expect(found.map(({ rule }) => rule)).toEqual(rules);
});
