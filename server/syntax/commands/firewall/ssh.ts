import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Command } from "../words/command.ts";
import { rulesOfCommand } from "./commands.ts";
import { matchesAll, refuses, type TableRule } from "./rule.ts";
import { ufwVerb } from "./ufw.ts";

/**
 * - `deny`, `open`: what happens to traffic that no rule accepts.
 * - `catch-all`: a rule that refuses it, and unlike a policy goes with a flush.
 * - `allow`: SSH is, or may be, accepted. `keep`: connections that are already there are.
 * - `flush`: the rules go, and the policy stays.
 */
export interface FirewallChange {
  /** `iptables` stands for nftables too, and `replies` is their OUTPUT chain. */
  readonly tool: "ufw" | "iptables" | "replies";
  readonly change: "deny" | "open" | "catch-all" | "allow" | "keep" | "flush" | "enable" | "disable";
}

export type Change = FirewallChange["change"];

/** Whether a rule for these ports, or for all if it names none, may be one for SSH. */
export type CoversSsh = (ports: string | undefined) => boolean;

/** What a command of ufw, iptables or nftables changes. */
export function changesOfCommand(command: Command, isSsh: CoversSsh): FirewallChange[] {
  const rules = rulesOfCommand(command);
  if (command.program !== "ufw") return rules.flatMap((rule) => changesOfRule(rule, isSsh));
  const verb = ufwVerb(command.words.slice(1));
  if (verb === "enable" || verb === "disable") return changesIn("ufw", [verb]);
  return changesIn("ufw", verb === "reset" ? ["disable", "flush"] : rules.flatMap((rule) => ufwChanges(rule, isSsh)));
}

export function changesOfRule(rule: TableRule, isSsh: CoversSsh): FirewallChange[] {
  return [...changesIn("iptables", tableChanges(rule, isSsh)), ...changesIn("replies", replyChanges(rule))];
}

export function changesIn(tool: FirewallChange["tool"], changes: readonly Change[]): FirewallChange[] {
  return changes.map((change) => ({ tool, change }));
}

function ufwChanges(rule: TableRule, isSsh: CoversSsh): Change[] {
  if (rule.action === "unread") return ["allow"];
  if (rule.chain !== "INPUT" || rule.action === "delete") return [];
  if (rule.action === "policy") return [refuses(rule) ? "deny" : "open"];
  return !refuses(rule) && rule.device !== "lo" && rule.protocol !== "udp" && isSsh(rule.ports) ? ["allow"] : [];
}

function tableChanges(rule: TableRule, isSsh: CoversSsh): Change[] {
  const { action, table = "filter", chain = "INPUT", jump } = rule;
  if (table !== "filter" || chain === "OUTPUT" || chain === "FORWARD" || action === "delete") return [];
  if (action === "unread") return ["allow"];
  if (action === "flush") return chain === "INPUT" ? ["flush"] : [];
  if (action === "reset") return chain === "INPUT" ? ["open", "flush"] : [];
  if (action === "policy") return jump !== "DROP" ? ["open"] : chain === "INPUT" ? ["deny"] : [];
  if (!jump) return rule.narrowed && hasUnknown(chain) ? ["allow"] : [];
  if (refuses(rule)) return chain === "INPUT" && matchesAll(rule) ? ["catch-all"] : [];
  if (jump === "LOG" || rule.device === "lo" || /^(udp|icmp)$/.test(rule.protocol ?? "") || !isSsh(rule.ports))
    return [];
  return rule.states && !rule.ports && !/NEW/.test(rule.states) ? ["keep"] : ["allow"];
}

/** SSH's replies go to a port that no rule can name, so a rule with a destination port is not for them. */
function replyChanges({ action, table = "filter", chain = "", jump, device, ports, protocol }: TableRule): Change[] {
  if (table !== "filter" || !(chain === "OUTPUT" || hasUnknown(chain)) || action === "delete") return [];
  if (action === "policy") return jump !== "DROP" ? ["open"] : chain === "OUTPUT" ? ["deny"] : [];
  const isForOthers = device === "lo" || ports !== undefined || /^(udp|icmp)$/.test(protocol ?? "");
  return jump && !/^(DROP|REJECT|LOG)$/.test(jump) && !isForOthers ? ["allow"] : [];
}
