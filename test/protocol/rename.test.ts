import { expect, test } from "vitest";
import { atCursor } from "./cursor.ts";

const requiring = (target: string) => `b:\n  cmd.run:\n    - require:\n      - ${target}\n`;

async function renamed(files: Record<string, string>, newName = "new") {
  const { client, ask } = await atCursor({ "top.sls": "", ...files });
  await client.apply(await ask("rename", { newName }));
  return Object.keys(files).map((name) => client.text(name));
}

test("an id is renamed in requisites, extend and exclude across files, but not its namesake", async () => {
  const tree = (id: string, atCursor = id) => ({
    "a.sls": `${id}:\n  file.managed:\n    - name: /etc/a\n`,
    "b.sls": `include: [a]\n{% if pillar.x %}\n${requiring(`file: ${atCursor}`)}{% endif %}\n`,
    "c.sls": `include: [a]\nextend:\n  ${id}:\n    file: [mode: 600]\n${requiring("file: /etc/a")}`,
    "d.sls": `include: [a]\nexclude:\n  - id: ${id}\n`,
    "other.sls": `old: file.absent\n${requiring("file: old")}`,
  });
  expect(await renamed(tree("old", "o‸ld"))).toEqual(Object.values(tree("new")));
});

test.each([
  ["v‸im: pkg.installed\n", "new:\n  pkg.installed:\n    - name: vim\n"],
  ["v‸im:\n  pkg.installed: []\n", "new:\n  pkg.installed:\n    - name: vim\n"],
  ["v‸im:\n  pkg.installed:\n  - hold: true\n", "new:\n  pkg.installed:\n  - name: vim\n  - hold: true\n"],
  ["v‸im: {pkg.installed: [hold: true]}\n", "new: {pkg.installed: [name: vim, hold: true]}\n"],
  ["'v‸im':\r\n  pkg.installed\r\n", "new:\r\n  pkg.installed:\r\n    - name: vim\r\n"],
])("%j goes on acting on the same thing", async (before, after) => {
  expect(await renamed({ "a.sls": before })).toEqual([after]);
});

test("an id that YAML would misread is quoted", async () => {
  expect(await renamed({ "a.sls": "‸a: {cmd.run: [name: ls]}" }, "yes")).toEqual(["'yes': {cmd.run: [name: ls]}"]);
});

test("the editor is told which text is the id", async () => {
  const { client, ask, shown } = await atCursor({ "a.sls": "/etc/a b.c‸onf: file.managed\n" });
  const { range, placeholder } = await ask("prepareRename");
  expect([shown({ uri: client.uri("a.sls"), range }), placeholder]).toEqual(["a.sls:1 /etc/a b.conf", "/etc/a b.conf"]);
});

test.each([
  ["a:\n  cmd.r‸un: []", "new", "Only the id of a state"],
  ["{% set x = 1 %}\n‸a{{ x }}: test.nop", "new", "Jinja writes this id"],
  [requiring("pkg: no‸ne"), "new", 'No state has the id "none"'],
  ["‸a: test.nop\nb: test.nop", "b", 'a.sls:2 has the id "b" already'],
  ["‸a: test.nop", "include", "can't be the id"],
  [`‸old: {cmd.run: [name: ls]}\n${requiring("cmd: ol*")}`, "new", "a.sls:5 names this state in a way"],
  [`‸old: {cmd.run: [name: ls]}\nb: {cmd.run: [require: {{ [{'cmd': 'old'}] }}]}`, "new", "Jinja writes a requisite"],
])("%j to %s is refused: %s", async (text, newName, reason) => {
  await expect(renamed({ "a.sls": text }, newName)).rejects.toThrow(reason);
});

test("a state that an extend adds under the id keeps its name too", async () => {
  const [, added] = await renamed({
    "a.sls": "ng‸inx: pkg.installed\n",
    "b.sls": "include: [a]\nextend:\n  nginx:\n    pkg: [hold: true]\n    user.present: []\n",
  });
  expect(added).toBe("include: [a]\nextend:\n  new:\n    pkg: [hold: true]\n    user.present:\n      - name: nginx\n");
});

const OLD = "old: {cmd.run: [name: ls]}\n";
const ENVIRONMENTS = { "top.sls": "base: {'*': [a]}\ndev: {'*': [b]}\nprod: {'*': [b]}\n", "base/a.sls": `‸${OLD}` };

test("an id is renamed in an environment that includes it, but not in one with its own", async () => {
  const others = (id: string) => ({
    "dev/b.sls": `include:\n  - base: a\n  - c\n${requiring(`cmd: ${id}`)}`,
    "dev/c.sls": `extend:\n  ${id}:\n    cmd: [cwd: /]\n`,
    "prod/a.sls": OLD,
    "prod/b.sls": `include: [a]\n${requiring("cmd: old")}`,
    "prod/c.sls": "#!py\nID = 'old'\n",
  });
  expect((await renamed({ ...ENVIRONMENTS, ...others("old") })).slice(2)).toEqual(Object.values(others("new")));
});

test("a file for another renderer that has the id only in longer names is no obstacle", async () => {
  const [own] = await renamed({ "a.sls": `‸${OLD}`, "b.sls": "#!py\nPATH = '/etc/old/older'\n" });
  expect(own).toBe(OLD.replace("old", "new"));
});

test.each([
  [{ ...ENVIRONMENTS, "dev/b.sls": requiring("cmd: old") }, "dev/b.sls:4 may name this state from another environment"],
  [{ ...ENVIRONMENTS, "dev/b.sls": "include: [base: a]\nnew: test.nop" }, 'dev/b.sls:2 has the id "new" already'],
  [{ "a.sls": `‸${OLD}`, "b.sls": '#!pyobjects\nCmd.run("b", require=Cmd("old"))' }, "b.sls:2 may name this state"],
  [{ "a.sls": `‸${OLD}`, "b.sls": `#!mako|yaml\n${requiring("cmd: old")}` }, "b.sls:5 may name this state"],
  [
    { "a.sls": `‸${OLD}`, "b.sls": "extend: {old: user.present}", "c.sls": "extend: {old: {user: [name: www]}}" },
    "b.sls:1 may take its name from this id",
  ],
  [
    { "a.sls": `‸${OLD}`, "b.sls": "{% include 'b.jinja' %}", "b.jinja": "extend: {old: {cmd: [cwd: /]}}" },
    "Jinja writes an extend of this state in b.sls",
  ],
])("a rename that can't follow everywhere is refused: %#", async (files, reason) => {
  await expect(renamed(files)).rejects.toThrow(reason);
});
