import { getOrAdd } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { holdsPort, refuses, type TableRule } from "./rule.ts";

/** A TCP packet of a connection that the host makes to a server. Its own port is one that the kernel picks. */
export interface Packet {
  readonly chain: "INPUT" | "OUTPUT";
  readonly serverPort: number;
  readonly state: "NEW" | "ESTABLISHED";
}

/** In the middle of the ports that Linux picks from. */
const CLIENT_PORT = 46_000;
const MAX_JUMPS = 16;

interface Entry<Source> {
  readonly rule: TableRule;
  readonly source: Source;
}

interface Chain<Source> {
  policy?: Entry<Source>;
  entries: Entry<Source>[];
}

/** A firewall that starts out empty and open. It remembers the source of each rule. */
export class Chains<Source> {
  private readonly byOwner = new Map<string | undefined, Map<string, Chain<Source>>>();

  apply(rule: TableRule, source: Source): void {
    const { action, owner, chain: name, table = "filter" } = rule;
    if (table !== "filter") return;
    if (action === "reset" && owner === undefined) this.byOwner.clear();
    const chains = getOrAdd(this.byOwner, owner, () => new Map<string, Chain<Source>>());
    for (const chain of name === undefined ? chains.values() : [getOrAdd(chains, name, () => ({ entries: [] }))]) {
      if (action === "append") chain.entries.push({ rule, source });
      if (action === "insert") chain.entries.unshift({ rule, source });
      if (action === "policy" || action === "reset") chain.policy = { rule, source };
      if (action === "flush" || action === "reset") chain.entries = [];
      if (action === "delete" && refuses(rule)) chain.entries = chain.entries.filter((it) => !refuses(it.rule));
    }
  }

  /** The rule or policy that is sure to refuse a packet. */
  refusalOf(packet: Packet): Entry<Source> | undefined {
    for (const chains of this.byOwner.values()) {
      const verdict = verdictIn(chains, packet.chain, packet, 0) ?? chains.get(packet.chain)?.policy;
      if (verdict && refuses(verdict.rule)) return verdict;
    }
    return undefined;
  }
}

/** The first rule that is sure to refuse the packet, or that may accept it. */
function verdictIn<Source>(
  chains: ReadonlyMap<string, Chain<Source>>,
  name: string,
  packet: Packet,
  depth: number,
): Entry<Source> | undefined {
  for (const entry of chains.get(name)?.entries ?? []) {
    const { jump = "" } = entry.rule;
    const match = matchOf(entry.rule, packet);
    if (match === "no" || /^(N?F?LOG|ULOG)$/.test(jump)) continue;
    const isFollowed = depth < MAX_JUMPS && (chains.get(jump)?.entries.length ?? 0) > 0;
    const verdict = isFollowed ? verdictIn(chains, jump, packet, depth + 1) : entry;
    if (verdict && (match === "yes" || !refuses(verdict.rule))) return verdict;
  }
  return undefined;
}

/** Whether a rule could let a packet through, in whatever chain a jump leads to it. */
export function mayAccept(rule: TableRule, packet: Packet): boolean {
  if (rule.action === "unread") return true;
  const isElsewhere = /^(INPUT|OUTPUT|FORWARD)$/.test(rule.chain ?? "") && rule.chain !== packet.chain;
  const accepts = rule.jump === "ACCEPT" || hasUnknown(rule.jump ?? "");
  return /^(append|insert)$/.test(rule.action) && accepts && !isElsewhere && matchOf(rule, packet) !== "no";
}

function matchOf(rule: TableRule, { chain, serverPort, state }: Packet): "yes" | "maybe" | "no" {
  const [from, to] = chain === "INPUT" ? [serverPort, CLIENT_PORT] : [CLIENT_PORT, serverPort];
  // A port's name may be a profile of ufw's.
  const tests: [string | undefined, (value: string) => boolean][] = [
    [rule.ports, (ports) => holdsPort(ports, to) || (to === serverPort && /salt/i.test(ports))],
    [rule.sourcePorts, (ports) => holdsPort(ports, from)],
    [rule.protocol, (protocol) => /\b(tcp|all|any|6|0)\b/.test(protocol)],
    [rule.states, (states) => states.includes(state)],
    [rule.device, (device) => device !== "lo"],
  ];
  if (tests.some(([value, holds]) => value !== undefined && !hasUnknown(value) && !holds(value))) return "no";
  return rule.narrowed || rule.device || tests.some(([value]) => hasUnknown(value ?? "")) ? "maybe" : "yes";
}
