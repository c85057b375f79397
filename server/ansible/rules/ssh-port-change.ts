import { hasUnknown } from "../../base/text/unknown.ts";
import type { Rule } from "../../model/rule.ts";
import { sshdLinesOf } from "../effects/sshd.ts";
import { inventoryPorts } from "../project/inventory.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { shareHosts } from "../tasks/play.ts";
import { perTask } from "../tasks/play-task.ts";
import { textOfData } from "../tasks/templating.ts";

export const sshPortChange: Rule<Run> = {
  id: "ansible/ssh-port-change",
  severity: "warning",
  summary: "sshd moves to another port, and Ansible goes on connecting to the old one.",
  explanation: `
    The tasks just after the restart often pass, because they share a connection that is still open. The first new
    connection goes to the old port and fails, halfway through the play.

    After the restart, set \`ansible_port\` with \`set_fact\`, and drop the old connection with \`meta: reset_connection\`.

    It is quiet when the restart is the last thing that the host does, when sshd keeps its old port as well, when the
    inventory already has the new port, and for a restart with no change of port.`,
  fixable: false,
  bad: {
    "site.yml": `
      - hosts: edge
        become: true
        tasks:
          - name: Move sshd
            ansible.builtin.lineinfile: {path: /etc/ssh/sshd_config, regexp: "^#?Port ", line: Port 2222}

          - name: Restart sshd
            ansible.builtin.service: {name: ssh, state: restarted}

          - name: Install fail2ban
            ansible.builtin.package: {name: fail2ban}`,
  },
  good: {
    "site.yml": `
      - hosts: edge
        become: true
        tasks:
          - name: Move sshd
            ansible.builtin.lineinfile: {path: /etc/ssh/sshd_config, regexp: "^#?Port ", line: Port 2222}

          - name: Restart sshd
            ansible.builtin.service: {name: ssh, state: restarted}

          - name: Follow it
            ansible.builtin.set_fact: {ansible_port: 2222}

          - name: Drop the old connection
            ansible.builtin.meta: reset_connection

          - name: Install fail2ban
            ansible.builtin.package: {name: fail2ban}`,
  },

  *check(run) {
    for (const restart of run.steps) {
      if (restart.effectsOn("sshd", "restart", "reload").length === 0 || !restart.isOverConnection) continue;
      const edits = [...restart.earlier, restart].filter(
        (step) => shareHosts(step.play, restart.play) && portsSetBy(step).length > 0,
      );
      const ports = edits.flatMap(portsSetBy);
      const next = restart.later.find((step) => step.unread || step.module === "add_host" || step.needsHostOf(restart));
      const [edit] = edits;
      if (!edit || !next || next.unread || next.module === "add_host" || ports.some(hasUnknown)) continue;
      const used = next.port;
      const inventory = used === undefined ? inventoryPorts(run.workspace, run.project) : [];
      if (hasUnknown(used ?? "") || [used ?? "22", ...inventory].some((port) => ports.includes(port))) continue;
      // A fact that an earlier play set still holds in a later one.
      if (next.play !== restart.play && run.steps.some((step) => step.module === "set_fact" && setsPort(step)))
        continue;
      yield {
        at: restart.at,
        message: `${restart.subject} moves sshd to port ${ports.at(-1)}, but ${next.label} still connects to port ${used ?? 22} and fails once the open connection ends. Set ansible_port after the restart, then use "meta: reset_connection".`,
        related: [
          { at: edit.at, message: "The port is set here." },
          { at: next.at, message: "This needs the host." },
        ],
      };
    }
  },
};

const portsSetBy = perTask((step): string[] => {
  const written = sshdLinesOf(step);
  // A line that goes in beside another leaves that one there.
  const beside = step.calls.flatMap((args) =>
    args.regexp ? [] : (textOfData(args.insertafter ?? args.insertbefore) ?? []),
  );
  const lines = [...(written.length > 0 ? beside : []), ...written].join("\n");
  return [...lines.matchAll(/^\^?[ \t]*(?:Port[ \t=]+|ListenAddress +[\d.]+:(?=22\b))([^\s$]+)/gim)].map(
    ([, port = ""]) => port,
  );
});

function setsPort({ task }: Step): boolean {
  return "ansible_port" in task.args || "ansible_ssh_port" in task.args;
}
