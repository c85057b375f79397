import type { Rule } from "../../model/rule.ts";
import type { Run } from "../run/run.ts";
import { mayBeTrue } from "../tasks/templating.ts";

export const networkRestartInRun: Rule<Run> = {
  id: "ansible/network-restart-in-run",
  severity: "warning",
  summary: "A task restarts the network that its own connection runs over.",
  explanation: `
    While \`networking\`, \`network\`, \`NetworkManager\` or \`systemd-networkd\` restarts, the host's address can go away.
    Often the connection survives. When it does not, the task hangs or the host is reported unreachable.

    Run the restart with \`async\` and \`poll: 0\`, and follow it with \`wait_for_connection\`. If the address changes, set
    \`ansible_host\` before the wait.

    It is quiet for a reload, in a local play, and with \`async\`, \`no_block\` or \`ignore_unreachable\`.`,
  fixable: false,
  bad: {
    "site.yml": `
      - hosts: all
        become: true
        tasks:
          - name: Apply the new settings
            ansible.builtin.service:
              name: networking
              state: restarted`,
  },
  good: {
    "site.yml": `
      - hosts: all
        become: true
        tasks:
          - name: Apply the new settings
            ansible.builtin.shell: sleep 2 && systemctl restart networking
            async: 120
            poll: 0

          - name: Wait for the host to come back
            ansible.builtin.wait_for_connection:
              delay: 10`,
  },

  *check(run) {
    for (const step of run.steps) {
      const [restart] = step.effectsOn("network", "restart");
      if (restart?.attachment !== "inline" || mayBeTrue(step.keyword("ignore_unreachable"))) continue;
      if (step.isOnController) continue;
      yield {
        at: step.at,
        message: `${step.subject} restarts ${restart.name} over the connection that depends on it, so the task can hang or lose the host. Run it with "async" and "poll: 0", then use wait_for_connection.`,
      };
    }
  },
};
