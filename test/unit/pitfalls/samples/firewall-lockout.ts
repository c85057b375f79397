import { forEachSpelling, named, type Samples, sls, state } from "../support/sample.ts";

const IN = "  # error: drops the master's replies";
const OUT = "  # error: drops the minion's connections to its master";

const marked = (text: string, mark: string) => text.replace(/^( {2}\w+\.\w+:)$/m, `$1${mark}`);
const policy = (chain: string, mark = "", ...args: string[]) =>
  marked(state("close", "iptables.set_policy", `chain: ${chain}`, "policy: DROP", ...args), mark);
const accept = (chain: string, matches: string) =>
  state("open", "iptables.append", `chain: ${chain}`, "jump: ACCEPT", ...matches.split("; "));
const REPLIES = accept("INPUT", "match: state; connstate: RELATED,ESTABLISHED");
const dropAll = (mark = "") => marked(state("rest", "iptables.append", "chain: INPUT", "jump: DROP"), mark);
const run = (text: string, mark = "") => state("act", "cmd.run", named(text + mark));
const file = (path: string, text: string, mark = "") =>
  `${path}:${mark}\n  file.managed:\n    - contents: |\n${text.replace(/^/gm, "        ")}\n`;

const saved = (rule: string) => `*filter\n:INPUT DROP [0:0]\n:OUTPUT ACCEPT [0:0]\n-A INPUT ${rule} -j ACCEPT\nCOMMIT`;
const ruleset = (rule: string) => `flush ruleset
table inet filter {
  set admins { type ipv4_addr; elements = { 192.0.2.1,
    192.0.2.2 } }
  chain input {
    type filter hook input priority filter; policy drop;
    iifname "lo" accept
    ${rule}
  }
}`;

export const samples: Samples = {
  ...forEachSpelling(
    ["protocol: tcp; dport: 22", "protocol: tcp; dports: [4505, 4506]", "in-interface: lo", "proto: icmp"],
    (matches) => sls(accept("INPUT", matches), policy("INPUT", IN)),
  ),
  ...forEachSpelling(
    [
      "match: conntrack; ctstate: ESTABLISHED",
      "match: state --state ESTABLISHED",
      "protocol: tcp; sport: '4505:4506'",
      "source: 192.0.2.10",
      "in-interface: eth1",
      "protocol: tcp; dport: '1024:65535'",
      "protocol: tcp; sport: {{ pillar['port'] }}",
    ],
    (matches) => sls(accept("INPUT", matches), policy("INPUT")),
  ),
  "out, with established connections only": sls(accept("OUTPUT", "connstate: ESTABLISHED"), policy("OUTPUT", OUT)),
  "out, with one port": sls(accept("OUTPUT", "protocol: tcp; dport: 4505"), policy("OUTPUT", OUT)),
  "out, with both ports": sls(accept("OUTPUT", "protocol: tcp; dports: 4505,4506"), policy("OUTPUT")),
  "the rule comes later in the run": sls(policy("INPUT"), REPLIES),
  "a file is fetched before the rule": {
    "init.sls": sls(
      policy("INPUT", '  # warning: "/etc/motd" can\'t fetch its file'),
      state("/etc/motd", "file.managed", "source: salt://motd"),
      REPLIES,
    ),
    motd: "Welcome",
  },
  "a last rule that drops": dropAll(IN),
  "a rule behind the last": sls(dropAll(IN), REPLIES),
  "a rule that is inserted before the last": sls(dropAll(), REPLIES.replace("append:", "insert:\n    - position: 1")),
  "a flush under the policy": sls(REPLIES, policy("INPUT", IN), state("empty", "iptables.flush", "chain: INPUT")),
  "a flush, and then the rules": sls(state("empty", "iptables.flush", "chain: INPUT"), REPLIES, policy("INPUT")),
  IPv6: policy("INPUT", "", "family: ipv6"),
  forwarding: policy("FORWARD"),
  "an unknown policy": state("close", "iptables.set_policy", "chain: INPUT", "policy: {{ pillar['policy'] }}"),
  "the rule is in another file": { "close.sls": policy("INPUT"), "open.sls": REPLIES },
  "the rule is in a branch": sls("{% if pillar.get('stateful') %}", REPLIES, "{% endif %}", policy("INPUT")),
  "rules from pillar": sls(
    "{% for rule in pillar.get('rules', []) %}",
    state("rule-{{ loop.index }}", "cmd.run", "name: iptables {{ rule }}"),
    "{% endfor %}",
    policy("INPUT"),
  ),
  "the master's own host": sls("salt-master: service.running", accept("INPUT", "in-interface: lo"), policy("INPUT")),
  "a script that can't be read": sls(run("/opt/site/firewall.sh"), policy("INPUT")),
  "module.run": `
    close:
      module.run:${IN}
        - iptables.set_policy:
          - chain: INPUT
          - policy: DROP`,
  "nftables states": sls(
    state("open", "nftables.append", "chain: input", "jump: accept", "proto: tcp", "dport: 22"),
    marked(state("close", "nftables.set_policy", "chain: input", "policy: drop"), IN),
  ),
  "nftables states with a rule for replies": sls(
    state("open", "nftables.append", "chain: input", "jump: accept", "match: state", "connstate: established,related"),
    state("close", "nftables.set_policy", "chain: input", "policy: drop"),
  ),
  ...forEachSpelling(
    [
      "iptables -A INPUT -p tcp --dport 22 -j ACCEPT && iptables -w -P INPUT DROP",
      "iptables -N END; iptables -A END -j LOG; iptables -A END -j REJECT; iptables -A INPUT -j END",
      "nft add chain inet filter input '{ type filter hook input priority 0; policy drop; }'",
    ],
    (text) => run(text, IN),
  ),
  ...forEachSpelling(
    [
      "iptables -I OUTPUT -p tcp --dport 4505:4506 -j DROP",
      "ufw default deny outgoing; ufw allow out 53; ufw --force enable",
      "firewall-cmd --panic-on",
    ],
    (text) => run(text, OUT),
  ),
  ...forEachSpelling(
    [
      "iptables -P INPUT DROP; iptables -A INPUT -m state --state ESTABLISHED -j ACCEPT",
      "iptables -P INPUT DROP; iptables -A INPUT -j SITE",
      "iptables -A INPUT -s 203.0.113.9 -j DROP; iptables -A INPUT -p tcp --dport 4505 -j DROP",
      "iptables -A INPUT -p tcp ! --syn -m state --state NEW -j DROP",
      "iptables -t nat -P OUTPUT DROP; ip6tables -P INPUT DROP",
      "iptables-restore < /root/rules; iptables -P INPUT DROP",
      "docker exec web iptables -P INPUT DROP",
      "ufw default deny incoming; ufw --force enable",
      "ufw default deny outgoing; ufw allow out 4505,4506/tcp; ufw --force enable",
      "ufw default deny outgoing; ufw allow out to 192.0.2.10",
      "firewall-cmd --set-default-zone=drop",
    ],
    run,
  ),
  "saved rules": sls(
    file("/etc/iptables/rules.v4", saved("-p tcp --dport 22"), IN),
    run("iptables-restore < /etc/iptables/rules.v4"),
  ),
  "saved rules that accept replies": file("/etc/iptables/rules.v4", saved("-m conntrack --ctstate ESTABLISHED")),
  "saved rules at another path": sls(
    file("/root/rules", saved("-p tcp --dport 22")),
    run("iptables-restore /root/rules", IN),
  ),
  "a delivered script": sls(
    file("/usr/local/sbin/firewall.sh", "#!/bin/sh\nIPT=/sbin/iptables\n$IPT -F\n$IPT -P INPUT DROP"),
    run("/usr/local/sbin/firewall.sh", IN),
  ),
  "a ruleset": file("/etc/nftables.conf", ruleset("ip saddr @admins tcp dport { 22, 443 } counter accept"), IN),
  ...forEachSpelling(
    [
      "ct state { established, related } accept",
      "ct state vmap { established : accept, invalid : drop }",
      "tcp sport 4505-4506 accept",
      'include "/etc/nftables.d/*.nft"',
      "jump common",
    ],
    (rule) => file("/etc/nftables.conf", ruleset(rule)),
  ),
};
