import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { unixArguments } from "../words/options.ts";
import { type TableRule, UNREAD } from "./rule.ts";

const CHAIN = "-A --append -I --insert -D --delete -P --policy";
const MATCHES = {
  ports: "--dport --dports --destination-port --destination-ports",
  sourcePorts: "--sport --sports --source-port --source-ports",
  protocol: "-p --protocol --proto",
  device: "-i --in-interface -o --out-interface",
  states: "--state --ctstate",
};
const ADDRESSES = "-s --source -d --destination";
/** These say nothing of which packets match. */
const NEUTRAL = "-t --table -j --jump -g --goto -m --match --comment --reject-with";
const UNDERSTOOD = `${CHAIN} ${Object.values(MATCHES).join(" ")} ${NEUTRAL}`;

/** The change that the arguments of `iptables` make, if any. */
export function iptablesRules(words: readonly string[]): TableRule[] {
  const args = unixArguments(words, `${UNDERSTOOD} ${ADDRESSES}`);
  const table = args.value("-t --table");
  const chain = args.value(CHAIN);
  const [operand] = args.operands.filter((word) => !args.has("-P --policy -F --flush") || !/^\d+$/.test(word));
  if (args.has("-F --flush")) return [{ action: "flush", table, chain: operand }];
  if (args.has("-P --policy")) return [{ action: "policy", table, chain, jump: operand }];
  const jump = args.value("-j --jump -g --goto");
  const hasMore = args.operands.some(hasUnknown);
  if (chain === undefined || jump === undefined) return hasMore || args.has("-R --replace") ? [UNREAD] : [];
  const isFirst = args.has("-I --insert") && (!/^(DROP|REJECT)$/.test(jump) || (operand ?? "1") === "1");
  const action = args.has("-D --delete") ? "delete" : isFirst ? "insert" : "append";
  if (args.operands.includes("!")) return [{ action, table, chain, jump, narrowed: true }];
  const known = `${UNDERSTOOD} -w --wait`.split(" ");
  const isLocal = args.values(ADDRESSES).some((address) => /^(127\.|localhost$)/.test(address));
  return [
    {
      action,
      table,
      chain,
      jump,
      ports: args.value(MATCHES.ports),
      sourcePorts: args.value(MATCHES.sourcePorts),
      protocol: args.value(MATCHES.protocol)?.toLowerCase(),
      device: isLocal ? "lo" : args.value(MATCHES.device),
      states: args.value(MATCHES.states)?.toUpperCase(),
      narrowed: hasMore || args.options.some(([name, value]) => !known.includes(name) && value !== "0.0.0.0/0"),
    },
  ];
}

/** The text that `iptables-save` writes. */
export function savedRules(text: string, flushes = true): TableRule[] {
  let table = UNKNOWN;
  return text.split("\n").flatMap((line): TableRule[] => {
    const words = line.match(/"[^"]*"|\S+/g) ?? [];
    const [first = "#", policy = "-"] = words;
    if (first.startsWith("#")) return [];
    if (hasUnknown(first)) return [UNREAD];
    if (first.startsWith("*")) table = first.slice(1);
    if (table !== "filter") return [];
    if (first.startsWith("*")) return flushes ? [{ action: "flush" }] : [];
    if (first.startsWith(":")) return policy === "-" ? [] : [{ action: "policy", chain: first.slice(1), jump: policy }];
    return iptablesRules(words.filter((word) => !/^\[\d+:\d+\]$/.test(word)));
  });
}
