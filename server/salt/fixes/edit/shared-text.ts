import { sameItems } from "../../../base/collections.ts";
import { hasUnknown } from "../../../base/text/unknown.ts";
import { query } from "../../../base/workspace/workspace.ts";
import { exclusionsOf } from "../../compile/compile.ts";
import { linksOf } from "../../compile/links.ts";
import type { Declaration, SlsDocument } from "../../compile/model.ts";
import { CONTROL, triggersOf } from "../../effects/arguments.ts";
import type { Step } from "../../effects/step.ts";
import { documentsOf } from "../../tree/documents.ts";
import { familyHeadOf, familyOf } from "../../tree/include-graph.ts";
import { perRendering } from "../../tree/per-rendering.ts";
import type { Patch } from "./patch.ts";
import { orRefuse, refuseUnless } from "./refusal.ts";
import type { WrittenState } from "./target.ts";

/** A loop, a macro, a branch or `use` may make other states of the same text, and a fix must not change those. */
export function refuseIfTextIsShared(patch: Patch, { step, everywhere }: WrittenState): void {
  const lifelinesOf = ({ effects }: Step): string => [...new Set(effects.map(({ lifeline }) => lifeline))].join();
  const alike = everywhere.filter((other) => other.state.namesIndex === step.state.namesIndex);
  refuseUnless(
    alike.every(
      (other) =>
        lifelinesOf(other) === lifelinesOf(step) ||
        isVague(other) ||
        (step.state.module === "pkg" && other.at.start !== step.at.start),
    ),
  );
  const fromMacro = step.document.rendering.map.segmentAt(step.state.declaration.idEntry.key.start)?.via;
  refuseUnless(!fromMacro || new Set(alike.map(({ state }) => state.name)).size === 1);
  refuseUnless(
    ![...new Set(alike.map(({ state }) => state.declaration))].some((each) => variesWithUnknownLoop(patch, each)),
  );
  refuseUnless(!everywhere.some(lendsArguments) && !everywhere.some(isOverridden));
}

/** An `extend` says what the state acts on, and would go on saying so to a state that no longer does it. */
function isOverridden({ state }: Step): boolean {
  const given = ["name", "names", "pkgs", "version"].flatMap((name) => state.arguments.get(name) ?? []);
  return given.some(({ declaration }) => declaration !== state.declaration);
}

/** A state that is added beside this one would still run where its id is excluded. */
export function isExcludedSomewhere({ workspace, document, state }: Step): boolean {
  return idsExcludedIn(workspace, familyHeadOf(workspace, document.path)).includes(state.id);
}

const idsExcludedIn = query(
  (workspace, head): readonly string[] => familyOf(workspace, head).flatMap((path) => idsExcludedBy(workspace, path)),
  sameItems,
);

const idsExcludedBy = query(
  (workspace, path): readonly string[] => [...exclusionsOf(documentsOf(workspace, path)).ids],
  sameItems,
);

/** It may be the same thing under a name that pillar gives, or one that nothing triggers in that run. */
function isVague({ state, effects }: Step): boolean {
  return hasUnknown(state.name) || (state.fun.startsWith("wa") && effects.length === 0);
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

const targetsOfUse = perRendering(({ declarations, extensions }): string[] => {
  const uses = [...declarations, ...extensions].flatMap((each) => each.arguments.filter(({ name }) => name === "use"));
  return uses.flatMap(linksOf).map(({ target }) => target);
});

/** `use` copies its arguments to another state. */
function lendsArguments({ workspace, state, run }: Step): boolean {
  const borrows = (document: SlsDocument): boolean =>
    targetsOfUse(workspace, document).some((target) => target === state.id || target === state.name);
  return state.arguments.has("use_in") || run.documents.some(borrows);
}

/**
 * A job outlives its master, so the states that a change of the master sets off do run. They no longer would once
 * another state makes that change. A further restart of the master is the fix's own business.
 */
export function refuseIfOthersReact({ everywhere }: WrittenState): void {
  const restartsMaster = ({ effects }: Step): boolean => effects.some(({ lifeline }) => lifeline === "salt-master");
  const follows = (other: Step, { state }: Step): boolean =>
    triggersOf(other.state).some(({ kind, targets }) => !kind.startsWith("onfail") && targets.includes(state));
  refuseUnless(!everywhere.some((step) => step.all.some((other) => follows(other, step) && !restartsMaster(other))));
}
