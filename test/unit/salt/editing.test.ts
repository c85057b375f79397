import { expect, test } from "vitest";
import { check, checkFile } from "../../../server/analysis/analyzer.ts";
import { ROOT, treeOf, workspaceOf } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";

const FILES = {
  "top.sls": "base:\n  'web*': [web]\n  'db*': [db]",
  "web/init.sls": "include: [.service]\nsite:\n  test.nop:\n    - require: [service: nginx]",
  "web/service.sls": "{% from 'web/map.jinja' import name %}\n{{ name }}: service.running",
  "web/map.jinja": "{% set name = 'nginx' %}",
  "db/init.sls": "include: [.users]\npostgresql: pkg.installed",
  "db/users.sls": "postgres:\n  user.present:\n    - shel: /bin/sh",
  "alone.sls": "vim: pkg.installed",
};

function open() {
  const tree = treeOf(FILES);
  const workspace = workspaceOf(tree);
  const results = () =>
    new Map([...tree.keys()].filter((path) => path.endsWith(".sls")).map((path) => [path, checkFile(workspace, path)]));
  /** Changes, adds or removes a file. Gives the files that were judged again, with the rules that they now break. */
  const write = (name: string, text: string | undefined) => {
    const before = results();
    const path = `${ROOT}/${name}`;
    const isEdit = tree.has(path) && text !== undefined;
    if (text === undefined) tree.delete(path);
    else tree.set(path, text);
    if (isEdit) workspace.edited(path);
    else workspace.moved(path);
    const judged = [...results()].filter(([each, findings]) => findings !== before.get(each));
    return Object.fromEntries(
      judged.map(([each, findings]) => [each.slice(ROOT.length + 1), findings.map(({ rule }) => rule)]),
    );
  };
  return { tree, workspace, write };
}

test("an edit of a file that nothing uses judges only that file", () => {
  expect(open().write("alone.sls", "vim: pkg.install")).toEqual({ "alone.sls": ["salt/unknown-function"] });
});

test("an edit of a map reaches the files that import it and their includers, and no other", () => {
  const { write } = open();
  const judged = write("web/map.jinja", "{% set name = 'apache2' %}");
  expect(judged).toMatchObject({ "web/service.sls": [], "web/init.sls": ["salt/missing-requisite"] });
  expect(Object.keys(judged).filter((name) => /^(db|alone)/.test(name))).toEqual([]);
  expect(write("web/map.jinja", FILES["web/map.jinja"])["web/init.sls"]).toEqual([]);
});

test("a file that goes or comes changes its includer's findings", () => {
  const { write } = open();
  expect(write("db/users.sls", undefined)["db/init.sls"]).toEqual(["salt/missing-include"]);
  expect(write("db/users/init.sls", "postgresql: test.nop")["db/init.sls"]).toEqual(["salt/duplicate-id"]);
});

test("after any series of edits, the findings are those of a fresh start", () => {
  const texts = [
    ...Object.values(FILES),
    undefined,
    "include: [web, db]",
    "site: test.nop",
    "{% set name = 'salt-minion' %}",
    "nginx:\n  service.running:\n    - watch: [site]",
    "extend:\n  postgres: {user: [require_in: [service: nginx]]}",
    "{% if",
  ];
  const dice = new Dice(1);
  const { tree, workspace, write } = open();
  const shown = (each) => check(each, [ROOT]).findings.map(({ rule, at, message }) => ({ rule, at, message }));
  for (let count = 0; count < 150; count++) {
    write(dice.pick(Object.keys(FILES)), dice.pick(texts));
    expect(shown(workspace)).toEqual(shown(workspaceOf(tree)));
  }
});
