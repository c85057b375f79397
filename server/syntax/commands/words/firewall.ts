import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Command } from "./command.ts";
import { unixArguments } from "./options.ts";

/**
 * - `deny`, `open`: what happens to traffic that no rule accepts.
 * - `catch-all`: a rule that refuses it, and unlike a policy goes with a flush.
 * - `allow`: SSH is, or may be, accepted. `keep`: connections that are already there are.
 * - `flush`: the rules go, and the policy stays.
 */
export interface FirewallChange {
  /** `replies` is the OUTPUT chain of iptables. */
  readonly tool: "ufw" | "iptables" | "replies";
  readonly change: "deny" | "open" | "catch-all" | "allow" | "keep" | "flush" | "enable" | "disable";
}

export type Change = FirewallChange["change"];

/** Whether a rule for these ports, or for all if it names none, may be one for SSH. */
export type CoversSsh = (ports: string | undefined) => boolean;

/** A rule of iptables, from its module or its command line. */
export interface TableRule {
  readonly table?: string;
  readonly chain?: string;
  readonly policy?: string;
  readonly flush: boolean;
  readonly jump?: string;
  readonly ports?: string;
  readonly protocol?: string;
  readonly device?: string;
  readonly states?: string;
  /** It matches on something besides. */
  readonly narrowed: boolean;
}

const IPTABLES_VALUED =
  "-t --table -A --append -I --insert -P --policy -j --jump -g -p --protocol --dport --dports --destination-port " +
  "--destination-ports -i --in-interface -o --out-interface --state --ctstate -m --match -s --source -d --comment --reject-with";

/** What a command of ufw or iptables changes. */
export function changesOfCommand({ program, words }: Command, isSsh: CoversSsh): FirewallChange[] {
  if (program === "ufw") return changesIn("ufw", ufwCommand(words.slice(1), isSsh));
  if (program === "iptables-restore") return changesIn("iptables", ["allow"]);
  return /^iptables(-legacy|-nft)?$/.test(program) ? changesOfRule(commandRule(words), isSsh) : [];
}

export function changesOfRule(rule: TableRule, isSsh: CoversSsh): FirewallChange[] {
  return [...changesIn("iptables", tableChanges(rule, isSsh)), ...changesIn("replies", replyChanges(rule))];
}

export function changesIn(tool: FirewallChange["tool"], changes: readonly Change[]): FirewallChange[] {
  return changes.map((change) => ({ tool, change }));
}

function ufwCommand(args: readonly string[], isSsh: CoversSsh): Change[] {
  if (args.includes("--dry-run")) return [];
  const words = args.filter((word) => !word.startsWith("-") && !/^(in|log|log-all|prepend)$/.test(word));
  const [verb = "", first = "", second = "incoming"] = words.slice(words[0] === "insert" ? 2 : 0);
  if (verb === "enable" || verb === "disable") return [verb];
  if (verb === "reset") return ["disable", "flush"];
  if (verb === "default") return second === "incoming" ? [/^(deny|reject)$/.test(first) ? "deny" : "open"] : [];
  if (!(/^(allow|limit)$/.test(verb) || hasUnknown(verb)) || first === "out" || (first === "on" && second === "lo"))
    return [];
  const named = words.findLastIndex((word) => word === "port" || word === "app");
  const ports = named >= 0 ? words[named + 1] : /^(from|to|on|proto|)$/.test(first) ? undefined : first;
  return isSsh(ports) ? ["allow"] : [];
}

function commandRule(words: readonly string[]): TableRule {
  const args = unixArguments(words.slice(1), IPTABLES_VALUED);
  const flush = args.has("-F --flush");
  const plain = /^(-[AIjtw]|--(append|insert|jump|table|wait|reject-with|comment))$/;
  const narrows = ([name, value]: readonly [string, string]): boolean =>
    !plain.test(name) && !(/^(-m|--match)$/.test(name) && value === "comment");
  return {
    table: args.value("-t --table"),
    chain: flush ? args.operands[0] : args.value("-A --append -I --insert -P --policy"),
    policy: args.has("-P --policy") ? args.operands[0] : undefined,
    flush,
    jump: args.has("-A --append -I --insert") ? args.value("-j --jump -g") : undefined,
    ports: args.value("--dport --dports --destination-port --destination-ports"),
    protocol: args.value("-p --protocol"),
    device: args.value("-i --in-interface -o --out-interface"),
    states: args.value("--state --ctstate"),
    narrowed: args.options.some(narrows) || args.operands.some(hasUnknown),
  };
}

function tableChanges(rule: TableRule, isSsh: CoversSsh): Change[] {
  const { table = "filter", chain = "INPUT", policy, jump } = rule;
  if (table !== "filter" || chain === "OUTPUT" || chain === "FORWARD") return [];
  if (rule.flush) return chain === "INPUT" ? ["flush"] : [];
  if (policy) return policy !== "DROP" ? ["open"] : chain === "INPUT" ? ["deny"] : [];
  if (!jump) return rule.narrowed && hasUnknown(chain) ? ["allow"] : [];
  if (jump === "DROP" || jump === "REJECT") return chain === "INPUT" && !rule.narrowed ? ["catch-all"] : [];
  if (jump === "LOG" || rule.device === "lo" || /^(udp|icmp)$/.test(rule.protocol ?? "") || !isSsh(rule.ports))
    return [];
  return rule.states && !rule.ports && !/NEW/.test(rule.states) ? ["keep"] : ["allow"];
}

/** SSH's replies go to a port that no rule can name, so a rule with a destination port is not for them. */
function replyChanges({ table = "filter", chain = "", policy, jump, device, ports, protocol }: TableRule): Change[] {
  if (table !== "filter" || !(chain === "OUTPUT" || hasUnknown(chain))) return [];
  if (policy) return policy !== "DROP" ? ["open"] : chain === "OUTPUT" ? ["deny"] : [];
  const isForOthers = device === "lo" || ports !== undefined || /^(udp|icmp)$/.test(protocol ?? "");
  return jump && !/^(DROP|REJECT|LOG)$/.test(jump) && !isForOthers ? ["allow"] : [];
}
