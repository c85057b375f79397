import assert from "node:assert/strict";
import { AFTER_JOB_IN_UNIT } from "../../../../server/salt/fixes/recipes/commands.ts";
import type { Scenario, Trial } from "../harness/scenario.ts";
import { runningVersion } from "./api.ts";
import { bootMinion, type MinionOptions } from "./minion.ts";
import { expectOf, expectSafe, failures } from "./outcome.ts";
import { FINISH, NEWER, OLDER, SERIES, type Series, sls } from "./states.ts";

const TOOLS = ["ifupdown", "iptables", "nftables", "ufw"];

/** A minion that can't reach its master gives up on a request after three minutes. These make that half a minute. */
const IMPATIENT = { request_channel_timeout: 10, return_retry_tries: 1, auth_timeout: 10, auth_tries: 1 };

const FETCH = `
  motd:
    file.managed:
      - name: /etc/motd
      - source: salt://motd`;

const tree = (...states: string[]) => ({ "main.sls": sls(...states, FINISH), motd: "Welcome\n" });

async function apply(trial: Trial, { version }: Series, options: MinionOptions = {}, patience?: number) {
  const config = trial.half === "bad" ? IMPATIENT : {};
  const minion = await bootMinion(trial, version, { packages: TOOLS, config, ...options });
  return { host: minion.host, outcome: await minion.apply({ patience: trial.half === "bad" ? 30 : patience }) };
}

const policy = (chain: string) => `
  close:
    iptables.set_policy:
      - chain: ${chain}
      - policy: DROP`;

const accept = (id: string, chain: string, ...matches: string[]) =>
  `${id}:\n  iptables.append:${[`chain: ${chain}`, ...matches, "jump: ACCEPT"].map((it) => `\n    - ${it}`).join("")}`;

const run = (id: string, command: string) => `${id}:\n  cmd.run:\n    - name: ${command}`;

const replies = (chain: string) => accept("replies", chain, "match: conntrack", "ctstate: ESTABLISHED");
const SSH = accept("ssh", "INPUT", "protocol: tcp", "dport: 22");
const FROM_MASTER = accept("from-master", "INPUT", "protocol: tcp", "sport: '4505:4506'");
const TO_MASTER = accept("to-master", "OUTPUT", "protocol: tcp", "dport: '4505:4506'");

const nftables = (rule: string) => [
  `
  /etc/nftables.conf:
    file.managed:
      - contents: |
          flush ruleset
          table inet filter {
            chain input {
              type filter hook input priority 0; policy drop;
              ${rule}
            }
          }`,
  run("load", "nft -f /etc/nftables.conf"),
];

function lockout(name: string, series: Series, bad: string[], remedy: string[]): Scenario {
  return {
    rule: "salt/firewall-lockout",
    name,
    version: series.version,
    files: tree(...bad),
    remedy: tree(...remedy),
    async bad(trial) {
      const { outcome } = await apply(trial, series);
      expectOf(outcome, outcome.finished && !outcome.version, "the run ends, and the minion no longer answers");
      return `${outcome.states ? "The job returned" : "The job's return was lost"}, and the minion no longer answers.`;
    },
    async fixed(trial) {
      const { host, outcome } = await apply(trial, series);
      assert.match(await host.run("nft list ruleset"), /policy drop/);
      return expectSafe(outcome, { restarts: 0 });
    },
  };
}

const UFW = run("close", "ufw default deny outgoing && ufw --force enable");

/** Connection tracking starts with the first rule that needs it, and learns of an idle connection only when the minion sends. */
const establishedOnly: Scenario = {
  ...lockout(
    "`INPUT` drops everything, and the remedy accepts only established connections",
    NEWER,
    [policy("INPUT")],
    [replies("INPUT"), policy("INPUT")],
  ),
  async fixed(trial) {
    const { outcome } = await apply(trial, NEWER, {}, 30);
    expectOf(outcome, outcome.states && !outcome.version, "the job returns, and the minion is silent at first");
    assert.equal(await runningVersion(trial.lab, trial.name, 480), NEWER.version);
    return "The job returned. The minion heard no job at first, and answered again by itself within eight minutes.";
  },
};

const closedForAWhile: Scenario = {
  ...lockout(
    "a file is fetched between the policy and the rule for replies",
    NEWER,
    [policy("INPUT"), FETCH, FROM_MASTER],
    [policy("INPUT"), FROM_MASTER, FETCH],
  ),
  async bad(trial) {
    const { outcome } = await apply(trial, NEWER);
    const failed = failures(outcome.states).map(({ __id__ }) => __id__);
    expectOf(outcome, failed.join() === "motd", "only the state that needs the master fails");
    return "The state that needed the master timed out and failed. The job returned once the rule was there.";
  },
};

/** The lab gives a host its address, and ifupdown takes it over at boot. */
const IFUPDOWN = {
  files: { "/etc/network/interfaces": "auto eth0\niface eth0 inet manual\n  down ip address flush dev eth0\n" },
};

/** Each host moves to an address of its own. */
const ADDRESS = `
  {% set net, _, own = salt['network.ip_addrs']('eth0')[0].rpartition('.') %}
  {% set address = net ~ '.' ~ (own | int + 100) %}`;

const READDRESS = `${ADDRESS}
  uplink:
    file.append:
      - name: /etc/network/interfaces
      - text: "  up ip address add {{ address }}/24 dev eth0"`;

const afterJob = (trigger: string) => `
  restart-network:
    cmd.run:
      - name: systemd-run --collect sh -c "${AFTER_JOB_IN_UNIT}; systemctl restart networking salt-minion"
      - order: last
      - onchanges:
        - ${trigger}: uplink`;

const managed = (more = "") => `${ADDRESS}
  uplink:
    network.managed:
      - name: eth0
      - type: eth
      - proto: static
      - ipaddr: {{ address }}
      - netmask: 255.255.255.0${more}`;

const WATCHES = "networking:\n  service.running:\n    - watch:\n      - file: uplink";

function restart(name: string, series: Series, bad: string[], remedy: string[]): Scenario {
  return {
    rule: "salt/network-restart-in-run",
    name,
    version: series.version,
    files: tree(...bad, FETCH),
    remedy: tree(...remedy, FETCH),
    async bad(trial) {
      const { outcome } = await apply(trial, series, { ...IFUPDOWN, config: {} });
      const waited = outcome.states?.find(({ __id__ }) => __id__ === "motd")?.duration ?? 0;
      expectOf(outcome, waited > 50_000 && !outcome.version, "the next fetch hangs, and the minion no longer answers");
      return "The next state that needed the master hung for a minute. The job returned, and the minion heard no further job.";
    },
    async fixed(trial) {
      const { host, outcome } = await apply(trial, series, IFUPDOWN);
      assert.match(await host.run("hostname -I"), /\.1\d\d\b/);
      return expectSafe(outcome).replace("came back", "came back at its new address");
    },
  };
}

export const scenarios: Scenario[] = [
  ...SERIES.map((series) =>
    restart("`networking` watches a new address", series, [READDRESS, WATCHES], [READDRESS, afterJob("file")]),
  ),
  restart(
    "`network.managed` gives a new address",
    OLDER,
    [managed()],
    [managed("\n      - noifupdown: True"), afterJob("network")],
  ),
  ...SERIES.map((series) =>
    lockout("`INPUT` drops all but SSH", series, [SSH, policy("INPUT")], [SSH, FROM_MASTER, policy("INPUT")]),
  ),
  lockout(
    "`OUTPUT` drops all but established connections",
    OLDER,
    [replies("OUTPUT"), policy("OUTPUT")],
    [TO_MASTER, policy("OUTPUT")],
  ),
  lockout(
    "nftables.conf drops all but SSH",
    NEWER,
    nftables("tcp dport 22 accept"),
    nftables("tcp sport 4505-4506 accept"),
  ),
  lockout(
    "ufw denies outgoing traffic",
    NEWER,
    [UFW],
    [run("to-master", "ufw allow out 4505:4506/tcp && ufw allow proto tcp from any port 4505:4506"), UFW],
  ),
  closedForAWhile,
  establishedOnly,
];
