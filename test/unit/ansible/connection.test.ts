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

checkCases("firewall-lockout", {
  "nftables drops first": `
    - command: nft add chain inet filter input '{ type filter hook input priority 0; policy drop; }'  # error:
    - command: nft add rule inet filter input tcp dport '{ 22, 80 }' accept`,
  "nftables loads a file first": `- command: nft -f /etc/nftables.conf\n${DROP}`,
});

checkCases("network-restart-in-run", {
  netplan: "- command: netplan apply  # warning: restarts the network",
  "down and up": "- shell: ifdown eth0 && ifup eth0  # warning: restarts eth0",
  "up only in the next task": `
    - command: nmcli connection down "System eth0"  # warning: no later task can bring it up
    - command: nmcli connection up "System eth0"`,
  "the default interface": `
    - shell: ifdown {{ ansible_default_ipv4.interface }}; ifup -a  # warning: the default interface`,
  "an unknown interface, and a second one": "- command: ifdown {{ storage }}\n- command: ifdown eth1",
  "a manager that is retired": "- service: name=NetworkManager state=stopped enabled=no",
  "in the background": "- {command: netplan apply, async: 60, poll: 0}",
});

const setting = (line: string, mark = "") => `- lineinfile: {path: /etc/ssh/sshd_config, line: "${line}"}${mark}`;
const as = (header: string, ...tasks: string[]) => ({ "site.yml": play(tasks.join("\n"), `hosts: web\n${header}`) });
const ROOT = "remote_user: root";
const PASSWORD = "vars: {ansible_user: pi, ansible_password: '{{ secret }}'}";
const NO_ROOT = setting("PermitRootLogin no");
const WARNS = "  # warning: fails once the open connection ends";

checkCases("login-lockout", {
  "root refuses root": as(ROOT, NO_ROOT + WARNS, RESTART, "- ping:"),
  "by sed": as(
    ROOT,
    `- shell: sed -i 's/^PermitRootLogin.*/PermitRootLogin no/' /etc/ssh/sshd_config && systemctl reload ssh${WARNS}`,
    "- ping:",
  ),
  "by a template with a default": {
    "site.yml": "- {hosts: web, remote_user: root, roles: [ssh], post_tasks: [ping: {}]}",
    "roles/ssh/defaults/main.yml": "root_login: 'no'",
    "roles/ssh/templates/sshd.j2": "# Managed\nPermitRootLogin {{ root_login }}\n",
    "roles/ssh/tasks/main.yml": `- template: src=sshd.j2 dest=/etc/ssh/sshd_config${WARNS}\n  notify: restart`,
    "roles/ssh/handlers/main.yml": "- {name: restart, service: name=ssh state=restarted}",
  },
  "a default that a group may change": {
    "site.yml": "- {hosts: web, remote_user: root, roles: [ssh], post_tasks: [ping: {}]}",
    "inventory/prod/group_vars/edge.yml": "root_login: 'yes'",
    "roles/ssh/defaults/main.yml": "root_login: 'no'",
    "roles/ssh/tasks/main.yml": `${setting("PermitRootLogin {{ root_login }}")}\n${RESTART}`,
  },
  "a template with an unknown branch": {
    ...as(ROOT, "- template: src=sshd.j2 dest=/etc/ssh/sshd_config", RESTART, "- ping:"),
    "sshd.j2": "PermitRootLogin {{ 'yes' if is_new else 'no' }}",
  },
  "a switch that is off": as(`${ROOT}\nvars: {harden: false}`, `${NO_ROOT}\n  when: harden`, RESTART, "- ping:"),
  "the user of ansible.cfg": {
    ...as("", NO_ROOT + WARNS, RESTART, "- ping:"),
    "ansible.cfg": "[defaults]\nremote_user = root",
  },
  "the user of the inventory": { ...as("", NO_ROOT + WARNS, RESTART, "- ping:"), hosts: "web1 ansible_user=root" },
  "an inventory with another user": { ...as(ROOT, NO_ROOT, RESTART, "- ping:"), hosts: "web1 ansible_user=deploy" },
  "an unknown user": as("", NO_ROOT, RESTART, "- ping:"),
  "root keeps its key": as(ROOT, setting("PermitRootLogin prohibit-password"), RESTART, "- ping:"),
  "no restart": as(ROOT, NO_ROOT, "- ping:"),
  "nothing follows": as(ROOT, `${NO_ROOT}  # info: the next run can't log in`, RESTART),
  "a first play that hands over": as(ROOT, "- user: name=deploy", NO_ROOT, RESTART),
  "the play changes user": as(ROOT, NO_ROOT, RESTART, "- set_fact: {ansible_user: deploy}", "- ping:"),
  "a condition on the user": as(ROOT, `${NO_ROOT}\n  when: ansible_user != 'root'`, RESTART, "- ping:"),
  "a Match block": as(ROOT, NO_ROOT, setting("Match Address 10.0.0.0/8"), RESTART, "- ping:"),
  "a list without the user": as("remote_user: ci", setting("AllowUsers ann bob", WARNS), RESTART, "- ping:"),
  "a list with the user": as("remote_user: ci", setting("AllowUsers ann c*@10.*"), RESTART, "- ping:"),
  "a list with an unknown name": as("remote_user: ci", setting("AllowUsers {{ admins }}"), RESTART, "- ping:"),
  "no shell": as("remote_user: ci", "- user: name=ci shell=/usr/sbin/nologin  # warning: takes the shell", "- ping:"),
  "no shell for another": as("remote_user: ci", "- user: name=www shell=/usr/sbin/nologin", "- ping:"),
  "a password in the inventory": {
    ...as("", setting("PasswordAuthentication no", WARNS), RESTART, "- ping:"),
    hosts: "web1 ansible_user=pi ansible_ssh_pass=secret",
  },
  "a denied user": as("remote_user: ci", setting("DenyUsers ci", WARNS), RESTART, "- ping:"),
  "a password login": as(PASSWORD, setting("PasswordAuthentication no", WARNS), RESTART, "- ping:"),
  "a password login that installs a key": as(
    PASSWORD,
    "- authorized_key: {user: pi, key: '{{ key }}'}",
    setting("PasswordAuthentication no"),
    RESTART,
    "- ping:",
  ),
  "no passwords, for a play that names none": as(ROOT, setting("PasswordAuthentication no"), RESTART, "- ping:"),
});
