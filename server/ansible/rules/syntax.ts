import type { Rule } from "../../model/rule.ts";
import type { YamlError } from "../../syntax/yaml/node.ts";

export const syntax: Rule<{ path: string; errors: readonly YamlError[] }> = {
  id: "ansible/syntax",
  severity: "warning",
  summary: "A playbook or a file of tasks is not valid YAML, or is not UTF-8 text.",
  explanation: `
    Ansible refuses a file that it can't parse, and Belay's other rules see only a part of it, so their silence would
    mean nothing. The first fault of the file is reported. A note says where a playbook passes one of Belay's limits.

    It is quiet for YAML that shows no sign of plays or tasks, for files in a \`templates\` or \`files\` folder, and for
    the templates of a Helm chart or a cookiecutter.`,
  basis: "Ansible reads these files with PyYAML, and tests compare Belay's reader with it.",
  fixable: false,
  bad: {
    "site.yml": `
      - hosts: web
        tasks:
          - name: Step 1: say hello
            ansible.builtin.ping:`,
  },
  good: {
    "site.yml": `
      - hosts: web
        tasks:
          - name: "Step 1: say hello"
            ansible.builtin.ping:`,
  },

  check: ({ path, errors }) =>
    errors.slice(0, 1).map(({ start, end, message, isLimit }) => ({
      at: { path, start, end },
      message,
      severity: isLimit ? "info" : undefined,
    })),
};
