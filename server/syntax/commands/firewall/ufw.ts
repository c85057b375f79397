import { hasUnknown } from "../../../base/text/unknown.ts";
import { type TableRule, UNREAD } from "./rule.ts";

const TARGETS: Readonly<Record<string, string>> = { allow: "ACCEPT", limit: "ACCEPT", deny: "DROP", reject: "REJECT" };
const CHAINS: Readonly<Record<string, string>> = { incoming: "INPUT", outgoing: "OUTPUT", routed: "FORWARD" };
const KEYWORD = /^(on|from|to|proto|port|app|comment)$/;

/** The first word of a command of ufw, such as `enable`. A dry run has none. */
export function ufwVerb(args: readonly string[]): string | undefined {
  return args.includes("--dry-run") ? undefined : args.find((word) => !word.startsWith("-"));
}

/** The rule or the default that the arguments of `ufw` set. */
export function ufwRules(args: readonly string[]): TableRule[] {
  const first = ufwVerb(args);
  if (first === undefined) return [];
  const words = args.filter((word) => !word.startsWith("-") && !/^(in|out|log|log-all)$/.test(word));
  const [verb = "", ...rest] = words.slice(first === "insert" ? 2 : /^(prepend|delete)$/.test(first) ? 1 : 0);
  if (verb === "default") {
    const [policy = "", direction = "incoming"] = rest;
    return [{ action: "policy", owner: "ufw", chain: CHAINS[direction] ?? direction, jump: TARGETS[policy] ?? policy }];
  }
  if (hasUnknown(verb)) return [UNREAD];
  if (!Object.hasOwn(TARGETS, verb)) return [];
  const action = first === "delete" ? first : first === verb ? "append" : "insert";
  const chain = args.includes("out") ? "OUTPUT" : "INPUT";
  return [{ action, owner: "ufw", chain, jump: TARGETS[verb], ...matchesOf(rest) }];
}

/** `22/tcp`, or `on eth0 from 10.0.0.0/8 to any port 22 proto tcp`. */
function matchesOf(words: readonly string[]): Omit<TableRule, "action"> {
  const given = new Map<string, string>();
  let side = "to";
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "from" || word === "to") side = word;
    if (KEYWORD.test(word)) given.set(/^(port|app)$/.test(word) ? `${side} port` : word, words[++index] ?? "");
    else given.set("to port", word);
  }
  const [ports, protocol = given.get("proto")] = given.get("to port")?.split("/") ?? [];
  const narrowed = ["from", "to"].some((name) => (given.get(name) ?? "any") !== "any");
  return { ports, sourcePorts: given.get("from port"), protocol, device: given.get("on"), narrowed };
}
