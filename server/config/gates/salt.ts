import saltGates from "../../../schemas/salt-gates.json" with { type: "json" };
import { inRange } from "../../base/versions/range.ts";
import { type Gate, type Gates, gatesOn, type PackageType, type Trait } from "./gate.ts";

export const SALT_GATES = saltGates as Gates;

/** From here on Salt's packages bring their own Python. */
const ONEDIR = ">=3006";

/** What can be told of a Salt install from its version alone. */
export function saltTraits(version: string | undefined): Trait[] {
  if (version === undefined) return [];
  return [inRange(version, ONEDIR) ? "onedir" : "classic"];
}

/** The gate that forbids a Salt version as a target, if any. `whyNotTarget` words it. */
export function forbiddingGate(gates: Gates, to: string, type?: PackageType, from?: string): Gate | undefined {
  const move = { product: "salt", from, to, package: type, traits: saltTraits(from) };
  return gatesOn(gates, move).find((gate) => gate.action === "forbid");
}
