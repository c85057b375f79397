import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ansible } from "../../../server/ansible/front-end.ts";
import { dedent } from "../../../server/base/text/dedent.ts";
import { run } from "../../support/cache.ts";
import { debianPackages } from "../../support/packages.ts";
import { FIX_SAMPLES } from "../../unit/ansible/fix-samples.ts";
import { ORDER_SAMPLE } from "../../unit/ansible/order-sample.ts";
import { SNIPPET_PLAYS } from "../../unit/ansible/snippet-plays.ts";

const top = mkdtempSync(join(tmpdir(), "belay-ansible-"));
beforeAll(() => debianPackages("ansible-core"));
afterAll(() => rmSync(top, { recursive: true }));

function ansiblePlaybook(files: Record<string, string>, ...args: string[]) {
  const cwd = mkdtempSync(join(top, "tree-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), dedent(text));
  }
  const env = { ...process.env, LC_ALL: "C.UTF-8", ANSIBLE_HOME: join(top, "home"), ANSIBLE_NOCOLOR: "1" };
  return run("ansible-playbook", ["-i", "localhost,", "-c", "local", ...args], { cwd, env });
}

function syntaxCheck(playbooks: string[]) {
  const files = Object.fromEntries(playbooks.map((text, index) => [`${index}.yml`, text]));
  return ansiblePlaybook(files, "--syntax-check", ...Object.keys(files)).match(/^playbook: /gm);
}

test("every fix, example and snippet passes the syntax check", () => {
  const fixed = Object.values(FIX_SAMPLES).map(([, , text]) => text);
  const playbookOf = (files) => files["site.yml"] ?? files["local.yml"];
  const { bad: broken } = ansible.rules.find(({ id }) => id === "ansible/syntax");
  const trees = ansible.rules.flatMap(({ bad, good }) => [bad, good]);
  const examples = trees.filter((files) => files !== broken).map(playbookOf);
  expect(() => syntaxCheck([playbookOf(broken)])).toThrow(/Syntax Error/);
  const playbooks = [...fixed, ...examples, ...Object.values(SNIPPET_PLAYS)];
  expect(syntaxCheck(playbooks)).toHaveLength(playbooks.length);
  expect(() => syntaxCheck(["- hosts: a\n  tasks:\n    - reboot:\n      delay_to: a"])).toThrow(/conflicting action/);
});

test("Ansible runs the sample in the order that Belay expects", () => {
  const output = ansiblePlaybook(ORDER_SAMPLE.files, "site.yml");
  expect([...output.matchAll(/"msg": "(.*)"/g)].map(([, message]) => message)).toEqual(ORDER_SAMPLE.messages);
});
