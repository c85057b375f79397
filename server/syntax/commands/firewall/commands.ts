import type { Command } from "../words/command.ts";
import { unixArguments } from "../words/options.ts";
import { hostPath } from "../words/paths.ts";
import { iptablesRules, savedRules } from "./iptables.ts";
import { nftablesRules } from "./nftables.ts";
import { type TableRule, UNREAD } from "./rule.ts";
import { ufwRules } from "./ufw.ts";

/** The text of a file of the host, where that is known. */
type Files = (path: string) => string | undefined;

/** What a command does to the firewall for IPv4. */
export function rulesOfCommand({ program, words, input, directory }: Command, files?: Files): TableRule[] {
  if (!/^(iptables|nft$|ufw$)/.test(program)) return [];
  const args = words.slice(1);
  const loaded = (path: string | undefined, read: (text: string) => TableRule[]): TableRule[] => {
    const text = path === undefined || path === "-" ? input : files?.(hostPath(directory, path));
    return text === undefined ? [UNREAD] : read(text);
  };
  if (program === "ufw") return ufwRules(args);
  if (program === "nft") {
    const given = unixArguments(args, "-f --file -I --includepath -D --define", "wrapper");
    if (given.has("-c --check")) return [];
    const file = given.value("-f --file");
    return file === undefined ? nftablesRules(given.operands.join(" ")) : loaded(file, nftablesRules);
  }
  if (program.endsWith("-restore")) {
    const given = unixArguments(args, "-T --table");
    if (given.has("-t --test")) return [];
    return loaded(given.operands.at(-1), (text) => savedRules(text, !given.has("-n --noflush")));
  }
  return /^iptables(-legacy|-nft)?$/.test(program) ? iptablesRules(args) : [];
}

/** The files that a host loads its rules from at boot, each with its reader. */
const RULE_FILES: readonly (readonly [RegExp, (text: string) => TableRule[]])[] = [
  [/^\/etc\/(iptables\/(rules\.v4|iptables\.rules)|sysconfig\/iptables)$/, savedRules],
  [/^\/etc\/(sysconfig\/)?nftables\.conf$/, nftablesRules],
];

export function readerOfRuleFile(path: string): ((text: string) => TableRule[]) | undefined {
  return RULE_FILES.find(([pattern]) => pattern.test(path))?.[1];
}
