import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { readerOfRuleFile, rulesOfCommand } from "../../syntax/commands/firewall/commands.ts";
import { iptablesRules } from "../../syntax/commands/firewall/iptables.ts";
import { chainNamed } from "../../syntax/commands/firewall/nftables.ts";
import { type TableRule, UNREAD } from "../../syntax/commands/firewall/rule.ts";
import { ufwRules } from "../../syntax/commands/firewall/ufw.ts";
import type { Command } from "../../syntax/commands/read.ts";
import type { State } from "../compile/model.ts";
import { CONTROL, keywordsOf } from "./arguments.ts";
import type { SaltCall } from "./calls.ts";
import { wholeTextsOf } from "./contents.ts";
import { linesWritten } from "./sources.ts";
import type { Step } from "./step.ts";

type Keywords = Readonly<Record<string, unknown>>;

/** Other files that hold rules, and programs that make them. */
const ELSEWHERE = /ip6?tables|nftables|\.nft$|ufw\/.*\.rules|firewall|ferm|shorewall|netfilter/;

/** What a step does to the host's firewall for IPv4: by a state, a function, a command or a file of rules. */
export function firewallRulesOf(step: Step): TableRule[] {
  const { state } = step;
  if (state.module === "iptables" || state.module === "nftables")
    return rulesOfFunction(state.module, state.fun, keywordsOf(state));
  if (state.module === "ufw") return rulesOfUfwState(state);
  if (state.module === "file") return rulesOfFile(step);
  if (step.calls.length === 0) return [];
  const ofCommands = step.commands.flatMap((command) => rulesRunBy(step, command));
  return [...step.calls.flatMap(rulesOfCall), ...ofCommands, ...(step.limit ? [UNREAD] : [])];
}

/** Whether a step may bring rules that `firewallRulesOf` doesn't give. */
export function mayHideRules(step: Step): boolean {
  const { module, fun, name } = step.state;
  if (module === "file") {
    if (fun === "absent" || fun === "directory" || !ELSEWHERE.test(name) || readerOfRuleFile(name)) return false;
    return name.includes("ufw/") || /^\s*$|established|450[56]|include|addr| -[sd] |\uFDD0/i.test(linesWritten(step));
  }
  if (module === "service") return fun === "running" && /firewall|ferm|shorewall/.test(name);
  const isUnread = ({ program, words }: Command): boolean =>
    hasUnknown(program) ||
    words.includes("--direct") ||
    (!/^(ip6?tables|nft|ufw|firewall-cmd)/.test(program) && ELSEWHERE.test(words[0] ?? ""));
  return module === "firewalld" || step.commands.some(isUnread);
}

function rulesRunBy(step: Step, command: Command): TableRule[] {
  if (command.program === "firewall-cmd") return panicRules(command.words);
  // ufw accepts replies before any rule of the user's.
  if (command.program === "ufw") return rulesOfCommand(command).filter(({ chain }) => chain !== "INPUT");
  // The file's own state answers for what is in it.
  const isOwnFile = ({ files }: Step): boolean => files.written.some(readerOfRuleFile);
  const textAt = (path: string): string | undefined =>
    step.stepCache.filesOf(step.run).at(path, step.state)[0]?.script?.text;
  const rules = rulesOfCommand(command, textAt);
  const loadsFile = command.program.endsWith("-restore") || (command.program === "nft" && command.words.includes("-f"));
  return loadsFile && step.all.some(isOwnFile) ? [] : rules;
}

/** firewalld lets a host's own connections through in every zone, and only its panic mode stops them. */
function panicRules(words: readonly string[]): TableRule[] {
  const jump = words.includes("--panic-on") ? "DROP" : words.includes("--panic-off") ? "ACCEPT" : undefined;
  return jump ? [{ action: "policy", owner: "firewalld", chain: "OUTPUT", jump }] : [];
}

function rulesOfFile(step: Step): TableRule[] {
  const read = readerOfRuleFile(step.state.name);
  if (!read || step.state.fun === "absent") return [];
  const [file] = wholeTextsOf(step);
  // A loop or a branch may write more rules than one rendering shows.
  return file && !file.typed.includes("{%") ? read(file.text) : [UNREAD];
}

function rulesOfCall({ fun, args, kwargs }: SaltCall): TableRule[] {
  const [module = "", name = ""] = fun.split(".");
  if (module !== "iptables" && module !== "nftables") return [];
  const [table, chain, policy] = args;
  if (name === "set_policy" || name === "flush")
    return rulesOfFunction(module, name, { table, chain, policy, ...kwargs });
  return name === "append" || name === "insert" ? [UNREAD] : [];
}

/** The arguments of a state that are no options of iptables. */
const OWN = /^(name|names|table|family|chain|save|save_filename|position|full|command|comment|match|reject-with)$/;
const OPTIONS: Readonly<Record<string, string>> = {
  connstate: "state",
  if: "in-interface",
  of: "out-interface",
  target: "jump",
};

function rulesOfFunction(module: string, fun: string, given: Keywords): TableRule[] {
  if (Array.isArray(given.rules)) return given.rules.flatMap((rule) => rulesOfFunction(module, fun, Object(rule)));
  const text = (name: string): string | undefined => (given[name] == null ? undefined : [given[name]].flat().join());
  if (given.rules !== undefined || hasUnknown(`${text("family")}${text("table")}`)) return [UNREAD];
  if (/6/.test(text("family") ?? "")) return [];
  const table = text("table") ?? "filter";
  const chain = text("chain");
  const place =
    module === "iptables" ? { table, chain } : { owner: table, chain: chain === undefined ? chain : chainNamed(chain) };
  if (fun === "flush") return [{ ...place, action: "flush" }];
  if (fun === "set_policy") return [{ ...place, action: "policy", jump: text("policy")?.toUpperCase() }];
  if (!/^(append|insert|delete)$/.test(fun)) return [];
  const options = Object.keys(given).flatMap((name) => {
    if (OWN.test(name) || CONTROL.test(name)) return [];
    const option = `--${Object.hasOwn(OPTIONS, name) ? OPTIONS[name] : name}`;
    const value = (text(name) ?? "").replace(/^(accept|drop|reject|log)$/, (target) => target.toUpperCase());
    return /^(!|not )/.test(value) ? ["!"] : [`${option}=${value.replace(/[{}\s]/g, "")}`];
  });
  // `match` may bring options of its own.
  const matches = (text("match") ?? "").split(/\s+/).slice(1);
  const position = fun === "insert" ? [text("position") ?? "1"] : [];
  const rules = iptablesRules([`--${fun}`, chain ?? UNKNOWN, ...position, ...options, ...matches]);
  return rules.map((rule) => ({ ...rule, ...place }));
}

/** Salt has no states for ufw. These are the ones of its formula. */
function rulesOfUfwState(state: State): TableRule[] {
  const given = keywordsOf(state);
  const outgoing = state.fun === "default_outgoing" ? (given.default ?? state.name) : given.default_outgoing;
  if (typeof outgoing === "string") return ufwRules(["default", outgoing, "outgoing"]);
  return /\bout|450[56]|salt|\uFDD0/i.test(JSON.stringify([state.name, given])) ? [UNREAD] : [];
}
