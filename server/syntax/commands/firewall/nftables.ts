import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { type TableRule, UNREAD } from "./rule.ts";

const OPENS_BLOCK = /^((add|create) )?(table|chain|set|map|flowtable)\b/;
const COMMAND =
  /^(?:(add|create|insert|replace|flush|delete|destroy) )?(table|chain|rule) (?:(ip6?|inet|arp|bridge|netdev) )?(\S+) ?(\S*) ?(.*)$/;
const VERDICT = /\b(?:(accept|drop|reject|return|queue)\b.*|(?:jump|goto) (\S+))$/;
const MATCHES = {
  ports: /\b(?:tcp|udp|th) dport (\S+)/,
  sourcePorts: /\b(?:tcp|udp|th) sport (\S+)/,
  protocol: /\b(?:ip protocol|meta l4proto) (\S+)/,
  device: /\b(?:meta )?[io]if(?:name)? (\S+)/,
  states: /\bct state (\S+)/,
};

/** nftables lets a chain have any name. By custom, one that has a hook is named after it. */
export function chainNamed(name: string): string {
  return /^(input|output|forward)$/i.test(name) ? name.toUpperCase() : name;
}

/** A file for `nft -f`, or the arguments of `nft` as one text. */
export function nftablesRules(text: string): TableRule[] {
  return statementsOf(text).flatMap((statement): TableRule[] => {
    if (statement === "flush ruleset") return [{ action: "reset" }];
    const [, verb = "add", kind, family, owner, name = "", rest = ""] = COMMAND.exec(statement) ?? [];
    if (!kind) return statement.startsWith("include ") || hasUnknown(statement.slice(0, 12)) ? [UNREAD] : [];
    if (family && family !== "ip" && family !== "inet") return [];
    const place = { owner, chain: name ? chainNamed(name) : undefined };
    if (verb === "flush") return [{ ...place, action: "flush" }];
    if (verb === "delete" || verb === "destroy") return [kind === "rule" ? UNREAD : { ...place, action: "reset" }];
    if (kind === "table") return name.startsWith("include") || hasUnknown(name) ? [UNREAD] : [];
    return inChain(rest, verb === "insert" ? "insert" : "append").map((rule) => ({ ...place, ...rule }));
  });
}

/** Each statement on one line, after the heads of the blocks that it lies in, as a command would spell it. */
function statementsOf(text: string): string[] {
  const statements: string[] = [];
  const heads: string[] = [];
  let current = "";
  let sets = 0;
  const end = (): void => {
    const [outer = "", inner] = heads;
    const head = inner?.startsWith("chain ") ? `${outer.replace("table", "chain")} ${inner.slice(6)}` : heads.join(" ");
    if (current.trim()) statements.push(`${head} ${current}`.replace(/\s+/g, " ").replace(/ ?, ?/g, ",").trim());
    current = "";
  };
  for (const [token] of text.replaceAll("\\\n", " ").matchAll(/"[^"\n]*"|#.*|[{};\n]|[^"#{};\n]+/g)) {
    if (token.startsWith("#")) continue;
    if (token === "{" && sets === 0 && OPENS_BLOCK.test(current.trim())) {
      heads.push(current.trim());
      current = "";
    } else if (token === "{") sets++;
    else if (token === "}" && sets > 0) sets--;
    else if (sets === 0 && /^[};\n]$/.test(token)) {
      end();
      if (token === "}") heads.pop();
    } else current += token.startsWith('"') ? token.slice(1, -1).replace(/\s/g, "_") : token;
  }
  end();
  return statements;
}

function inChain(statement: string, action: "append" | "insert"): TableRule[] {
  if (/^(type|comment)\b/.test(statement) && !/\bpolicy /.test(statement)) return [];
  const policy = /(?:^|^type .* )policy (\S+)$/.exec(statement)?.[1];
  if (policy) return [{ action: "policy", jump: policy.toUpperCase() }];
  const bare = statement.replace(/\b(comment|log prefix) \S+|\b(counter( packets \d+ bytes \d+)?|log)\b/g, "").trim();
  const verdict = VERDICT.exec(bare);
  if (/\bvmap\b|^include /.test(bare) || (!verdict && hasUnknown(bare))) return [UNREAD];
  if (!verdict) return [];
  const jump = verdict[1]?.toUpperCase() ?? verdict[2];
  const matches = bare.slice(0, verdict.index).replace(/[$@][\w-]+/g, UNKNOWN);
  if (/!=|[<>]| \. /.test(matches)) return [{ action, jump, narrowed: true }];
  const given = (name: keyof typeof MATCHES): string | undefined => MATCHES[name].exec(matches)?.[1];
  return [
    {
      action,
      jump,
      ports: given("ports")?.replaceAll("-", ":"),
      sourcePorts: given("sourcePorts")?.replaceAll("-", ":"),
      protocol: given("protocol") ?? /\b(tcp|udp|icmp(v6)?) [a-z]/.exec(matches)?.[1],
      device: /addr 127\./.test(matches) ? "lo" : given("device"),
      states: given("states")?.toUpperCase(),
      narrowed:
        Object.values(MATCHES)
          .reduce((left, match) => left.replace(match, ""), matches)
          .trim() !== "",
    },
  ];
}
