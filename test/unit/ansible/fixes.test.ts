import { expect, test } from "vitest";
import { checkRule, findingsIn } from "../../support/check.ts";
import { FIX_SAMPLES } from "./fix-samples.ts";
import { play, ruleNamed } from "./play.ts";

test.each(Object.entries(FIX_SAMPLES))("%s", (_, [rule, source, fixed]) => {
  checkRule(ruleNamed(rule), { source, fixed });
});

test("Windows gets its own module", () => {
  checkRule(ruleNamed("reboot-in-run"), {
    source: play("- ansible.windows.win_shell: Restart-Computer -Force  # error: win_reboot"),
    fixed: play("- ansible.windows.win_reboot:"),
  });
});

test("serial goes into each play that uses a draining role", () => {
  const uses = (hosts, more = "") => `- hosts: ${hosts}\n${more}  roles: [empty]\n`;
  checkRule(ruleNamed("drain-without-serial"), {
    files: {
      "a.yml": uses("blue"),
      "b.yml": uses("green"),
      "roles/empty/tasks/main.yml": "- kubernetes.core.k8s_drain: name={{ inventory_hostname }}  # error:",
    },
    fixed: { "a.yml": uses("blue", "  serial: 1\n"), "b.yml": uses("green", "  serial: 1\n") },
  });
});

const fixesIn = (files) => findingsIn(files).map(({ fixes }) => fixes.map(({ title }) => title));
const roleWith = (task, given) => ({
  "site.yml": `- hosts: web\n  roles: [{role: run, ${given}}]\n`,
  "roles/run/tasks/main.yml": `- ${task}\n- ping:\n`,
});

test.each([
  ['command: "{{ cmd }}"', "cmd: shutdown -r now"],
  ["command: systemctl {{ verb }}", "verb: reboot"],
  ["command: shutdown {{ '-r' if again else '-h' }} now", "why: patched"],
  ['shell: "{{ cmd }}"\n  async: 1\n  poll: 0', "cmd: sleep 2 && reboot"],
  ['shell: "{{ cmd }}"\n  async: 1\n  poll: 0\n- wait_for: path=/run/up', "cmd: sleep 2 && reboot"],
  ['command: "{{ item }}"\n  loop: "{{ cmds }}"', "cmds: [sync, reboot]"],
])("a role that runs what its caller gives gets no fix: %j", (task, given) => {
  expect(fixesIn(roleWith(task, given))).toEqual([[]]);
});

test.each([
  ['command: "{{ reboot_command }}"', "reboot_command: shutdown -r now"],
  ['command: shutdown -r now "{{ why }}"', "why: patched"],
  ['command: "{{ item }}"\n  loop: [sync, reboot]', "why: patched"],
])("a role that reboots for every caller gets a fix: %j", (task, given) => {
  expect(fixesIn(roleWith(task, given))).toEqual([[expect.stringContaining("wait")]]);
});

test("a shared wait whose host its caller names stays on the host", () => {
  const files = {
    "site.yml": play(`
      - shell: sleep 2 && reboot
        async: 1
        poll: 0
      - import_tasks: wait.yml
        vars: {address: "{{ inventory_hostname }}"}`),
    "wait.yml": "- wait_for: host={{ address }} port=22\n",
  };
  expect(fixesIn(files)).toEqual([["Wait for the host to come back first"]]);
});
