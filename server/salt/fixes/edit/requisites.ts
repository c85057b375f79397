import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Argument, Requisite, State } from "../../compile/model.ts";
import type { Step } from "../../effects/step.ts";
import { runsOf } from "../../tree/runs.ts";
import { sourceKeyOf } from "./branches.ts";
import type { Patch } from "./patch.ts";
import { refuseUnless } from "./refusal.ts";
import { scalarFor } from "./scalars.ts";
import type { WrittenState } from "./target.ts";

/** Every requisite that names the state, in any run. Its own `_in` entries name others. */
export function requisitesNaming(everywhere: readonly Step[]): Requisite[] {
  const naming: Requisite[] = [];
  for (const { run, state } of everywhere) {
    for (const other of run.states) {
      for (const requisite of other.requisites) {
        const { reversed, targets, module } = requisite;
        if (module !== "sls" && (reversed ? other === state : targets.includes(state))) naming.push(requisite);
      }
    }
  }
  return naming;
}

/** A branch or another file may declare the same id, and on those hosts an argument that names it means that state. */
export function refuseIfIdIsAmbiguous({ workspace, state }: Step, { declaration }: Argument): void {
  const placeOf = ({ declaration: own }: State): string => sourceKeyOf(own, own.idEntry.key);
  const isNamesake = (other: State): boolean =>
    other.id === state.id && other.module === state.module && placeOf(other) !== placeOf(state);
  refuseUnless(!runsOf(workspace, declaration.document.path).some(({ states }) => states.some(isNamesake)));
}

/** Points an entry of a requisite list at another state. */
export function retarget(patch: Patch, { argument, entry }: Requisite, module: string, id: string): void {
  const { document } = argument.declaration;
  const source = patch.source(document);
  refuseUnless(
    !hasUnknown(id) && !(source.written(entry).includes("{{") && source.isRepeated(source.rangeOf(entry).start)),
  );
  const inFlow = argument.value.kind === "list" && argument.value.flow;
  const pair = `${module}: ${scalarFor(id, inFlow)}`;
  patch.replace(
    document,
    entry,
    source.written(entry).startsWith("{ ") || /^\{\w/.test(source.written(entry)) ? `{${pair}}` : pair,
  );
}

/** Keeps every requisite on a state pointing at it once its name, or its module, is another. */
export function keepRequisites(patch: Patch, { step, everywhere }: WrittenState, module = step.state.module): void {
  for (const requisite of requisitesNaming(everywhere)) {
    const isById = everywhere.some(({ state }) => state.id === requisite.target);
    if (isById && (requisite.module === "id" || requisite.module === module)) continue;
    refuseIfIdIsAmbiguous(step, requisite.argument);
    const [pair] = requisite.entry.kind === "map" ? requisite.entry.entries : [];
    if (isById && pair) patch.replace(requisite.argument.declaration.document, pair.key, module);
    else {
      refuseUnless(
        requisite.reversed || requisite.targets.every(({ id }) => everywhere.some(({ state }) => state.id === id)),
      );
      refuseUnless(everywhere.every(({ state }) => state.id === step.state.id));
      retarget(patch, requisite, module, step.state.id);
    }
  }
}
