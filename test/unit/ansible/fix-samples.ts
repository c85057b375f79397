import { play } from "./play.ts";

const BY_ADDRESS = `hosts: web\nvars: {address: "{{ ansible_host | default(inventory_hostname) }}"}`;
const ASYNC_REBOOT = `
  - name: Reboot
    shell: sleep 2 && reboot
    async: 60
    poll: 0`;

const DETACHED = "  async: 60\n  poll: 0\n";
const waitFor = (delay) => `\n- name: Wait for the host to come back\n  wait_for_connection:\n    delay: ${delay}\n`;

/** For each title: the rule, annotated source, and what `belay fix` makes of it. Real Ansible checks the results. */
export const FIX_SAMPLES = {
  "a short delay, as key=value": [
    "no-wait-after-reboot",
    play(`- {shell: sleep 20; reboot, async: 60, poll: 0}  # warning:\n- wait_for_connection: delay=5 timeout=99`),
    play(`- {shell: sleep 20; reboot, async: 60, poll: 0}\n- wait_for_connection: delay=50 timeout=99`),
  ],
  "a wait takes the variables that its condition reads": [
    "no-wait-after-reboot",
    play(`- shell: sleep 2; reboot  # error:\n${DETACHED}  vars: {due: true}\n  when: due\n- command: uptime`),
    play(
      `- shell: sleep 2; reboot\n${DETACHED}  vars: {due: true}\n  when: due\n${waitFor(32)}  vars: {due: true}\n  when: due\n- command: uptime`,
    ),
  ],
  "a wait after a task that overwrites its own condition": [
    "no-wait-after-reboot",
    play(`- shell: sleep 2; reboot  # error:\n${DETACHED}  when: r.stat.exists\n  register: r\n- command: uptime`),
    play(
      `- shell: sleep 2; reboot\n${DETACHED}  when: r.stat.exists\n  register: r\n${waitFor(32)}  when: r is not skipped\n- command: uptime`,
    ),
  ],
  "a kexec stays one": [
    "reboot-in-run",
    play("- command: systemctl kexec  # error:\n- command: uptime"),
    play(`- command: systemctl kexec\n  ignore_unreachable: true\n${waitFor(30)}- command: uptime`),
  ],
  "a wait with its arguments in braces": [
    "no-wait-after-reboot",
    play(`- {shell: sleep 2; reboot, async: 60, poll: 0}  # warning:\n- wait_for_connection: { timeout: "99" }`),
    play(`- {shell: sleep 2; reboot, async: 60, poll: 0}\n- wait_for_connection: { timeout: "99", delay: 32 }`),
  ],
  "the reboot module takes the command's place": [
    "reboot-in-run",
    play(`
      - name: Reboot
        ansible.builtin.shell: sudo shutdown -r now # new kernel  # error: "Check" never runs
        args:
          chdir: /
        poll: 0 # no waiting
        when: kernel is changed
      - name: Check
        command: uptime`),
    play(`
      - name: Reboot
        ansible.builtin.reboot:
        become: true # new kernel
        # no waiting
        when: kernel is changed
      - name: Check
        command: uptime`),
  ],
  "a templated command is kept": [
    "reboot-in-run",
    play('- command: "{{ how }}"  # error: the play fails there', "hosts: web\nvars: {how: /sbin/reboot -f}"),
    play('- reboot:\n    reboot_command: "{{ how }}"', "hosts: web\nvars: {how: /sbin/reboot -f}"),
  ],
  "a script that does more keeps its commands": [
    "reboot-in-run",
    play(`
      - when:
          - due
        shell: |  # error:
          update-grub
          reboot

      - command: uptime`),
    play(`
      - when:
          - due
        shell: |
          update-grub
          reboot
        ignore_unreachable: true

      - name: Wait for the host to come back
        wait_for_connection:
          delay: 30
        when:
          - due

      - command: uptime`),
  ],
  "a host with no Python is waited for from outside": [
    "reboot-in-run",
    play("- raw: reboot  # error:\n- raw: uptime", "hosts: web\ngather_facts: no"),
    play(
      `
      - raw: reboot
        ignore_unreachable: true

      - name: Wait for the host to come back
        wait_for:
          host: "{{ hostvars[inventory_hostname].ansible_host | default(inventory_hostname) }}"
          port: "{{ hostvars[inventory_hostname].ansible_port | default(22) }}"
          delay: 30
        delegate_to: localhost
        become: false
      - raw: uptime`,
      "hosts: web\ngather_facts: no",
    ),
  ],
  "a wait is added": [
    "no-wait-after-reboot",
    play(`${ASYNC_REBOOT.replace("&& reboot", "&& reboot  # error: without waiting")}\n  - ping:`),
    play(
      `${ASYNC_REBOOT}\n\n  - name: Wait for the host to come back\n    wait_for_connection:\n      delay: 32\n  - ping:`,
    ),
  ],
  "a bare wait gets a delay": [
    "no-wait-after-reboot",
    play("- shell: (sleep 5; reboot) &  # warning: before the host has gone down\n- wait_for_connection:\n  tags: a"),
    play("- shell: (sleep 5; reboot) &\n- wait_for_connection:\n    delay: 35\n  tags: a"),
  ],
  "a delay that is too short grows": [
    "no-wait-after-reboot",
    play("- command: shutdown -r +1  # warning:\n- wait_for_connection:\n    delay: 10 # seconds"),
    play("- command: shutdown -r +1\n- wait_for_connection:\n    delay: 90 # seconds"),
  ],
  "a wait is delegated, without become": [
    "wait-on-rebooting-host",
    play(`${ASYNC_REBOOT}\n  - wait_for:  # error: dies with it\n      port: 22`, "hosts: web\nbecome: true"),
    play(
      `${ASYNC_REBOOT}
  - wait_for:
      port: 22
      host: "{{ hostvars[inventory_hostname].ansible_host | default(inventory_hostname) }}"
      delay: 32
    delegate_to: localhost
    become: false`,
      "hosts: web\nbecome: true",
    ),
  ],
  "a wait in key=value form is delegated": [
    "wait-on-rebooting-host",
    play(`${ASYNC_REBOOT}\n  - wait_for: host={{ inventory_hostname }} port=22  # error:\n    become: yes`),
    play(
      `${ASYNC_REBOOT}\n  - wait_for: host={{ inventory_hostname }} port=22 delay=32\n    become: false\n    delegate_to: localhost`,
    ),
  ],
  "a wait for a file stays on the host": [
    "wait-on-rebooting-host",
    play(`${ASYNC_REBOOT}\n  - wait_for: path=/run/ready  # error:`),
    play(
      `${ASYNC_REBOOT}\n\n  - name: Wait for the host to come back\n    wait_for_connection:\n      delay: 32\n  - wait_for: path=/run/ready`,
    ),
  ],
  "a wait for ansible_host stays on the host": [
    "wait-on-rebooting-host",
    play(`${ASYNC_REBOOT}\n  - wait_for: host={{ address }} port=22  # error:`, BY_ADDRESS),
    play(
      `${ASYNC_REBOOT}\n\n  - name: Wait for the host to come back\n    wait_for_connection:\n      delay: 32\n  - wait_for: host={{ address }} port=22`,
      BY_ADDRESS,
    ),
  ],
  "the play gets serial": [
    "drain-without-serial",
    play("- command: kubectl drain {{ inventory_hostname }}  # error: every host", "hosts:\n  - a\n  - b # both"),
    play("- command: kubectl drain {{ inventory_hostname }}", "hosts:\n  - a\n  - b # both\nserial: 1"),
  ],
};
