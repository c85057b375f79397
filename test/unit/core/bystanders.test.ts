import { expect, test } from "vitest";
import { findingsIn } from "../../support/check.ts";

const CONF = "conf: {file.managed: [name: /etc/salt/minion]}\n";
const WATCH = "    - watch:\n      - file: conf\n";
const RESTART = "a:\n  cmd.run:\n    - name: systemctl restart salt-minion\n";
const SERVICE = `{{ n }}:\n  service.running:\n${WATCH}`;
const PILLAR = "salt['pillar.get']('more', [])";
const loop = (items, body) => `{% for n in ${items} %}\n${body}{% endfor %}\n`;
const REBOOT = "      shell: sleep 2 && reboot\n      async: 1\n      poll: 0\n";
const PLAY = "- hosts: all\n  tasks:\n";
const DRAIN = "  tasks:\n    - kubernetes.core.k8s_drain: name={{ inventory_hostname }}\n";

const findingsOf = (rule, text) =>
  findingsIn({ [rule.startsWith("salt/") ? "init.sls" : "site.yml"]: text }).filter((finding) => finding.rule === rule);

/** For each finding of a rule, whether it has a fix. */
const fixesOf = (rule, text) => findingsOf(rule, text).map(({ fixes }) => Math.min(fixes.length, 1));

const SHARED = {
  "arguments that another state takes": [
    "salt/restart-in-run",
    'change "watch" of "nginx"',
    `${CONF}salt-minion:\n  service.running: &args\n${WATCH}nginx:\n  service.running: *args\n`,
  ],
  "arguments from another state": [
    "salt/restart-in-run",
    '"nginx" would no longer be set off',
    `${CONF}nginx:\n  service.running: &args\n${WATCH}salt-minion:\n  service.running: *args\n`,
  ],
  "the whole body of another state": [
    "salt/restart-in-run",
    '"nginx" would no longer be set off',
    `${CONF}nginx: &body\n  service.running:\n${WATCH}salt-minion: *body\n`,
  ],
  "a list that would be copied with its anchor": [
    "salt/restart-in-run",
    "no longer load",
    `${CONF}salt-minion:\n  service.running:\n    - watch: &on\n      - file: conf\n`,
  ],
  "a value that another state takes": [
    "salt/restart-not-detached",
    'change "order" of "b"',
    "a:\n  cmd.run:\n    - name: systemctl restart salt-minion\n    - order: &o 5\nb:\n  test.nop:\n    - order: *o\n",
  ],
  "a state that another one uses": [
    "salt/restart-not-detached",
    'change "bg" of "migrate"',
    `${RESTART}migrate:\n  cmd.run:\n    - use:\n      - cmd: a\n`,
  ],
  "a state that lends its arguments": [
    "salt/restart-not-detached",
    'change "bg" of "migrate"',
    `${RESTART}    - use_in:\n      - cmd: migrate\nmigrate: cmd.run\n`,
  ],
  "an argument that a macro writes for several states": [
    "salt/restart-not-detached",
    'change "order" of "b"',
    `{% macro m() %}\n    - order: 5\n{% endmacro %}\n${RESTART}{{ m() }}\nb:\n  test.nop:\n{{ m() }}\n`,
  ],
  "an argument that a block writes for several states": [
    "salt/restart-not-detached",
    'change "order" of "b"',
    `{% set m %}\n    - order: 5\n{% endset %}\n${RESTART}{{ m }}\nb:\n  test.nop:\n{{ m }}\n`,
  ],
  "a loop over services that pillar can add to": [
    "salt/restart-in-run",
    "a loop over data that Belay can't see",
    CONF + loop(`['salt-minion'] + ${PILLAR}`, SERVICE),
  ],
  "a loop over services that pillar can replace": [
    "salt/restart-in-run",
    "a loop over data that Belay can't see",
    CONF + loop("pillar.get('services', ['salt-minion'])", SERVICE),
  ],
  "a macro in such a loop": [
    "salt/restart-in-run",
    "a loop over data that Belay can't see",
    `{% macro m(n) %}\n${SERVICE}{% endmacro %}\n${CONF}${loop(`['salt-minion'] + ${PILLAR}`, "{{ m(n) }}\n")}`,
  ],
  "a loop over packages that pillar can add to": [
    "salt/upgrade-in-run",
    "a loop over data that Belay can't see",
    loop(`['salt-minion'] + ${PILLAR}`, "{{ n }}:\n  pkg.latest: []\n"),
  ],
  "a loop over commands that pillar can add to": [
    "salt/restart-not-detached",
    "a loop over data that Belay can't see",
    loop(`['salt-minion'] + ${PILLAR}`, "r-{{ n }}:\n  cmd.run:\n    - name: systemctl restart {{ n }}\n"),
  ],
  "a restart of the master that sets off another state": [
    "salt/master-restart-in-run",
    '"nginx" waits for "salt-master", and would run before the restart',
    `${CONF}salt-master:\n  service.running:\n${WATCH}nginx:\n  service.running:\n    - watch:\n      - service: salt-master\n`,
  ],
  "a restart of the master that another state requires": [
    "salt/master-restart-in-run",
    '"b" waits for "salt-master", and would run before the restart',
    `${CONF}salt-master:\n  service.running:\n${WATCH}b:\n  test.nop:\n    - require:\n      - service: salt-master\n`,
  ],
  "an install that another state requires": [
    "salt/upgrade-in-run",
    '"b" waits for "a", and would run before the install',
    "a:\n  cmd.run:\n    - name: apt-get -y install salt-minion\nb:\n  pip.installed:\n    - require:\n      - cmd: a\n",
  ],
  "a loop that also writes another service": [
    "salt/restart-in-run",
    'makes "nginx" do something else',
    CONF + loop("['salt-minion', 'nginx']", SERVICE),
  ],
  "an upgrade of the master that sets off another state": [
    "salt/master-restart-in-run",
    '"sync" waits for "salt-master", and would run before the install',
    "salt-master: pkg.latest\nsync:\n  cmd.run:\n    - onchanges:\n      - pkg: salt-master\n",
  ],
  "a misspelt target that is also a comment": [
    "salt/missing-requisite",
    'change "require" of "b"',
    "nginx: pkg.installed\na:\n  test.nop:\n    - comment: &n ngnix\nb:\n  test.nop:\n    - require:\n      - pkg: *n\n",
  ],
  "a condition that would be copied with its anchor": [
    "ansible/no-wait-after-reboot",
    "an anchor or an alias",
    `${PLAY}    - when: &c fresh\n${REBOOT}    - command: uptime\n      when: *c\n`,
  ],
  "a task that another one merges": [
    "ansible/reboot-in-run",
    "an anchor or an alias",
    `${PLAY}    - &t\n      shell: reboot\n    - <<: *t\n      shell: uptime\n`,
  ],
  "a delay that another task takes": [
    "ansible/no-wait-after-reboot",
    "an anchor or an alias",
    `${PLAY}    - name: a\n${REBOOT}    - wait_for_connection: {delay: &d 1}\n    - pause: {minutes: *d}\n`,
  ],
  "a play that another one merges": [
    "ansible/drain-without-serial",
    "an anchor or an alias",
    `- &play\n  hosts: all\n${DRAIN}- <<: *play\n  tasks: []\n`,
  ],
};

test.each(Object.entries(SHARED))("no fix edits %s", (_, [rule, reason, text]) => {
  expect(findingsOf(rule, text).map(({ noFix }) => noFix)).toEqual([expect.stringContaining(reason)]);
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

test.each([
  ["a loop over a known list", "salt/restart-in-run", CONF + loop("['salt-minion']", SERVICE)],
  [
    "such a loop in a branch on pillar",
    "salt/restart-in-run",
    `${CONF}{% if pillar.get('on') %}\n${loop("['salt-minion']", SERVICE)}{% endif %}\n`,
  ],
  ["the same command in each turn", "salt/restart-not-detached", loop(`['a'] + ${PILLAR}`, `{{ n }}-${RESTART}`)],
  ["a whole state from a macro", "salt/restart-not-detached", `{% macro m() %}\n${RESTART}{% endmacro %}\n{{ m() }}\n`],
  ["a state that uses another", "salt/restart-not-detached", `b: cmd.run\n${RESTART}    - use:\n      - cmd: b\n`],
])("%s keeps its fix", (_, rule, text) => {
  expect(fixesOf(rule, text)).toEqual([1]);
});

test.each([
  [
    "excludes the state",
    `${CONF}salt-minion:\n  service.running:\n${WATCH}`,
    "exclude:\n  - id: salt-minion\n",
    "is left out",
  ],
  [
    "gives it another version",
    "salt-minion:\n  pkg.installed:\n    - version: '3006.9'\n",
    "extend:\n  salt-minion:\n    pkg:\n      - version: '3007.1'\n",
    'An "extend" in other sets "version"',
  ],
])("there is no fix where another file %s", (_, minion, other, reason) => {
  const reasons = (text) =>
    findingsIn({ "minion.sls": minion, "other.sls": `include: [minion]\n${text}` }).map(({ noFix }) => noFix);
  expect(new Set(reasons(""))).toEqual(new Set([undefined]));
  expect(reasons(other)).not.toContain(undefined);
  expect(reasons(other)).toContainEqual(expect.stringContaining(reason));
});
