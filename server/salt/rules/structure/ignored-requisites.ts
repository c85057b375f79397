import { reachable } from "../../../model/collections.ts";
import { contains } from "../../../text/span.ts";
import { itemsOf, textOf, type YamlNode } from "../../../yaml/node.ts";
import { entriesOf } from "../../compile/declarations.ts";
import { ORDERING_KINDS, REVERSED_KINDS } from "../../compile/links.ts";
import { Lookup } from "../../compile/lookup.ts";
import type { SlsDocument, State } from "../../compile/model.ts";
import { runsOf } from "../../tree/runs.ts";
import type { Subject } from "./faults.ts";

/**
 * Whether requisites that Salt ignores today can take effect, as `kind`, without breaking a run that works: the file
 * brings each target, and none closes a cycle.
 */
export function canTakeEffect(kind: string, list: YamlNode, document: SlsDocument, subject: Subject): boolean {
  const isOwner = ({ declaration }: State): boolean =>
    declaration.document === document && contains(declaration.idEntry.value, list.start);
  const runs = runsOf(subject.workspace, subject.place.path).filter(({ documents }) => documents.includes(document));
  return runs.every(({ states }) => {
    const lookup = new Lookup(states);
    const owners = states.filter(isOwner);
    return itemsOf(list).every((item) => {
      const [pair] = entriesOf(item);
      const [module = "id"] = textOf(pair?.key)?.split(".") ?? [];
      const name = textOf(pair?.value ?? item) ?? "";
      const targets = module === "sls" ? states.filter(({ sls }) => sls === name) : lookup.matching(module, name);
      // Another module of the same id is an owner too, and may be named.
      const others = targets.filter((target) => !owners.includes(target));
      const closesCycle = REVERSED_KINDS.has(kind)
        ? waitsFor(owners, others)
        : ORDERING_KINDS.includes(kind) && waitsFor(others, owners);
      return targets.length > 0 && !closesCycle;
    });
  });
}

function waitsFor(waiters: readonly State[], awaited: readonly State[]): boolean {
  const before = reachable(waiters, ({ requisites }) =>
    requisites.flatMap(({ kind, targets }) => (ORDERING_KINDS.includes(kind) ? targets : [])),
  );
  return awaited.some((state) => before.has(state));
}
