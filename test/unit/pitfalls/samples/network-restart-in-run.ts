import { forEachSpelling, LAST, LATER, named, type Samples, sls, state } from "../support/sample.ts";

const PLAN = state(
  "plan",
  "file.managed",
  "name: /etc/netplan/60-fixed.yaml",
  "contents: 'network: {ethernets: {eth0: {dhcp4: true}}}'",
);
const ON_PLAN = "onchanges:\n  - file: plan";
const applying = (text: string, ...args: string[]) =>
  sls(PLAN, state("act", "cmd.run", named(text), ON_PLAN, ...args), LATER);

export const samples: Samples = {
  ...forEachSpelling(["networking", "network", "NetworkManager", "systemd-networkd"], (service) =>
    sls(
      PLAN,
      `
      ${service}:
        service.running:  # warning: restarts ${service} while "later" must still run
          - watch:
            - file: plan`,
      LATER,
    ),
  ),
  ...forEachSpelling(
    [
      "netplan apply",
      "ifdown eth0 && ifup eth0",
      "systemctl stop networking; systemctl start networking",
      "nmcli con down eth0; nmcli con up eth0",
      "/etc/init.d/networking restart",
      "systemd-run --on-active=5 netplan apply",
    ],
    (text) => applying(`${text}  # warning: If the address changes`),
  ),
  "an interface that stays down": applying("ip link set eth0 down  # warning: nothing brings it up again"),
  "network.managed": `
    eth0:
      network.managed:  # warning: before the job has returned. If the address changes, the minion loses its master for minutes. Give it "noifupdown: True"
        - type: eth
        - proto: dhcp`,
  "a run that sets no address": `
    system:
      network.system:  # info: Give it "require_reboot: True"
        - hostname: web1`,
  "a bridge beside the uplink": applying("netplan apply  # info: If the address").replace(
    "ethernets: {eth0",
    "bridges: {lxc0",
  ),
  "a wireless connection": `
    /etc/NetworkManager/system-connections/guest.nmconnection:
      file.managed:
        - contents: [type=wifi, method=auto]
    NetworkManager:
      service.running:  # info: If the address
        - watch:
          - file: /etc/NetworkManager/system-connections/guest.nmconnection`,
  "a later state under the same id": sls(
    PLAN,
    `
    act:
      cmd.run:
        - name: netplan apply  # warning: while its module.run must still run
      module.run:
        - saltutil.refresh_grains: []`,
  ),
  "settings that wait": sls(
    state("eth0", "network.managed", "type: eth", "proto: dhcp", "noifupdown: True"),
    state("system", "network.system", "hostname: web1", "require_reboot: True"),
  ),
  ...forEachSpelling(["eth1", "eth0.20", "dummy0", "{{ pillar['link'] }}"], (name) =>
    state("link", "network.managed", `name: ${name}`, "type: eth", "proto: dhcp"),
  ),
  "a service that is only kept running, reloaded or retired": sls(
    PLAN,
    state("networking", "service.running", "require:\n  - file: plan"),
    state("systemd-networkd", "service.running", "reload: True", "watch:\n  - file: plan"),
    state("NetworkManager", "service.dead", "enable: False"),
  ),
  "put off, and last": applying("systemd-run --on-active=30 netplan apply", LAST),
  "after the job": applying("while kill -0 $PPID; do sleep 1; done; netplan apply", "bg: True"),
};
