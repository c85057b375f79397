import { hasUnknown } from "../../../base/text/unknown.ts";
import { textOf, type YamlNode } from "../../../syntax/yaml/node.ts";
import { entriesOf } from "../../compile/declarations.ts";
import type { Requisite, SlsDocument } from "../../compile/model.ts";
import type { Step } from "../../effects/step.ts";
import { globMatcher } from "../../render/glob.ts";
import type { Patch } from "./patch.ts";
import { orRefuse, refuseUnless } from "./refusal.ts";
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

/** The node of an entry that names a state, with or without a module. */
function namedBy({ entry }: Requisite): YamlNode {
  return entriesOf(entry)[0]?.value ?? entry;
}

/** A state's id, to be written where `node` names that state. It keeps the Jinja that the user typed for it. */
export function idSeenFrom(patch: Patch, step: Step, document: SlsDocument, node: YamlNode): string {
  const { id, declaration } = step.state;
  if (textOf(node) === id) return patch.source(document).valueOf(node);
  if (document === step.document) return patch.source(document).valueOf(declaration.idEntry.key);
  return orRefuse(!hasUnknown(id) && id, "Another file would have to name the state, and pillar gives it its id.");
}

/** Points an entry of a requisite list at the step's id under a module, or with `ending` at a state beside it. */
export function retarget(patch: Patch, step: Step, requisite: Requisite, module: string, ending = ""): void {
  const { argument, entry } = requisite;
  const { document } = argument.declaration;
  const source = patch.source(document);
  const typed = source.written(entry);
  refuseUnless(
    !(typed.includes("{{") && source.isRepeated(source.rangeOf(entry).start)),
    "A loop writes a requisite that names it, and that may name other states too.",
  );
  const inFlow = argument.value.kind === "list" && argument.value.flow;
  const pair = `${module}: ${scalarFor(idSeenFrom(patch, step, document, namedBy(requisite)) + ending, inFlow)}`;
  patch.replace(document, entry, /^\{[ \w]/.test(typed) ? `{${pair}}` : pair);
}

/** Keeps every requisite on a state pointing at it once its name, or its module, is another. */
export function keepRequisites(patch: Patch, { step, everywhere }: WrittenState, module = step.state.module): void {
  for (const requisite of requisitesNaming(everywhere)) {
    const [pair] = entriesOf(requisite.entry);
    const named = textOf(namedBy(requisite)) ?? "";
    const isById = everywhere.some(({ state }) => state.id === named);
    const keepsModule = !pair || ["id", module].includes(textOf(pair.key) ?? "");
    if (keepsModule && (isById || everywhere.every(({ state }) => globMatcher(named)(state.id)))) continue;
    if (isById && pair) patch.replace(requisite.argument.declaration.document, pair.key, module);
    else retarget(patch, step, requisite, module);
  }
}
