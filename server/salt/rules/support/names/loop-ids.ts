import type { Workspace } from "../../../../base/workspace/workspace.ts";
import type { Problem } from "../../../../model/finding.ts";
import type { For } from "../../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/template.ts";
import { pillarValuesAt } from "../../../tree/pillar.ts";
import type { Subject } from "../file-rule.ts";
import { holdsStates } from "../structure/certain-problems.ts";
import { lookupOf } from "./lookups.ts";

/** Ids that a loop over unknown data writes unchanged in every turn. Belay renders such a loop once, and so sees no repeat. */
export function idsRepeatedByData({ workspace, place: { path }, documents }: Subject): Problem[] {
  const { text, body } = templateOf(workspace, path);
  if (!/\bendfor\b/.test(text) || /\{%[-+]?\s*(break|continue)\b/.test(text)) return [];
  return documents.filter(holdsStates).flatMap(({ declarations, rendering: { map } }) =>
    declarations.flatMap(({ id, idEntry: { key } }) => {
      const guess = map.segmentAt(key.start)?.guess;
      const at = guess && map.exact({ start: key.start, end: key.end + 1 });
      const loop = at?.path === path ? nodesAt(body, at.start).at(-2) : undefined;
      if (!at || loop?.kind !== "for" || loop.test || loop.otherwise || loop.open.start !== guess?.start) return [];
      // What stands before the id on its line may print nothing here, and a name on a host.
      if (/\}\}$/.test(text.slice(0, at.start))) return [];
      if (hasOneItem(workspace, path, loop)) return [];
      const items = text.slice(loop.items.start, loop.items.end).replace(/\s+/g, " ");
      return {
        at: { ...at, end: at.end - 1 },
        severity: "warning" as const,
        message: `The loop repeats the id "${id}" for each item of ${items}, so Salt rejects the file once there are two. Put the loop's variable in the id.`,
      };
    }),
  );
}

/** Whether the tree's own pillar gives a loop its data, and never more than one item. */
function hasOneItem(workspace: Workspace, path: string, { items }: For): boolean {
  const isView = items.kind === "call" && items.args.length === 0 && items.callee.kind === "attribute";
  const lookup = lookupOf(isView && items.callee.kind === "attribute" ? items.callee.object : items);
  const keys = lookup?.variable === "pillar" ? lookup.keys.map(({ name }) => name) : [];
  const counts = (keys.length > 0 ? pillarValuesAt(workspace, path, keys) : []).map((value) =>
    value.kind === "list" ? value.items.length : value.kind === "map" ? value.entries.length : 0,
  );
  return counts.length > 0 && counts.every((count) => count < 2);
}
