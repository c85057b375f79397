import type { Problem } from "../../model/finding.ts";
import type { Rule } from "../../model/rule.ts";
import { fileName } from "../../syntax/commands/words/paths.ts";
import type { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { textOfData } from "../tasks/templating.ts";

export const upgradeInRun: Rule<Run> = {
  id: "ansible/upgrade-in-run",
  severity: "warning",
  summary: "A play replaces the Ansible that runs it, or removes the Python that its modules need.",
  explanation: `
    Ansible loads each module and plugin from disk when a task first needs it. After it has upgraded itself, in a local
    or pull play, later tasks load files of another version into the old process, or find them gone. Upgrade Ansible in
    the last task, or hold its package. An upgrade of all packages can do the same, and is a note.

    A play that removes the host's Python fails at the next module. Point \`ansible_python_interpreter\` at the new
    Python first.

    It is quiet for Ansible on other hosts or in a virtualenv, for \`state: present\` with no version, and when nothing
    follows.`,
  fixable: false,
  bad: {
    "local.yml": `
      - hosts: localhost
        tasks:
          - name: Keep Ansible fresh
            ansible.builtin.pip: {name: ansible-core, state: latest}

          - name: Write the greeting
            ansible.builtin.copy: {dest: /etc/motd, content: Managed by Ansible}`,
  },
  good: {
    "local.yml": `
      - hosts: localhost
        tasks:
          - name: Write the greeting
            ansible.builtin.copy: {dest: /etc/motd, content: Managed by Ansible}

          - name: Keep Ansible fresh
            ansible.builtin.pip: {name: ansible-core, state: latest}`,
  },

  *check(run) {
    let isHeld = false;
    for (const step of run.steps) {
      isHeld ||= step.effectsOn("ansible", "hold").length > 0;
      const problem = selfUpgrade(step, isHeld) ?? lostInterpreter(step);
      if (problem) yield problem;
    }
  },
};

function selfUpgrade(step: Step, isHeld: boolean): Problem | undefined {
  const [own] = step.effectsOn("ansible", "upgrade", "remove");
  const effect = own ?? (isHeld ? undefined : step.effectsOn("host", "upgrade")[0]);
  if (!effect || effect.attachment === "scheduled" || !step.play || !step.isOnController) return undefined;
  // `pause` touches no host, but its plugin leans on Ansible's inner parts, and fails on a mix of versions.
  const next = step.later.find((later) => later.runsOn !== "nothing" || later.module === "pause");
  if (!next) return undefined;
  const deed = own ? `${own.action}s the ${own.name}` : "upgrades every package, which can include the Ansible";
  return {
    at: step.at,
    severity: own ? "warning" : "info",
    message: `${step.subject} ${deed} that is running this play, so ${next.label} can load missing or mismatched files. ${own ? "Make it the last task" : "Hold Ansible's package, or upgrade last"}.`,
    related: [{ at: next.at, message: "This runs afterwards." }],
  };
}

function lostInterpreter(step: Step): Problem | undefined {
  const removed = step.effectsOn("python", "remove")[0]?.packages ?? [];
  if (removed.length === 0 || step.runsOn !== "host") return undefined;
  // `raw` needs no Python, and is how a play puts another in place.
  const next = step.later.find((later) => later.needsHostOf(step));
  if (!next || next.module === "raw" || next.module === "script") return undefined;
  const interpreter = textOfData(next.variable("ansible_python_interpreter")) ?? "auto";
  if (!/^(auto|\/usr\/(bin|libexec)\/|\/bin\/)/.test(interpreter)) return undefined;
  const wanted = interpreter.startsWith("auto") ? "python3" : fileName(interpreter);
  const plain = (name: string): string => name.replace(/-minimal$|\./g, "");
  const culprit = removed.find(({ name }) => plain(name) === plain(wanted));
  return (
    culprit && {
      at: step.at,
      message: `${step.subject} removes ${culprit.name}, which Ansible's modules run on, so ${next.label} fails. Set ansible_python_interpreter to another Python first.`,
      related: [{ at: next.at, message: "This needs Python on the host." }],
    }
  );
}
