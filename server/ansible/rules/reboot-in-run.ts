import type { Rule } from "../../model/rule.ts";
import { alwaysReboots, NOT_ALWAYS } from "../fixes/own-text.ts";
import { rebootFixes, rebootModule } from "../fixes/reboot.ts";
import { rebootsIn } from "../run/reboots.ts";
import type { Run } from "../run/run.ts";
import { mayBeTrue } from "../tasks/templating.ts";

export const rebootInRun: Rule<Run> = {
  id: "ansible/reboot-in-run",
  severity: "error",
  summary: "A command reboots the host before its task has returned.",
  explanation: `
    A reboot through \`shell\`, \`command\` or \`raw\` takes down the connection that the task's result would travel on.
    The host is reported unreachable or the task hangs, and the rest of the play never runs there. \`ignore_errors\` does
    not help, and neither does \`poll: 0\` without \`async\`.

    It is quiet for the \`reboot\` module, for a reboot that is delayed in the background, and for a task with
    \`ignore_unreachable\` that is followed by a wait.

    The fix uses the \`reboot\` module, which waits until the host has booted again. Where the task does more than a plain
    reboot, or the host may have no Python, it keeps the command, expects to lose the host and adds a wait.

    For hosts with a Salt or Puppet agent, [\`belay reboot\`](../../restart.md#reboots) does it in waves, with no playbook.`,
  fixable: true,
  bad: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Boot the new kernel
            ansible.builtin.shell: shutdown -r now

          - name: Show the running kernel
            ansible.builtin.command: uname -r`,
  },
  good: {
    "site.yml": `
      - hosts: web
        become: true
        tasks:
          - name: Boot the new kernel
            ansible.builtin.reboot:

          - name: Show the running kernel
            ansible.builtin.command: uname -r`,
  },

  *check(run) {
    for (const reboot of rebootsIn(run)) {
      const { step, next, sequel, pause } = reboot;
      if (!reboot.isImmediate) continue;
      if (step.isOnController) {
        if (!next) continue;
        const message = `${step.subject} reboots the machine that runs Ansible, so ${next.label} never runs. Reboot last, with a delay such as "shutdown -r +1".`;
        yield { at: step.at, message };
        continue;
      }
      if (mayBeTrue(step.keyword("ignore_unreachable")) && (sequel !== "task" || pause > 0)) continue;
      const loss = next && !next.unread ? `${next.label} never runs` : "the play fails there";
      yield {
        at: step.at,
        message: `${step.subject} reboots the host before the task has returned, so the host is unreachable and ${loss}. Use the ${rebootModule(reboot)} module, which waits for the host.`,
        fixes: alwaysReboots(step) ? rebootFixes(reboot, run) : [NOT_ALWAYS],
      };
    }
  },
};
