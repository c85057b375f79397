import { hasUnknown } from "../../base/text/unknown.ts";
import { networkCuts } from "../../model/network.ts";
import type { Rule } from "../../model/rule.ts";
import { effectsOf } from "../effects/effects.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { mayBeTrue } from "../tasks/templating.ts";

export const networkRestartInRun: Rule<Run> = {
  id: "ansible/network-restart-in-run",
  severity: "warning",
  summary: "A task restarts the network that its own connection runs over.",
  explanation: `
    While \`networking\`, \`network\`, \`NetworkManager\` or \`systemd-networkd\` restarts, the host's address can go away.
    \`netplan apply\` does the same, and so does taking an interface down with \`ifdown\`, \`nmcli\`, \`ip\` or \`ifconfig\`.
    Often the connection survives. When it does not, the task hangs or the host is reported unreachable.

    Run the restart with \`async\` and \`poll: 0\`, and follow it with \`wait_for_connection\`. If the address changes, set
    \`ansible_host\` before the wait.

    It is quiet for a reload, in a local play, and with \`async\`, \`no_block\` or \`ignore_unreachable\`. It is also
    quiet for an interface whose name is unknown or is not that of a first wired one, such as \`eth1\` or a tunnel.`,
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
      const cut = networkCuts(effectsOf(step)).find(
        ({ effect }) =>
          effect.attachment === "inline" && (!hasUnknown(effect.name ?? "") || namesDefaultInterface(step)),
      );
      if (!cut || mayBeTrue(step.keyword("ignore_unreachable")) || step.isOnController) continue;
      const { name = "" } = cut.effect;
      const what = hasUnknown(name) ? "the default interface" : name;
      yield {
        at: step.at,
        message: cut.staysDown
          ? `${step.subject} takes ${what} down under the connection that depends on it, so no later task can bring it up. Do both in one command with "async" and "poll: 0", then use wait_for_connection.`
          : `${step.subject} restarts ${what} over the connection that depends on it, so the task can hang or lose the host. Run it with "async" and "poll: 0", then use wait_for_connection.`,
      };
    }
  },
};

/** The fact's value is unknown, but not its meaning. */
function namesDefaultInterface({ task, context }: Step): boolean {
  const typed = context.workspace.file(task.path)?.text.slice(task.entry.value.start, task.entry.value.end) ?? "";
  return /default_ipv4\W{1,4}(interface|alias)\W*\}\}(?![.:\w])/.test(typed);
}
