import { listed } from "../../base/text/words.ts";
import { inRange } from "../../base/versions/range.ts";
import { compareVersions } from "../../base/versions/version.ts";

export const PACKAGE_TYPES = ["deb", "rpm", "msi", "exe"] as const;
export type PackageType = (typeof PACKAGE_TYPES)[number];

/** What can be true of a host, or of the way that it is upgraded. schemas/gates.schema.json explains each. */
export type Trait = "classic" | "onedir" | "extras" | "in-run" | "staged-in-salt" | "master" | "old-minions";

export interface Gate {
  readonly id: string;
  readonly product: string;
  /** Ranges. One that is left out holds every version. */
  readonly from?: string;
  readonly to?: string;
  readonly packages?: readonly PackageType[];
  readonly when?: readonly Trait[];
  readonly action: "forbid" | "in-place" | "via" | "block" | "warn";
  readonly fixedIn?: readonly string[];
  readonly reason: string;
}

export interface Product {
  /** The range that its gates were written for. Outside it no route is known. */
  readonly versions?: string;
  readonly steps?: "minor" | "any";
  /** Other names that playbooks know it by, such as those of its packages and services. */
  readonly names?: readonly string[];
}

export interface Gates {
  readonly products: Readonly<Record<string, Product>>;
  readonly gates: readonly Gate[];
}

export interface Move {
  readonly product: string;
  /** If unknown, only gates with no `from` apply. */
  readonly from?: string;
  readonly to: string;
  /** If unknown, gates of every package type apply. */
  readonly package?: PackageType;
  readonly traits?: readonly Trait[];
}

export function gatesOn({ gates }: Gates, move: Move): Gate[] {
  return gates.filter(
    (gate) =>
      gate.product === move.product &&
      (gate.from === undefined || inRange(move.from ?? "", gate.from)) &&
      (gate.to === undefined || inRange(move.to, gate.to)) &&
      (move.package === undefined || (gate.packages?.includes(move.package) ?? true)) &&
      (gate.when ?? []).every((trait) => move.traits?.includes(trait)),
  );
}

/** The first of a gate's fixed builds that is newer than a version. */
export function fixAfter(gate: Gate, version: string): string | undefined {
  return gate.fixedIn?.toSorted(compareVersions).find((fixed) => compareVersions(fixed, version) > 0);
}

/** Why a version is no target, and which to take instead. */
export function whyNotTarget(gate: Gate, to: string): string {
  const fixed = fixAfter(gate, to);
  const scope = gate.packages ? ` for ${listed(gate.packages)} packages` : "";
  return `${to} is ruled out${scope} by gate ${gate.id}. ${gate.reason}${fixed ? ` Take ${fixed} instead.` : ""}`;
}
