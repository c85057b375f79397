import assert from "node:assert/strict";
import type { HostOptions } from "../../host.ts";
import { NO_MASTER } from "../../lab.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { assertFinished, assertHostLost, play, playbook, site, VERSION } from "./controller.ts";

const FIREWALLS = { packages: ["ifupdown", "iptables", "ufw"] };
const DROP = "iptables: {chain: INPUT, policy: DROP}";
const ALLOW = 'iptables: {chain: INPUT, protocol: tcp, destination_port: "22", jump: ACCEPT}';
const DROP_REPLIES = "iptables: {chain: OUTPUT, policy: DROP}";
const ALLOW_REPLIES = "iptables: {chain: OUTPUT, ctstate: [ESTABLISHED], jump: ACCEPT}";
const FLUSH = "iptables: {chain: INPUT, flush: true}";
const NEW_CONNECTION = "meta: reset_connection";

async function takesNewLogin({ controller, target }: Awaited<ReturnType<typeof play>>) {
  return controller.succeeds(["ssh", "-o", "ConnectTimeout=20", target.name, "true"]);
}

const lockout = {
  rule: "ansible/firewall-lockout",
  version: VERSION,
  async bad(trial: Trial) {
    const outcome = await play(trial, FIREWALLS);
    assertHostLost(outcome);
    assert.ok(!(await takesNewLogin(outcome)));
    return "The play lost the host, and no new login reached it.";
  },
  async fixed(trial: Trial) {
    const outcome = await play(trial, FIREWALLS);
    assertFinished(outcome);
    assert.match(await outcome.target.run("iptables -S INPUT"), /-P INPUT DROP/);
    assert.ok(await takesNewLogin(outcome));
    return "The firewall closed, and SSH stayed open.";
  },
};

const MOVE_SSHD = [
  'lineinfile: {path: /etc/ssh/sshd_config, regexp: "^#?Port ", line: Port 2222}',
  "service: {name: ssh, state: restarted}",
];

/** The lab gives a host its address, and ifupdown takes it over at boot. */
const IFUPDOWN: HostOptions = {
  ...FIREWALLS,
  files: { "/etc/network/interfaces": "auto eth0\niface eth0 inet manual\n  down ip address flush dev eth0\n" },
};
const NEW_ADDRESS = "{{ address.stdout.split()[0] | regex_replace('[0-9]+$', '250') }}";
const READDRESS = [
  "command: hostname -I\n register: address",
  `lineinfile: {path: /etc/network/interfaces, line: "  up ip address add ${NEW_ADDRESS}/24 dev eth0"}`,
];

/** A container has no udev, which netplan calls only to rename interfaces. */
const NETPLAN: HostOptions = {
  packages: ["netplan.io"],
  setup: "systemctl enable systemd-networkd && ln -s /bin/true /usr/local/bin/udevadm",
};
const NEW_PLAN = [
  "command: hostname -I\n register: address",
  `copy: {dest: /etc/netplan/60-lab.yaml, mode: "600", content: "network: {version: 2, ethernets: {eth0: {addresses: [${NEW_ADDRESS}/24]}}}"}`,
];

/** NetworkManager takes over the address that the lab gave, as a connection named after the interface. */
const NETWORK_MANAGER: HostOptions = { packages: ["network-manager"] };
const AWAIT_MANAGER = "shell: timeout 60 sh -c 'until nmcli -g NAME c show --active | grep -qx eth0; do sleep 1; done'";

/** `prepare` leads up to a `command` that takes the address away. */
function readdressed(name: string, options: HostOptions, prepare: string[], command: string): Scenario {
  return {
    rule: "ansible/network-restart-in-run",
    name,
    version: VERSION,
    // Both halves take the same new address.
    lab: NO_MASTER,
    files: site(...prepare, `shell: ${command}`, "ping:"),
    remedy: site(
      ...prepare,
      `shell: sleep 2; ${command}\n async: 120\n poll: 0`,
      `set_fact: {ansible_host: "${NEW_ADDRESS}"}`,
      "wait_for_connection: {delay: 10, timeout: 90}",
      "ping:",
    ),
    async bad(trial) {
      const outcome = await play(trial, options);
      assertHostLost(outcome);
      assert.match(outcome.log, new RegExp(`ok=${prepare.length} `));
      return "The task hung until ssh gave up, and the host was reported unreachable.";
    },
    async fixed(trial) {
      assertFinished(await play(trial, options));
      return "The play went on at the new address.";
    },
  };
}

const NO_SHELL = "user: {name: root, shell: /usr/sbin/nologin}";

function asUser(login: string, ...tasks: string[]) {
  return { "site.yml": playbook(tasks, `all\n  remote_user: ${login}\n  become: true`) };
}

function forbidding(line: string, login: string) {
  const tasks = [
    `lineinfile: {path: /etc/ssh/sshd_config, insertbefore: BOF, line: ${line}}`,
    "service: {name: ssh, state: restarted}",
    "file: {path: /var/tmp/shared, state: touch}",
    NEW_CONNECTION,
    "ping:",
  ];
  return asUser(login, ...tasks);
}

function loginLockout(line: string): Scenario {
  return {
    rule: "ansible/login-lockout",
    name: `A play that logs in as root sets \`${line}\``,
    version: VERSION,
    files: forbidding(line, "root"),
    remedy: forbidding(line, "deploy"),
    async bad(trial) {
      const outcome = await play(trial);
      assertHostLost(outcome);
      assert.equal(await outcome.target.read("/var/tmp/shared"), "");
      assert.ok(!(await takesNewLogin(outcome)));
      return "The next task passed on the open connection, and no new login was let in.";
    },
    async fixed(trial) {
      assertFinished(await play(trial));
      return "As another user, the play ran to its end.";
    },
  };
}

export const scenarios: Scenario[] = [
  {
    ...lockout,
    name: "The policy is `DROP` before SSH is accepted",
    files: site(DROP, ALLOW),
    remedy: site(ALLOW, DROP),
  },
  {
    ...lockout,
    name: "A flush under `DROP`",
    files: site(ALLOW, DROP, FLUSH, ALLOW),
    remedy: site(ALLOW, DROP, DROP.replace("DROP", "ACCEPT"), FLUSH, ALLOW, DROP),
  },
  {
    ...lockout,
    name: "The policy of `OUTPUT` is `DROP` before replies are accepted",
    files: site(ALLOW, DROP, DROP_REPLIES, ALLOW_REPLIES),
    remedy: site(ALLOW, DROP, ALLOW_REPLIES, DROP_REPLIES),
  },
  {
    ...lockout,
    name: "ufw is enabled, and a new connection is made, before SSH is allowed",
    files: site("command: ufw --force enable", NEW_CONNECTION, "command: ufw limit 22/tcp"),
    remedy: site("command: ufw limit 22/tcp", "command: ufw --force enable", NEW_CONNECTION, "ping:"),
  },
  {
    rule: "ansible/ssh-port-change",
    name: "sshd moves to 2222",
    version: VERSION,
    files: site(...MOVE_SSHD, "file: {path: /var/tmp/shared, state: touch}", NEW_CONNECTION, "ping:"),
    remedy: site(...MOVE_SSHD, "set_fact: {ansible_port: 2222}", NEW_CONNECTION, "ping:"),
    async bad(trial) {
      const outcome = await play(trial);
      assertHostLost(outcome);
      // With pipelining, Ansible may only see that ssh has gone.
      assert.match(outcome.log, /port 22: Connection refused|Broken pipe/);
      assert.equal(await outcome.target.read("/var/tmp/shared"), "");
      return "The next task passed on the open connection, and the first new one was refused.";
    },
    async fixed(trial) {
      assertFinished(await play(trial));
      return "The play followed sshd to its new port.";
    },
  },
  readdressed("`networking` restarts with a new address", IFUPDOWN, READDRESS, "systemctl restart networking"),
  readdressed("`ifdown` and `ifup` with a new address", IFUPDOWN, READDRESS, "ifdown eth0; ifup eth0"),
  readdressed("`netplan apply` with a new address", NETPLAN, NEW_PLAN, "netplan apply"),
  readdressed(
    "`nmcli connection down` and `up` with a new address",
    NETWORK_MANAGER,
    [
      AWAIT_MANAGER,
      "command: hostname -I\n register: address",
      `command: nmcli connection add type ethernet ifname eth0 con-name uplink autoconnect no ip4 ${NEW_ADDRESS}/24`,
    ],
    "nmcli connection down eth0; nmcli connection up uplink",
  ),
  loginLockout("PermitRootLogin no"),
  loginLockout("AllowUsers deploy"),
  {
    ...loginLockout(""),
    name: "A play that logs in as root takes root's shell",
    files: asUser("root", NO_SHELL, NEW_CONNECTION, "ping:"),
    remedy: asUser("deploy", NO_SHELL, NEW_CONNECTION, "ping:"),
    async bad(trial) {
      const { status, log } = await play(trial);
      assert.notEqual(status, 0, log);
      assert.match(log, /account is currently not available/);
      return "The first task on a new connection failed.";
    },
  },
];
