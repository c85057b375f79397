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
