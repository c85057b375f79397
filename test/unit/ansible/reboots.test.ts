import { checkCases, play } from "./play.ts";

const LATER = "- {shell: sleep 2 && reboot, async: 9, poll: 0}";

checkCases("reboot-in-run", {
  "a sleep in the foreground is no delay": "- shell: sleep 5; reboot  # error:\n- ping:",
  "poll without async": "- command: systemctl reboot  # error:\n  async: 0\n  poll: 0",
  "argv and action": "- command: {argv: [shutdown, -r, now]}  # error:\n- action: shell init 6  # error:",
  "ignore_unreachable with no wait": "- command: reboot  # error:\n  ignore_unreachable: true\n- ping:",
  "ignore_unreachable from a block, then a wait":
    "- ignore_unreachable: true\n  block:\n    - command: reboot\n- wait_for_connection: delay=30\n- ping:",
  "the command module has no shell": "- command: echo done && reboot\n- command: shutdown -r +10",
  "systemd's target": "- systemd: name=reboot.target state=started  # error:",
  "playbooks in braces, or with quoted keys": {
    "a.yml": "- {hosts: all, tasks: [{command: reboot}]}  # error:",
    "b.yml": '[{"hosts": "all", "tasks": [{"command": "reboot"}]}]  # error:',
    "c.yml": '- "hosts": all\n  tasks:\n  - command: reboot  # error:',
  },
  "unknown commands": '- command: "{{ how }}"\n- shell: "{{ tool }} reboot"',
  "switched off for good": "- command: reboot\n  when: false",
  "a script of the role": {
    "roles/a/tasks/main.yml": "- script: go.sh now  # error:",
    "roles/a/files/go.sh": '#!/bin/sh\nshutdown -r "$1"',
  },
  "a local play": {
    "local.yml": play("- command: reboot  # error: the machine that runs Ansible\n- ping:\n- command: reboot"),
  },
});

checkCases("no-wait-after-reboot", {
  "a failure on purpose, for the same hosts":
    "- when: moved\n  block:\n    - {shell: sleep 2 && reboot, async: 9, poll: 0}\n    - fail:\n- ping:",
  "a failure for other hosts": `${LATER}  # error:\n- {fail: , when: broken}\n- ping:`,
  "nothing more on the host": `${LATER}\n- debug: msg=bye\n- {command: date, delegate_to: localhost}`,
  "a pause": `${LATER}\n- pause: minutes=2\n- ping:`,
  "a wait for the port to close, then to open": `
    ${LATER}
    - local_action: wait_for host=web port=22 state=stopped
    - local_action: wait_for host=web port=22
    - ping:`,
  "a wait for the port to close, and no more": `
    ${LATER}  # error:
    - local_action: wait_for host=web port=22 state=stopped
    - ping:`,
  "an unknown delay": `${LATER}\n- wait_for_connection: delay={{ pause }}\n- ping:`,
  "an include that is not in the tree": `${LATER}\n- include_role: name=galaxy.wait\n- ping:`,
  "one reboot for each system, then one wait": `${LATER}\n${LATER}\n- wait_for_connection: delay=30\n- ping:`,
  "a rescue does not follow": `- block:\n    ${LATER}\n  rescue:\n    - ping:`,
  "a minute's notice": "- command: shutdown -r +1  # warning:\n- ping:",
  "a planned reboot": "- command: shutdown -r 03:00\n- command: shutdown -r +30\n- ping:",
  "the next play gathers facts": { "site.yml": `${play(`${LATER}  # error: the next play`)}- hosts: web\n  roles: []` },
  "the next play is for other hosts": { "site.yml": play(LATER) + play("- ping:", "hosts: db") },
  "a handler at the end, and one before post_tasks": {
    "a.yml": play(
      "- {ping: , notify: boot}",
      "hosts: a\nhandlers:\n  - {name: boot, shell: reboot, async: 9, poll: 0}",
    ),
    "b.yml": play(
      "- {ping: , notify: boot}",
      "hosts: b\npost_tasks: [ping: ]\nhandlers:\n  - {listen: boot, shell: reboot, async: 9, poll: 0}  # error:",
    ),
  },
});

checkCases("wait-on-rebooting-host", {
  "a local connection": `${LATER}\n- {wait_for: host=web port=22 delay=30, connection: local}`,
  "after the host is back": `${LATER}\n- wait_for_connection: delay=30\n- wait_for: port=443`,
  "after a long pause": `${LATER}\n- pause: minutes=3\n- wait_for: port=443`,
  "after the reboot module": "- reboot:\n- wait_for: port=443",
  "in another file": {
    "site.yml": play(`${LATER}\n- include_tasks: wait.yml`),
    "wait.yml": "- wait_for: host=web port=22  # error:",
  },
});
