import { BUILT_IN_HOSTS, UNIVERSAL_GRAINS } from "../../render/hosts.ts";

const { fixed, typical } = BUILT_IN_HOSTS.Debian;

export const GRAINS: readonly string[] = [...new Set([...Object.keys({ ...fixed, ...typical }), ...UNIVERSAL_GRAINS])];

/** The texts that a grain is known to be, as Salt spells them. */
export function grainValues(name: string): string[] {
  const values = Object.values(BUILT_IN_HOSTS).flatMap((host) => [
    host.fixed[name] ?? host.typical[name],
    ...(name === "os" ? host.systems : []),
  ]);
  return [...new Set(values.flatMap((value) => (typeof value === "string" && value ? value : [])))];
}
