import { HOSTS, type Host } from "../../render/rendering.ts";

/** Which of the ways that a file can come out is wanted. What is left out, or doesn't exist, falls back to the first. */
export interface Choice {
  readonly host?: Host;
  /** Counts, from 0, the ways on that host. There are several where Jinja branches on an unknown value. */
  readonly variant?: number;
}

export interface Chosen extends Required<Choice> {
  readonly hosts: readonly Host[];
  readonly variants: number;
}

export function choose<T extends { readonly hosts: readonly Host[] }>(
  ways: readonly T[],
  wanted: Choice,
): (Chosen & { readonly way: T }) | undefined {
  const hosts = HOSTS.filter((host) => ways.some((way) => way.hosts.includes(host)));
  const host = hosts.find((each) => each === wanted.host) ?? hosts[0];
  const onHost = ways.filter((way) => host && way.hosts.includes(host));
  const variant = wanted.variant !== undefined && onHost[wanted.variant] ? wanted.variant : 0;
  const way = onHost[variant];
  return host && way && { way, host, hosts, variant, variants: onHost.length };
}
