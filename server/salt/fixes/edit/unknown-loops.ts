import type { Declaration } from "../../compile/model.ts";
import { CONTROL } from "../../effects/arguments.ts";
import type { Patch } from "./patch.ts";
import { orRefuse, refuseUnless } from "./refusal.ts";
import type { WrittenState } from "./target.ts";

/** Verification sees every other state that shares the edited text, but not the turns of a loop that it never renders. */
export function refuseInUnknownLoop(patch: Patch, { step, everywhere }: WrittenState): void {
  const alike = everywhere.filter((other) => other.state.namesIndex === step.state.namesIndex);
  refuseUnless(
    ![...new Set(alike.map(({ state }) => state.declaration))].some((each) => variesWithUnknownLoop(patch, each)),
    `${step.label} is written by a loop over data that Belay can't see, whose other turns may act on anything.`,
  );
}

/** A loop over pillar has turns that Belay can't see, in which the state may act on anything. */
function variesWithUnknownLoop(patch: Patch, { document, idEntry, module, arguments: given }: Declaration): boolean {
  const { map } = document.rendering;
  const { guess, via, source } = orRefuse(map.segmentAt(idEntry.key.start));
  if (!guess) return false;
  const typed = patch.source(document);
  const loop = typed.enclosing((via ?? source).start).find(({ kind }) => kind === "for");
  if (!loop || (!via && guess.start < loop.start)) return false;
  const acting = given.filter(({ name }) => !CONTROL.test(name));
  const isNamedById = module !== "module" && !acting.some(({ name }) => /^(names?|pkgs)$/.test(name));
  return isNamedById || acting.some(({ value }) => !map.exact(value));
}
