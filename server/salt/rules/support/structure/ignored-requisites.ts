import { reachable } from "../../../../base/collections.ts";
import { contains } from "../../../../base/text/span.ts";
import { itemsOf, textOf, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import { ORDERING_KINDS, REVERSED_KINDS } from "../../../compile/links.ts";
import { Lookup } from "../../../compile/lookup.ts";
import type { SlsDocument, State } from "../../../compile/model.ts";
import { runsOf } from "../../../tree/runs.ts";
import type { Subject } from "../file-rule.ts";

/**
 * Whether requisites that Salt ignores today can take effect, as `kind`, without breaking a run that works: the file
 * brings each target, and none closes a cycle.
 */
export function canTakeEffect(kind: string, list: YamlNode, document: SlsDocument, subject: Subject): boolean {
  const runs = runsOf(subject.workspace, subject.place.path).filter(({ documents }) => documents.includes(document));
  return runs.every(({ states }) => {
    const lookup = new Lookup(states);
    const owners = ownersOf(states, kind, list, document);
    return itemsOf(list).every((item) => {
      const [pair] = entriesOf(item);
      const [module = "id"] = textOf(pair?.key)?.split(".") ?? [];
      const name = textOf(pair?.value ?? item) ?? "";
      const targets = module === "sls" ? states.filter(({ sls }) => sls === name) : lookup.matching(module, name);
      const closesCycle = REVERSED_KINDS.has(kind)
        ? waitsFor(owners, targets)
        : ORDERING_KINDS.includes(kind) && waitsFor(targets, owners);
      return targets.length > 0 && !closesCycle;
    });
  });
}

/** The states that the list is an argument of or, where it stands beside them, those of its id. */
function ownersOf(states: readonly State[], kind: string, { start }: YamlNode, document: SlsDocument): State[] {
  const ofId = states.filter(
    ({ declaration, module }) =>
      declaration.document === document && module !== kind && contains(declaration.idEntry.value, start),
  );
  const holders = ofId.filter(({ declaration: { moduleEntry } }) => moduleEntry && contains(moduleEntry.value, start));
  return holders.length > 0 ? holders : ofId;
}

function waitsFor(waiters: readonly State[], awaited: readonly State[]): boolean {
  const before = reachable(waiters, ({ requisites }) =>
    requisites.flatMap(({ kind, targets }) => (ORDERING_KINDS.includes(kind) ? targets : [])),
  );
  return awaited.some((state) => before.has(state));
}
