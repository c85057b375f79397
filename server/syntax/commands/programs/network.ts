import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Call, Programs } from "../shell/call.ts";
import { isUplink } from "../words/names.ts";
import { isAmong, unixArguments } from "../words/options.ts";

type Change = "stop" | "start";

/** Any other link is taken not to carry the run. Rules decide what to make of an unknown one. */
export function actOnLink(call: Call, name: string, action: Change): void {
  if (action === "start" || isUplink(name) || hasUnknown(name))
    call.does({ lifeline: "network", action, name, isLink: true, platform: "unix" });
}

function actOnAll(call: Call, action: Change | "restart"): void {
  call.does({ lifeline: "network", action, name: "the network", isLink: true, platform: "unix" });
}

function actOnLinks(call: Call, names: readonly string[], action: Change): void {
  if (names.includes("all")) actOnAll(call, action);
  else for (const name of names) actOnLink(call, name.replace(/=.*/, ""), action);
}

function ifupdown(call: Call): void {
  const args = unixArguments(call.args, "-i --interfaces -X --exclude --allow -o --state-dir");
  if (args.has("-n --no-act -h --help -V --version")) return;
  const isAll = args.has("-a --all") && !args.values("-X --exclude --allow").some((it) => !/^(lo|auto)$/.test(it));
  actOnLinks(call, isAll ? ["all"] : args.operands, call.program === "ifup" ? "start" : "stop");
}

/** nmcli and ip take any start of a word for it. */
function abbreviates(word: string | undefined, whole: string): boolean {
  return !!word && whole.startsWith(word);
}

function nmcli(call: Call): void {
  const [object, verb = "", ...rest] = unixArguments(call.args, "-w --wait -f --fields -g -m -c -e").operands;
  const names = rest.filter((word) => !isAmong(word, "id ifname"));
  if (abbreviates(object, "networking")) {
    if (isAmong(verb, "on off")) actOnAll(call, verb === "on" ? "start" : "stop");
  } else if (abbreviates(object, "connection") || abbreviates(object, "device")) {
    if (isAmong(verb, "down disconnect")) actOnLinks(call, names, "stop");
    if (isAmong(verb, "up connect")) actOnLinks(call, names, "start");
  }
}

function ip(call: Call): void {
  const args = unixArguments(call.args, "-n -f");
  const [object, verb, ...rest] = args.operands;
  const [name = "", ...settings] = rest.filter((word) => word !== "dev");
  if (args.has("-n -6")) return;
  if (abbreviates(object, "link") && abbreviates(verb, "set")) setLink(call, name, settings);
  if (abbreviates(object, "address") && verb === "flush" && settings.length === 0) actOnLink(call, name, "stop");
  if (abbreviates(object, "address") && verb === "add") actOnLink(call, settings.at(-1) ?? "", "start");
}

function setLink(call: Call, name: string, settings: readonly string[]): void {
  if (settings.includes("down")) actOnLink(call, name, "stop");
  if (settings.includes("up")) actOnLink(call, name, "start");
}

export const NETWORK: Programs = {
  "ifup ifdown": ifupdown,
  nmcli,
  ip,
  ifconfig: (call) => setLink(call, call.args[0] ?? "", call.args.slice(1)),
  netplan: (call) => {
    const args = unixArguments(call.args);
    if (args.operands[0] === "apply" && !args.has("-h --help")) actOnAll(call, "restart");
  },
  "networkctl wicked": (call) => {
    const [verb, ...names] = unixArguments(call.args).operands;
    if (isAmong(verb, "down ifdown")) actOnLinks(call, names, "stop");
    if (isAmong(verb, "up ifup")) actOnLinks(call, names, "start");
  },
};
