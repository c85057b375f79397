import { inRange } from "../../base/versions/range.ts";
import { compareVersions, partsOf } from "../../base/versions/version.ts";
import { fixAfter, type Gate, type Gates, gatesOn, type Move, whyNotTarget } from "./gate.ts";

export interface Hop {
  readonly to: string;
  /** `in-place`: replace and restart without draining. */
  readonly mode: "normal" | "in-place";
  readonly reason?: string;
}

export interface Route {
  /** Empty where there is a problem. */
  readonly hops: readonly Hop[];
  /** Why there is no safe route. */
  readonly problem?: string;
}

type Trip = Move & { readonly from: string };

const MOST_HOPS = 100;

/** The fewest hops that take a product past its gates. */
export function route(gates: Gates, trip: Trip): Route {
  const { product, from, to } = trip;
  const none = (problem: string): Route => ({ hops: [], problem });
  const order = compareVersions(to, from);
  if (order === 0) return { hops: [] };
  const harm = harmOfStoppingAt(gates, trip);
  if (harm) return none(whyNotTarget(harm, to));
  const unknown = `No safe route is known from ${from} to ${to}`;
  if (order < 0) return none(`${unknown}: routes only lead upwards.`);
  const known = gates.products[product]?.versions;
  if (known && !(inRange(from, known) && inRange(to, known)))
    return none(`${unknown}: the gates for ${product} cover only ${known}.`);

  const hops: Hop[] = [];
  for (let at = from; compareVersions(at, to) < 0; ) {
    const hop = nextHop(gates, { ...trip, from: at });
    if (typeof hop === "string") return none(`${unknown}: ${hop}`);
    if (hops.push(hop) > MOST_HOPS) return none(`${unknown}: it takes more than ${MOST_HOPS} hops.`);
    at = hop.to;
  }
  return { hops };
}

/** The next hop, or why there is none. */
function nextHop(gates: Gates, trip: Trip): Hop | string {
  const inPlace = gatesOn(gates, trip).find((gate) => gate.action === "in-place");
  let hop: Hop = { to: trip.to, mode: "normal" };
  if (inPlace) {
    const fixed = fixAfter(inPlace, trip.from);
    if (!fixed) return `gate ${inPlace.id} names no fixed build after ${trip.from}.`;
    hop = { to: compareVersions(fixed, trip.to) < 0 ? fixed : trip.to, mode: "in-place", reason: inPlace.reason };
  } else if (gates.products[trip.product]?.steps === "minor") {
    const [major = 0, minor = 0] = partsOf(trip.from);
    const [lastMajor = 0, lastMinor = 0] = partsOf(trip.to);
    if (major !== lastMajor)
      return `${trip.product} goes one minor version at a time, and its last ${major}.x is unknown.`;
    if (lastMinor > minor + 1) hop = { to: `${major}.${minor + 1}`, mode: "normal" };
  }

  // Each gate either pulls the stop back or pushes it on. Gates that undo each other leave no route.
  for (const tried = new Set<string>(); !tried.has(hop.to); ) {
    tried.add(hop.to);
    const step = { ...trip, to: hop.to };
    const detour = gatesOn(gates, step).find((gate) => gate.action === "via" && stopOf(gate, step) !== hop.to);
    const gate = detour ?? harmOfStoppingAt(gates, step);
    if (!gate) return hop;
    const stop = detour ? stopOf(detour, step) : fixAfter(gate, hop.to);
    if (!stop || compareVersions(stop, trip.to) > 0) return `gate ${gate.id} names no fixed build on the way.`;
    hop = detour && !inPlace ? { to: stop, mode: "normal", reason: detour.reason } : { ...hop, to: stop };
  }
  return "its gates contradict each other.";
}

/** The build that a `via` gate sends a move through. */
function stopOf(gate: Gate, { from, to }: Trip): string | undefined {
  const stop = fixAfter(gate, from);
  return stop && compareVersions(stop, to) >= 0 ? to : stop;
}

/** A version is no place to stop if it is forbidden, or if it could only be left in place. */
function harmOfStoppingAt(gates: Gates, trip: Trip): Gate | undefined {
  return (
    gatesOn(gates, trip).find((gate) => gate.action === "forbid") ??
    gatesOn(gates, { ...trip, from: trip.to }).find((gate) => gate.action === "in-place")
  );
}
