import { expect, test } from "vitest";
import { memoryFiles } from "../../../server/base/workspace/files.ts";
import { findingsIn, ROOT, treeOf } from "../../support/check.ts";
import { Dice } from "../../support/dice.ts";
import { compareModes } from "../../support/exhaustive.ts";
import { play } from "./play.ts";

const many = (count: number, item: (n: number) => string) => Array.from({ length: count }, (_, n) => item(n));
const rulesIn = (tasks: string, files = {}) =>
  findingsIn({ "site.yml": play(tasks), ...files }).map(({ rule }) => rule);
const lastOf = (value: string) =>
  `{% if role == 'a' %}a${many(30, (n) => `{% elif role == 'r${n}' %}s${n}`).join("")}{% elif role == 'z' %}${value}{% endif %}`;
const PORTS = many(300, (n) => String(8000 + n));
const DENY = "- iptables: {chain: INPUT, policy: DROP}";
const accept = (port: string) => `- iptables: {chain: INPUT, protocol: tcp, destination_port: "${port}", jump: ACCEPT}`;

test.each([
  [
    "the last item of a long loop",
    `- service: name={{ item }} state=restarted\n  loop: [${many(300, (n) => `s${n}`)}, networking]`,
  ],
  [
    "the last of many combinations",
    `- service: name={{ item.1 }} state={{ item.0 }}\n  with_nested: [[started, restarted], [${many(150, (n) => `s${n}`)}, networking]]`,
  ],
  ["the last of many includes", `- include_tasks: "{{ item }}.yml"\n  loop: [${"ping, ".repeat(200)}net]`],
  ["the last branch of an argument", `- service: {name: "${lastOf("networking")}", state: restarted}`],
  [
    "the last branch of a variable",
    `- service: name={{ svc }} state=restarted\n  vars: {svc: "${lastOf("networking")}"}`,
  ],
  ["the last branch of an item", `- service: name={{ item }} state=restarted\n  loop: ["${lastOf("networking")}"]`],
])("finds a mistake in %s", (_, tasks) => {
  const files = { "ping.yml": "- ping:", "net.yml": "- service: name=networking state=restarted" };
  expect(rulesIn(tasks, files)).toEqual(["ansible/network-restart-in-run"]);
});

test("SSH's port counts at the end of a long list", () => {
  const tasks = (ports: string[]) => `${accept("{{ item }}")}\n  loop: [${ports}]\n${DENY}`;
  expect(rulesIn(tasks([...PORTS, "22"]))).toEqual([]);
  expect(rulesIn(tasks(PORTS))).toEqual(["ansible/firewall-lockout"]);
});

test.each([
  ["100,000 rounds", `${accept("{{ item.0 }}")}\n  with_nested: [[${PORTS}], [${PORTS}], [1, 2]]`],
  ["50 others", `- shell: ${"sudo ".repeat(60)}iptables -A INPUT -p tcp --dport 22 -j ACCEPT`],
  ["200 levels", "- import_tasks: f0.yml"],
])("the limit of %s gets a note, and invents no lockout", (limit, tasks) => {
  const chain = many(300, (n) => `- import_tasks: f${n + 1}.yml`).map((text, n) => [`f${n}.yml`, text]);
  const files = { ...Object.fromEntries(chain), "f300.yml": accept("22") };
  expect(findingsIn({ "site.yml": play(`${tasks}\n${DENY}\n${accept("22")}`), ...files })).toMatchObject([
    { rule: "ansible/syntax", severity: "info", message: expect.stringContaining(limit) },
  ]);
});

const TASKS = [
  DENY,
  accept("{{ port }}"),
  "- ping:",
  '- shell: "{{ command }}"',
  '- shell: "sleep 2 && {{ command }}"\n  async: 60\n  poll: 0',
  "- wait_for_connection:",
  "- service: name={{ item }} state=restarted\n  loop: [nginx, '{{ service }}']",
  `- lineinfile: {path: "{{ '/tmp/a' if test else '/etc/ssh/sshd_config' }}", line: "Port {{ port }}"}`,
  "- command: kubectl drain {{ inventory_hostname }}",
  "- set_fact: {service: sshd}",
];

test("seeded projects get the same findings with and without shortcuts", () => {
  const dice = new Dice(1);
  const task = () => dice.pick(TASKS) + dice.pick(["", "", "\n  when: ready", "\n  when: 1 == 2"]);
  const variables = () =>
    `port: ${dice.pick([22, 2222])}\ncommand: ${dice.pick(["reboot", "ls"])}\n"service": ${dice.pick(["sshd", "networking"])}`;
  const playbook = () => `- hosts: ${dice.pick(["web", "all"])}\n  roles: [${many(2, () => `r${dice.below(3)}`)}]`;
  let findings = 0;
  for (let round = 0; round < 60; round++) {
    const roles = [0, 1, 2].flatMap((n) => [
      [`roles/r${n}/tasks/main.yml`, many(3, task).join("\n")],
      [`roles/r${n}/defaults/main.yml`, variables()],
    ]);
    const files = {
      ...Object.fromEntries(roles),
      "base.yml": playbook(),
      "a.yml": `- import_playbook: base.yml\n${playbook()}`,
      "b.yml": "- import_playbook: base.yml",
    };
    const { normal, differences } = compareModes(memoryFiles(treeOf(files)), ROOT);
    expect(differences, JSON.stringify(files, undefined, 1)).toEqual([]);
    findings += normal.length;
  }
  expect(findings).toBeGreaterThan(40);
});
