import assert from "node:assert/strict";
import type { HostOptions } from "../../host.ts";
import { NO_MASTER } from "../../lab.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { assertFinished, assertHostLost, play, site, VERSION } from "./controller.ts";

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
  {
    rule: "ansible/network-restart-in-run",
    name: "`networking` restarts with a new address",
    version: VERSION,
    // Both halves take the same new address.
    lab: NO_MASTER,
    files: site(...READDRESS, "service: {name: networking, state: restarted}", "ping:"),
    remedy: site(
      ...READDRESS,
      "shell: sleep 2 && systemctl restart networking\n async: 120\n poll: 0",
      `set_fact: {ansible_host: "${NEW_ADDRESS}"}`,
      "wait_for_connection: {delay: 10}",
      "ping:",
    ),
    async bad(trial) {
      assertHostLost(await play(trial, IFUPDOWN));
      return "The task hung until ssh gave up, and the host was reported unreachable.";
    },
    async fixed(trial) {
      assertFinished(await play(trial, IFUPDOWN));
      return "The play went on at the new address.";
    },
  },
];
