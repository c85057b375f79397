import { hasUnknown } from "../../base/text/unknown.ts";
import type { Resource } from "../evaluate/catalog.ts";

/** A rule of the puppetlabs-firewall module, or the policy of a chain. */
export interface FirewallRule {
  readonly resource: Resource;
  /** Rules meet only within one chain of one IP version. */
  readonly chain: string;
  readonly verdict: "accept" | "drop";
  /** It decides the fate of the run's own connection, or of SSH. */
  readonly coversLifeline: boolean;
}

const LIFELINE_PORTS = [22, 8140];
const PORTS = ["dport", "sport", "port"];
const STATES = ["state", "ctstate"];
/** The attributes that don't narrow what a rule matches. */
const GENERAL = new Set(
  "name ensure action jump reject chain table provider protocol proto before require notify subscribe tag alias loglevel".split(
    " ",
  ),
);
const ANYWHERE = ["0.0.0.0/0", "::/0"];

export function firewallRuleOf(resource: Resource): FirewallRule | undefined {
  if (resource.text("ensure") === "absent") return undefined;
  if (resource.type === "firewallchain") {
    const [, name, version] = /^(INPUT|OUTPUT):filter:IPv([46])$/.exec(resource.subject) ?? [];
    const drops = name && resource.text("policy") === "drop";
    return drops ? { resource, chain: `${name} ${version}`, verdict: "drop", coversLifeline: true } : undefined;
  }
  const name = resource.text("chain") ?? "INPUT";
  const target = (resource.text("jump") ?? resource.text("action") ?? "").toLowerCase();
  const verdict = target === "accept" ? target : target === "drop" || target === "reject" ? "drop" : undefined;
  if (!verdict || !["INPUT", "OUTPUT"].includes(name) || (resource.text("table") ?? "filter") !== "filter")
    return undefined;
  const version = /6/.test(resource.text("protocol") ?? resource.text("provider") ?? "") ? 6 : 4;
  return { resource, chain: `${name} ${version}`, verdict, coversLifeline: coversLifeline(resource, verdict) };
}

/** A drop must be sure to hit the lifeline; for an accept it is enough that it may. */
function coversLifeline(resource: Resource, verdict: FirewallRule["verdict"]): boolean {
  const narrows = (attribute: string): boolean => {
    const values = resource.texts(attribute);
    if (values.length === 0 || GENERAL.has(attribute) || ANYWHERE.includes(values.join())) return false;
    if (verdict === "accept" && values.some(hasUnknown)) return false;
    if (PORTS.includes(attribute)) return !values.some(holdsLifelinePort);
    if (STATES.includes(attribute)) return !values.some((state) => /ESTABLISHED|NEW/.test(state));
    return verdict === "drop" || values.includes("lo");
  };
  return ["all", "tcp"].includes(resource.text("proto") ?? "tcp") && ![...resource.settings.keys()].some(narrows);
}

function holdsLifelinePort(ports: string): boolean {
  const [low = 0, high = low] = ports.replace("ssh", "22").split(/[-:]/).map(Number);
  return LIFELINE_PORTS.some((port) => low <= port && port <= high);
}

export function namesPorts({ settings }: Resource): boolean {
  return PORTS.some((attribute) => settings.has(attribute));
}

/** Whether these accept rules keep both the connections that are open and new ones for SSH. */
export function keepLifelines(accepts: readonly Resource[]): boolean {
  const anyHas = (attributes: readonly string[], pattern: RegExp): boolean =>
    accepts.some((rule) => attributes.flatMap((name) => rule.texts(name)).some((value) => pattern.test(value)));
  return anyHas(STATES, /ESTABLISHED/) && anyHas(PORTS, /^(22|ssh)$/);
}

/** It deletes the rules that the catalog doesn't hold. */
export function isPurge(resource: Resource): boolean {
  const purged = resource.type === "resources" ? /^firewall$/ : /^(INPUT|OUTPUT):filter:/;
  return resource.text("purge") === "true" && purged.test(resource.subject);
}
