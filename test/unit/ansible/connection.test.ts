import { checkCases, play } from "./play.ts";

const DROP = "- iptables: chain=INPUT policy=DROP";
const ACCEPT = "- iptables: chain=INPUT protocol=tcp destination_port=22 jump=ACCEPT";

checkCases("firewall-lockout", {
  "ufw is enabled last": "- ufw: default=deny\n- ufw: rule=allow name=OpenSSH\n- ufw: state=enabled",
  "ufw is enabled between": "- ufw: default=deny  # error:\n- ufw: state=enabled\n- ufw: rule=allow port=22",
  "ufw denies by itself": "- command: ufw --force enable  # error:\n- command: ufw limit 22/tcp",
  "ufw with an open default": "- ufw: state=enabled default=allow\n- ufw: rule=allow port=22",
  "outgoing traffic": "- ufw: rule=allow port=22\n- ufw: state=enabled default=deny direction=outgoing",
  "only the web is allowed": "- ufw: rule=allow port=80\n- ufw: state=enabled policy=reject  # error: anything allows",
  "a loop of ports": "- ufw: rule=allow port={{ item }}\n  loop: [80, 22]\n- ufw: state=enabled policy=deny",
  "an unknown port": "- ufw: rule=allow port={{ admin }}\n- ufw: state=enabled policy=deny",
  "a whole network": "- command: ufw allow from 10.0.0.0/8\n- ufw: state=enabled policy=deny",
  "another port, named as SSH": "- {name: Let SSH in, ufw: rule=allow port=2222}\n- ufw: state=enabled policy=deny",
  "one script does both": "- shell: iptables -P INPUT DROP; iptables -A INPUT -p tcp --dport 20:25 -j ACCEPT",
  "a loop of commands": `
    - command: iptables {{ item }}  # error:
      with_items: [-A INPUT -i lo -j ACCEPT, -A INPUT -j REJECT, -I INPUT -p tcp --dport ssh -j ACCEPT]`,
  "a flush under DROP": `${ACCEPT}\n${DROP}\n- iptables: flush=yes  # error: while the policy is DROP`,
  "a flush under ACCEPT, and of another table": `
    ${ACCEPT}
    ${DROP}
    - command: iptables -t nat -F
    - command: iptables -P INPUT ACCEPT
    - command: iptables -F`,
  "the open connection is kept": `- iptables: chain=INPUT ctstate=ESTABLISHED jump=ACCEPT\n${DROP}\n${ACCEPT}`,
  "replies are dropped first": `
    - iptables: chain=OUTPUT policy=DROP  # error: replies
    - iptables: chain=OUTPUT out_interface=lo jump=ACCEPT
    - iptables: chain=OUTPUT ctstate=ESTABLISHED jump=ACCEPT`,
  "replies are let out first, or elsewhere": {
    "a.yml": play("- command: iptables -A OUTPUT -p tcp --sport 22 -j ACCEPT\n- command: iptables -P OUTPUT DROP"),
    "b.yml": play("- command: iptables -P OUTPUT DROP\n- command: iptables -A OUTPUT -p tcp --dport 443 -j ACCEPT"),
  },
  "other chains and narrow rules": "- iptables: chain=FORWARD policy=DROP\n- iptables: chain=INPUT source=a jump=DROP",
  "a role that is not in the tree": { "site.yml": play(DROP, "hosts: web\nroles: [elsewhere]") },
  "a role with no play": {
    "roles/a/tasks/main.yml": DROP,
    "roles/b/tasks/main.yml": `${DROP}  # error:\n${ACCEPT}`,
  },
  "an earlier playbook allows": {
    "site.yml": "- import_playbook: open.yml\n- import_playbook: close.yml",
    "open.yml": play(ACCEPT),
    "close.yml": play(DROP),
  },
});

checkCases("network-restart-in-run", {
  "a command": "- shell: systemctl restart systemd-networkd  # warning: systemd-networkd",
  "the second branch": `- service: {name: "{{ 'dnsmasq' if old is not defined else 'network' }}", state: restarted}  # warning:`,
  "detached or reloaded": `
    - {service: name=network state=restarted, async: 30, poll: 0}
    - systemd: name=NetworkManager state=restarted no_block=yes
    - service: name=NetworkManager state=reloaded`,
});

const MOVE = "- lineinfile: path=/etc/ssh/sshd_config line='Port 2222'";
const RESTART = "- service: name=ssh state=restarted";

checkCases("ssh-port-change", {
  "sed, and a restart by command": `
    - shell: sed -i 's/^#Port 22/Port 2200/' /etc/ssh/sshd_config && systemctl reload sshd  # warning: port 2200
    - ping:`,
  "nothing follows": `${MOVE}\n${RESTART}`,
  "the old port stays": `- copy: {dest: /etc/ssh/sshd_config.d/a.conf, content: "Port 22\\nPort 2222"}\n${RESTART}\n- ping:`,
  "the connection follows on a condition": `${MOVE}\n${RESTART}\n- {set_fact: ansible_port=2222, when: moved}\n- ping:`,
  "an unknown port": `- lineinfile: path=/etc/ssh/sshd_config line='Port {{ port }}'\n${RESTART}\n- ping:`,
  "the inventory has the port": {
    "site.yml": play(`${MOVE}\n${RESTART}\n- ping:`),
    "inventories/live/hosts": "[web:vars]\nansible_port=2222",
  },
  "a template, a default and a flushed handler": {
    "site.yml": play("- meta: flush_handlers\n- ping:", "hosts: web\nroles: [ssh]"),
    "roles/ssh/defaults/main.yml": "ssh_port: 2022",
    "roles/ssh/templates/config.j2": "Port {{ ssh_port }}\n",
    "roles/ssh/tasks/main.yml": "- {template: src=config.j2 dest=/etc/ssh/sshd_config, notify: 'ssh : again'}",
    "roles/ssh/handlers/main.yml": `${RESTART}  # warning: port 2022\n  name: again`,
  },
});
