import fc from "fast-check";
import { expect, test } from "vitest";
import { check } from "../../../server/analysis/analyzer.ts";
import { ansible } from "../../../server/ansible/front-end.ts";
import { runsOf } from "../../../server/ansible/run/runs.ts";
import { dedent } from "../../../server/base/text/dedent.ts";
import { findingsIn, ROOT, treeOf, workspaceOf } from "../../support/check.ts";
import { ORDER_SAMPLE } from "./order-sample.ts";
import { play } from "./play.ts";
import { SNIPPET_PLAYS } from "./snippet-plays.ts";

test("steps come in Ansible's order, with its precedence of variables", () => {
  const [run, ...others] = runsOf(workspaceOf(ORDER_SAMPLE.files), ROOT);
  expect(others).toEqual([]);
  const messages = run.steps.filter(({ module }) => module === "debug").flatMap(({ calls }) => calls);
  expect(messages.map(({ msg }) => msg)).toEqual(ORDER_SAMPLE.messages);
});

test("other YAML is not counted", () => {
  const workspace = workspaceOf({
    "compose.yml": "services:\n  a:\n    command: reboot",
    "jobs.yml": "- name: nightly\n  command: reboot",
    "ingress.yml": "- hosts: [shop.example.com]\n  secretName: shop",
    "vault.yml": "$ANSIBLE_VAULT;1.1;AES256\n6162",
    "site.yml": "# plays\n---\n-   name: All\n    hosts: all\n    tasks: [import_tasks: more.yml]",
    "more.yml": "- ping:",
  });
  expect(check(workspace, [ROOT])).toMatchObject({ files: [`${ROOT}/more.yml`, `${ROOT}/site.yml`], findings: [] });
});

test("a comment silences a task in a block, and no other", () => {
  const tasks =
    "- block:\n    # belay: ignore ansible/reboot-in-run\n    - name: a\n      raw: reboot\n    - raw: reboot";
  expect(findingsIn({ "site.yml": play(tasks) }).map(({ line }) => line)).toEqual([7]);
});

test.each([
  ["roles/a/defaults/main.yml", "how: ./go.sh", "how: other.sh"],
  ["roles/a/files/go.sh", "reboot", "uptime"],
])("an edit to %s is seen, and so is the next", (name, bad, good) => {
  const tree = treeOf({
    "roles/a/tasks/main.yml": '- script: "{{ how }}"',
    "roles/a/defaults/main.yml": "how: go.sh",
    "roles/a/files/go.sh": "reboot",
  });
  const workspace = workspaceOf(tree);
  const counts = [bad, good, bad].map((text) => {
    tree.set(`${ROOT}/${name}`, text);
    workspace.edited(`${ROOT}/${name}`);
    return check(workspace, [ROOT]).findings.length;
  });
  expect(counts).toEqual([1, 0, 1]);
});

test("circles of includes, roles and variables end", () => {
  const found = findingsIn({
    "site.yml": "- import_playbook: again.yml",
    "again.yml":
      "- import_playbook: again.yml\n- hosts: all\n  vars: {a: '{{ b }}{{ b }}', b: '{{ a }}'}\n  roles: [x]",
    "roles/x/meta/main.yml": "dependencies: [{role: x, n: 1}]",
    "roles/x/tasks/main.yml": "- include_role: name=x\n- include_tasks: main.yml\n- shell: '{{ a }}; reboot'",
  });
  expect(found.map(({ rule }) => rule)).toEqual(["ansible/reboot-in-run"]);
});

test("a half-typed playbook is checked without an exception", () => {
  const texts = ansible.rules.flatMap((rule) => Object.values(rule.bad).map(dedent));
  const typed = fc.constantFrom("", "{{", "[", "- ", ": ", "\n", '"', "*a", "{% if");
  fc.assert(
    fc.property(fc.constantFrom(...texts), fc.nat(500), fc.nat(40), typed, (text, at, cut, piece) => {
      const edited = text.slice(0, at) + piece + text.slice(at + cut);
      const edits = findingsIn(
        new Map([
          [`${ROOT}/local.yaml`, edited],
          [`${ROOT}/site.yml`, edited],
        ]),
      ).flatMap(({ fixes }) => fixes.flatMap((fix) => fix.edits));
      return edits.every(({ at }) => at.start >= 0 && at.start <= at.end && at.end <= edited.length);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test.each(Object.entries(SNIPPET_PLAYS))("the snippet %s is read, and has no finding", (_, text) => {
  expect(check(workspaceOf({ "site.yml": text }), [ROOT])).toMatchObject({ files: [`${ROOT}/site.yml`], findings: [] });
});

/** Files that each lead to the next. */
const chain = (length: number, name: (n: number) => string, text: (next: number) => string) =>
  Object.fromEntries(Array.from({ length }, (_, n) => [name(n), text(n + 1)]));
const file = (n: number) => `f${n}.yml`;
const TWO_PLAYS = play("- import_tasks: f0.yml").repeat(2);

test.each([
  ["includes that double", "100,000 tasks", TWO_PLAYS, chain(20, file, (n) => `- import_tasks: f${n}.yml\n`.repeat(2))],
  [
    "handlers that double",
    "100,000 tasks",
    "- hosts: web\n  handlers: [import_tasks: f0.yml]",
    chain(40, file, (n) => `- import_tasks: f${n}.yml\n`.repeat(2)),
  ],
  [
    "dependencies that double",
    "100,000 tasks",
    "- hosts: web\n  roles: [r0]",
    chain(
      40,
      (n) => `roles/r${n}/meta/main.yml`,
      (n) => `dependencies: [{role: r${n}, a: 1}, {role: r${n}, a: 2}]`,
    ),
  ],
  ["a chain of includes", "200 levels", TWO_PLAYS, chain(3000, file, (n) => `- import_tasks: f${n}.yml`)],
  [
    "imports that double",
    "20,000 plays",
    "- import_playbook: f0.yml",
    chain(20, file, (n) => `- import_playbook: f${n}.yml\n`.repeat(2)),
  ],
])("%s get one note that names the limit of %s", (_, limit, site, files) => {
  expect(findingsIn({ "site.yml": site, ...files })).toMatchObject([
    { path: "site.yml", rule: "ansible/syntax", severity: "info", message: expect.stringContaining(limit) },
  ]);
});
