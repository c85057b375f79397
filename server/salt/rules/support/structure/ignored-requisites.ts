import { reachable } from "../../../../base/collections.ts";
import { contains } from "../../../../base/text/span.ts";
import { showUnknown } from "../../../../base/text/unknown.ts";
import type { Refusal } from "../../../../model/fix.ts";
import { itemsOf, textOf, type YamlNode } from "../../../../syntax/yaml/node.ts";
import { entriesOf } from "../../../compile/declarations.ts";
import { ORDERING_KINDS, REVERSED_KINDS } from "../../../compile/links.ts";
import { Lookup } from "../../../compile/lookup.ts";
import type { SlsDocument, State } from "../../../compile/model.ts";
import { runsOf } from "../../../tree/runs.ts";
import type { Subject } from "../file-rule.ts";

/**
 * Why requisites that Salt ignores today can't take effect, as `kind`, without breaking a run that works: the file doesn't
 * bring a target, or one closes a cycle.
 */
export function harmOfTakingEffect(
  kind: string,
  list: YamlNode,
  document: SlsDocument,
  subject: Subject,
): Refusal | undefined {
  const runs = runsOf(subject.workspace, subject.place.path).filter(({ documents }) => documents.includes(document));
  for (const { states } of runs) {
    const lookup = new Lookup(states);
    const owners = ownersOf(states, kind, list, document);
    for (const item of itemsOf(list)) {
      const [pair] = entriesOf(item);
      const [module = "id"] = textOf(pair?.key)?.split(".") ?? [];
      const name = textOf(pair?.value ?? item) ?? "";
      const targets = module === "sls" ? states.filter(({ sls }) => sls === name) : lookup.matching(module, name);
      const closesCycle = REVERSED_KINDS.has(kind)
        ? waitsFor(owners, targets)
        : ORDERING_KINDS.includes(kind) && waitsFor(targets, owners);
      const start = `Once it took effect, "${showUnknown(name)}"`;
      if (targets.length === 0) return { reason: `${start} would fail the run, since this file doesn't include it.` };
      if (closesCycle) return { reason: `${start} would close a cycle of requisites.` };
    }
  }
  return undefined;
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
