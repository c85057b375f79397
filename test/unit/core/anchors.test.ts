import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";

const CONF = "conf: {file.managed: [name: /etc/salt/minion]}\n";
const WATCH = "    - watch:\n      - file: conf\n";
const REBOOT = "      shell: sleep 2 && reboot\n      async: 1\n      poll: 0\n";
const PLAY = "- hosts: all\n  tasks:\n";
const DRAIN = "  tasks:\n    - kubernetes.core.k8s_drain: name={{ inventory_hostname }}\n";

/** For each finding of a rule, how many fixes it has. */
const fixesOf = (rule, text) =>
  findingsIn({ [rule.startsWith("salt/") ? "init.sls" : "site.yml"]: text })
    .filter((finding) => finding.rule === rule)
    .map(({ fixes }) => Math.min(fixes.length, 1));

const SHARED = {
  "arguments that another state takes": [
    "salt/restart-in-run",
    `${CONF}salt-minion:\n  service.running: &args\n${WATCH}nginx:\n  service.running: *args\n`,
  ],
  "arguments from another state": [
    "salt/restart-in-run",
    `${CONF}nginx:\n  service.running: &args\n${WATCH}salt-minion:\n  service.running: *args\n`,
  ],
  "the whole body of another state": [
    "salt/restart-in-run",
    `${CONF}nginx: &body\n  service.running:\n${WATCH}salt-minion: *body\n`,
  ],
  "a list that would be copied with its anchor": [
    "salt/restart-in-run",
    `${CONF}salt-minion:\n  service.running:\n    - watch: &on\n      - file: conf\n`,
  ],
  "a value that another state takes": [
    "salt/restart-not-detached",
    "a:\n  cmd.run:\n    - name: systemctl restart salt-minion\n    - order: &o 5\nb:\n  test.nop:\n    - order: *o\n",
  ],
  "a misspelt target that is also a path": [
    "salt/missing-requisite",
    "nginx: pkg.installed\na:\n  file.absent:\n    - name: &n ngnix\nb:\n  test.nop:\n    - require:\n      - pkg: *n\n",
  ],
  "a condition that would be copied with its anchor": [
    "ansible/no-wait-after-reboot",
    `${PLAY}    - when: &c fresh\n${REBOOT}    - command: uptime\n      when: *c\n`,
  ],
  "a task that another one merges": [
    "ansible/reboot-in-run",
    `${PLAY}    - &t\n      shell: reboot\n    - <<: *t\n      shell: uptime\n`,
  ],
  "a delay that another task takes": [
    "ansible/no-wait-after-reboot",
    `${PLAY}    - name: a\n${REBOOT}    - wait_for_connection: {delay: &d 1}\n    - pause: {minutes: *d}\n`,
  ],
  "a play that another one merges": [
    "ansible/drain-without-serial",
    `- &play\n  hosts: all\n${DRAIN}- <<: *play\n  tasks: []\n`,
  ],
};

test.each(Object.entries(SHARED))("no fix edits %s", (_, [rule, text]) => {
  expect(fixesOf(rule, text)).toEqual([0]);
});

test("an anchor elsewhere in the file takes no fix away", () => {
  const others = "a: &body\n  test.nop: []\nb: *body\n";
  const restart = `salt-minion:\n  service.running:\n${WATCH}`;
  expect(fixesOf("salt/restart-in-run", CONF + others + restart)).toEqual([1]);
  expect(fixesOf("salt/restart-in-run", CONF + restart + others)).toEqual([1]);
  const task = "    - command: &c uptime\n";
  expect(fixesOf("ansible/no-wait-after-reboot", `${PLAY}    - name: a\n${REBOOT}${task}`)).toEqual([1]);
  expect(fixesOf("ansible/drain-without-serial", `- hosts: all\n${DRAIN}${task}`)).toEqual([1]);
});
