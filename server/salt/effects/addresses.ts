import { hasUnknown } from "../../base/text/unknown.ts";
import { isUplink } from "../../syntax/commands/words/names.ts";
import { linesWritten } from "./sources.ts";
import type { Step } from "./step.ts";

const INTERFACE_FILES =
  /^\/etc\/(network\/interfaces|netplan|systemd\/network\b|sysconfig\/network(-scripts)?\/|NetworkManager\/system-connections)/;
const ADDRESSING = /addr|dhcp|static|bootproto|method/i;
/** How ifupdown, networkd, ifcfg files and NetworkManager name the interface that settings are for. */
const INTERFACE = /^\s*(?:iface +|(?:Name|DEVICE|interface-name) *= *"?)([^\s"]+)/gm;

/** Whether a step may give the host's first wired interface another address. */
export function setsAddress(step: Step): boolean {
  const { state, files, commands } = step;
  if (state.module === "network" && state.fun === "managed") return isUplink(state.name);
  if (commands.some(({ program, words }) => program === "nmcli" && words.some((word) => /^ip(v4\.|4$)/.test(word))))
    return true;
  if (!files.written.some((path) => INTERFACE_FILES.test(path))) return false;
  const text = linesWritten(step);
  if (text.trim() === "") return true;
  if (!ADDRESSING.test(text) && !hasUnknown(text)) return false;
  if (/^\s*type *= *(wifi|802-11-wireless|vpn|wireguard|vlan)\s*$/m.test(text)) return false;
  // netplan sorts its interfaces by kind.
  if (/\b(bridges|vlans|tunnels):/.test(text)) return /\b(ethernets|bonds):/.test(text);
  const names = [...text.matchAll(INTERFACE)].map(([, name = ""]) => name);
  return names.length === 0 || names.some((name) => isUplink(name) || hasUnknown(name) || name.includes("*"));
}
