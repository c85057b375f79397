// Sound plays that lie close to a finding, and fixes that must leave a play's meaning alone.
import { expect, test } from "vitest";
import { checkFixes, findingsIn, treeOf } from "../../support/check.ts";
import { play } from "./play.ts";

const REBOOT = "- shell: sleep 2 && reboot\n  async: 1\n  poll: 0\n";
const DRAIN = "- command: kubectl drain {{ item }} --ignore-daemonsets\n- command: kubectl uncordon {{ item }}\n";
const DENY = "- ufw: {state: enabled, policy: deny}";
const RESTART_SSH = "- service: {name: ssh, state: restarted}\n- ping:";
const site = (tasks, more = {}) => ({ "site.yml": play(tasks), ...more });
const fixed = (tasks) => [...checkFixes(treeOf(site(tasks))).values()][0];

test.each([
  ["a reboot that is cancelled", site("- command: shutdown -r +3\n- command: nft -f /new\n- command: shutdown -c")],
  ["a wait long before a planned reboot", site("- command: shutdown -r +10\n- wait_for_connection:")],
  ["a task for the hosts that don't reboot", site(`${REBOOT}  when: a == 'b'\n- ping:\n  when: a != 'b'`)],
  [
    "a drain that runs once",
    site('- include_tasks: one.yml\n  loop: "{{ a }}"\n  run_once: true', { "one.yml": DRAIN }),
  ],
  ["a loop over nodes", site('- include_tasks: one.yml\n  loop: "{{ groups.nodes }}"', { "one.yml": DRAIN })],
  ["a node's removal", site("- command: kubectl drain {{ node }}\n- command: kubectl delete node {{ node }}")],
  ["the inventory's port", site(`- ufw: {rule: allow, port: 2222}\n${DENY}`, { "hosts.ini": "a ansible_port=2222" })],
  [
    "ports that an inventory lists",
    site(`- set_fact: {ports: [80]}\n- ufw: {rule: allow, port: "{{ item }}"}\n  loop: "{{ ports }}"\n${DENY}`, {
      "inventories/prod/group_vars/web.yml": "ports: [22]",
    }),
  ],
  ["a file of rules", site(`- copy: {src: user.rules, dest: /etc/ufw/user.rules}\n${DENY}`)],
  ["another playbook's rule", site(DENY, { "first.yml": play("- ufw: {rule: allow, name: OpenSSH}") })],
  [
    "a flush that takes the last rule too",
    site(`
      - iptables: {chain: INPUT, destination_port: 22, jump: ACCEPT}
      - iptables: {chain: INPUT, jump: REJECT}
      - iptables: {flush: true}`),
  ],
  [
    "a second port",
    site(`- lineinfile: {path: /etc/ssh/sshd_config, insertafter: ^Port 22$, line: Port 2222}\n${RESTART_SSH}`),
  ],
  ["a container's sshd", site(`- lineinfile: {path: /srv/sftp/sshd_config, line: Port 2222}\n${RESTART_SSH}`)],
])("%s is quiet", (_, files) => {
  expect(findingsIn(files).map(({ rule }) => rule)).toEqual([]);
});

const ALLOW_WEB = `- ufw: {rule: allow, port: "{{ web }}"}\n  vars: {web: 443}\n${DENY}`;

test.each([
  ["a rule for other hosts", site(DENY, { "b.yml": play("- ufw: {rule: allow, port: 22}", "hosts: bastion") })],
  ["a port that no rule allows", site(ALLOW_WEB, { "hosts.ini": "a ansible_port=2222" })],
  ["an inventory's other port", site(ALLOW_WEB, { "inventories/a/group_vars/web.yml": "web: 8443\nother: 22" })],
  [
    "a loop that only picks a delegate",
    site('- include_tasks: one.yml\n  loop: "{{ groups.masters }}"', {
      "one.yml": DRAIN.replaceAll("item", "inventory_hostname"),
    }),
  ],
])("%s excuses nothing", (_, files) => {
  expect(findingsIn(files).map(({ severity }) => severity)).toEqual(["error"]);
});

test.each([
  ["a wait that would time out in its delay", `${REBOOT}- local_action: wait_for host=a port=22 timeout=30`],
  ["a play with work that runs once", `- command: migrate\n  run_once: true\n${DRAIN}`],
])("there is no fix for %s", (_, tasks) => {
  expect(findingsIn(site(tasks)).map(({ fixes }) => fixes)).toEqual([[]]);
});

test.each([
  "command: reboot\n- local_action: wait_for host=a port=22 state=stopped\n- local_action: wait_for host=a port=22",
  "shell: sleep 120 && reboot",
  "win_shell: shutdown /r /fw /t 0",
])("the command stays in %j", (task) => {
  const text = fixed(`- ping:\n- ${task}`);
  expect(text).toContain(`${task.split("\n")[0]}\n      ignore_unreachable: true`);
});

test.each([
  ['command: shutdown -r now "Change 42"', "reboot"],
  ['win_shell: shutdown /r /t 0 /c "Change 42"', "win_reboot"],
])("the message of %j goes to the module", (task, module) => {
  expect(fixed(`- ${task}`)).toContain(`- ${module}:\n        msg: "Change 42"`);
});

test.each(["host=0.0.0.0 port=22", "host={{ address }} port=5432"])("a wait for %s stays on the host", (args) => {
  const text = fixed(`${REBOOT}- wait_for: ${args}`);
  expect([text.includes("wait_for_connection"), text.includes("delegate_to")]).toEqual([true, false]);
});
