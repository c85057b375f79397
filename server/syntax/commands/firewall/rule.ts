// What commands and files do to a firewall. iptables, nftables and ufw each have a reader, and all give rules in
// iptables' terms. ssh.ts says what those mean for SSH, and chains.ts for a connection that the host makes itself.

/** One change to a chain. Whatever it doesn't match on is left out. */
export interface TableRule {
  /**
   * `flush` leaves the policy, where `reset` takes that too. `insert` puts the rule first.
   * `unread` stands for rules that can't be seen, and so could be any.
   */
  readonly action: "append" | "insert" | "delete" | "policy" | "flush" | "reset" | "unread";
  /** One of iptables' tables. */
  readonly table?: string;
  /** `ufw`, or a table of nftables. A packet must get through each of these. */
  readonly owner?: string;
  readonly chain?: string;
  /** The target, or the policy. */
  readonly jump?: string;
  /** Lists have commas, and ranges a colon. */
  readonly ports?: string;
  readonly sourcePorts?: string;
  readonly protocol?: string;
  readonly device?: string;
  readonly states?: string;
  /** It matches on something besides. */
  readonly narrowed?: boolean;
}

export const UNREAD: TableRule = { action: "unread" };

export function refuses({ jump }: TableRule): boolean {
  return jump === "DROP" || jump === "REJECT";
}

export function matchesAll({ ports, sourcePorts, protocol, device, states, narrowed }: TableRule): boolean {
  return !(ports || sourcePorts || protocol || device || states || narrowed);
}

export function holdsPort(ports: string, port: number): boolean {
  return ports.split(",").some((range) => {
    const [from = "", to = from] = range.split(/[:-]/);
    return Number(from) <= port && port <= Number(to || 65_535);
  });
}
