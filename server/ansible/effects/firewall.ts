import { hasUnknown } from "../../base/text/unknown.ts";
import { unixArguments } from "../../syntax/commands/options.ts";
import type { Command } from "../../syntax/commands/read.ts";
import { textOf, valueAt } from "../../syntax/yaml/node.ts";
import { type Arguments, perStep, type Step } from "../run/step.ts";
import { isTrue, textOfData, textsOfData } from "../run/templating.ts";
import { readingsOf } from "./commands.ts";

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

type Change = FirewallChange["change"];

/** A rule of iptables, from its module or its command line. */
interface TableRule {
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

/** The changes of each call of a task. One call runs to its end, even if it cuts the connection on the way. */
export const firewallChanges = perStep((step): readonly (readonly FirewallChange[])[] => {
  const by = (tool: FirewallChange["tool"], changes: Change[]): FirewallChange[] =>
    changes.map((change) => ({ tool, change }));
  const isSsh = (ports: string | undefined): boolean => coversSsh(step, ports);
  const ofRule = (rule: TableRule): FirewallChange[] => [
    ...by("iptables", tableChanges(rule, isSsh)),
    ...by("replies", replyChanges(rule)),
  ];
  const ofCommand = ({ program, words }: Command): FirewallChange[] => {
    if (program === "ufw") return by("ufw", ufwCommand(words.slice(1), isSsh));
    if (program === "iptables-restore") return by("iptables", ["allow"]);
    return /^iptables(-legacy|-nft)?$/.test(program) ? ofRule(commandRule(words)) : [];
  };
  if (step.module === "ufw") return step.calls.map((args) => by("ufw", ufwModule(args, isSsh)));
  if (step.module === "iptables_state") return [by("iptables", ["allow"])];
  if (step.module !== "iptables") return readingsOf(step).map(({ commands }) => commands.flatMap(ofCommand));
  const calls = step.calls.filter((args) => args.ip_version !== "ipv6" && args.state !== "absent");
  return calls.map((args) => ofRule(moduleRule(args)));
});

/** A port that is unknown may be SSH's, and so may any port in a task that speaks of SSH. */
function coversSsh(step: Step, ports: string | undefined): boolean {
  if (ports === undefined || hasUnknown(ports) || /ssh/i.test(ports)) return true;
  const { comment, port, destination_port, cmd } = step.task.args;
  const words = [valueAt(step.task.node, "name"), comment, port, destination_port, cmd];
  if (!step.loops && words.some((it) => /ssh/i.test((typeof it === "string" ? it : textOf(it)) ?? ""))) return true;
  const own = Number(step.port ?? 22);
  return ports.split(",").some((range) => {
    const [from = 0, to = from] = range
      .replace(/\/\w+$/, "")
      .split(":")
      .map(Number);
    return !range.endsWith("/udp") && [22, own].some((port) => from <= port && port <= to);
  });
}

function ufwModule(args: Arguments, isSsh: (ports: string | undefined) => boolean): Change[] {
  const changes: Change[] = [];
  const incoming = !/^(out|outgoing|routed)$/.test(String(args.direction)) && !isTrue(args.route);
  const policy = textOfData(args.default ?? args.policy);
  const rule = textOfData(args.rule);
  if (args.state === "enabled") changes.push("enable");
  if (args.state === "disabled" || args.state === "reset") changes.push("disable");
  if (args.state === "reset") changes.push("flush");
  if (policy && incoming && !hasUnknown(String(args.direction)))
    changes.push(/^(deny|reject)$/.test(policy) ? "deny" : "open");
  if (rule && incoming && !/^(deny|reject)$/.test(rule) && !isTrue(args.delete)) {
    const elsewhere =
      (args.proto ?? args.protocol) === "udp" || (args.interface ?? args.if ?? args.interface_in) === "lo";
    if (!elsewhere && isSsh(textOfData(args.port ?? args.to_port ?? args.name ?? args.app))) changes.push("allow");
  }
  return changes;
}

function ufwCommand(args: readonly string[], isSsh: (ports: string | undefined) => boolean): Change[] {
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

function moduleRule(args: Arguments): TableRule {
  const plain = /^(chain|jump|table|action|rule_num|comment|reject_with|state|ip_version|wait)$/;
  return {
    table: textOfData(args.table),
    chain: textOfData(args.chain),
    policy: textOfData(args.policy),
    flush: isTrue(args.flush),
    jump: textOfData(args.jump ?? args.goto) ?? (args.reject_with ? "REJECT" : undefined),
    ports: textsOfData(args.destination_port ?? args.destination_ports).join() || undefined,
    protocol: textOfData(args.protocol),
    device: textOfData(args.in_interface ?? args.out_interface),
    states: textsOfData(args.ctstate).join() || undefined,
    narrowed: Object.keys(args).some((key) => !plain.test(key) && args[key] !== undefined),
  };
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

function tableChanges(rule: TableRule, isSsh: (ports: string | undefined) => boolean): Change[] {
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
