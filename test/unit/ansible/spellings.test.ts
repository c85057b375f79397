import { checkCases, play } from "./play.ts";

const restartOf = (name: string) => `- service: name={{ ${name} }} state=restarted`;

checkCases("network-restart-in-run", {
  "a nested loop": `${restartOf("item.1")} # warning:\n  with_nested: [[a], [nginx, networking]]`,
  "a union": `${restartOf("item")} # warning:\n  loop: "{{ ['a'] | union(['networking']) }}"`,
  "a difference": `${restartOf("item")}\n  loop: "{{ ['a', 'networking'] | difference(['networking']) }}"`,
  "combined mappings": `${restartOf("(base | combine(own)).unit")} # warning:\n  vars: {base: {unit: a}, own: {unit: networking}}`,
  "each side of an unknown ternary": `
      - service: name=networking state={{ changed | ternary('restarted', 'started') }} # warning:
      - service: name=networking state={{ same | bool | ternary('started', 'restarted') }} # warning:`,
  "arguments under action": "- action: {module: shell, args: service networking restart} # warning:",
  "a dry run": "- block: [service: name=networking state=restarted]\n  check_mode: true",
  "variables that are included under a name": {
    "site.yml": play(`- include_vars: {file: net.yml, name: net}\n${restartOf("net.unit")} # warning:`),
    "vars/net.yml": "unit: networking",
  },
  "a variable after an old include": {
    "site.yml": play("- include: unit.yml unit=networking"),
    "unit.yml": `${restartOf("unit")} # warning:`,
  },
});

checkCases("firewall-lockout", {
  "a comment narrows no rule": `
      - command: iptables -A INPUT -m comment --comment "the rest" -j DROP # error:
      - command: iptables -I INPUT -p tcp --dport 22 -j ACCEPT`,
  "the connection's port under its old name": {
    "site.yml": play(
      "- ufw: rule=allow port=2200\n- ufw: state=enabled policy=deny",
      "hosts: web\nvars: {ansible_ssh_port: 2200}",
    ),
  },
});

checkCases("no-wait-after-reboot", {
  "other hosts end their play": `
    - {shell: sleep 2 && reboot, async: 9, poll: 0} # error:
    - {meta: end_host, when: is_spare}
    - ping:`,
  "the hosts that reboot end their play": `
    - {shell: sleep 2 && reboot, async: 9, poll: 0, when: is_due}
    - {meta: end_host, when: is_due}
    - ping:`,
  "a star stands for all hosts": {
    "site.yml": play("- {shell: sleep 2 && reboot, async: 9, poll: 0} # error:", "hosts: '*'") + play("- ping:"),
  },
});
