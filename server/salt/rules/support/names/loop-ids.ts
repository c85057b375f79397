import type { Problem } from "../../../../model/finding.ts";
import type { For } from "../../../../syntax/jinja/syntax/ast.ts";
import { nodesAt } from "../../../../syntax/jinja/syntax/walk.ts";
import { templateOf } from "../../../render/template.ts";
import { pillarValuesAt } from "../../../tree/pillar.ts";
import type { Subject } from "../file-rule.ts";
import { holdsStates } from "../structure/certain-problems.ts";
import { lookupOf } from "./lookups.ts";

/** Ids that a loop writes unchanged in every turn, where the tree's own pillar makes it turn more than once. */
export function idsRepeatedByPillar({ workspace, place: { path }, documents }: Subject): Problem[] {
  const { text, body } = templateOf(workspace, path);
  if (!/\{%[-+]?\s*for\b[^%]*pillar/.test(text) || /\{%[-+]?\s*(break|continue)\b/.test(text)) return [];
  return documents.filter(holdsStates).flatMap(({ declarations, rendering }) =>
    declarations.flatMap(({ id, idEntry }) => {
      const at = rendering.map.exact(idEntry.key);
      const loop = at?.path === path ? nodesAt(body, at.start).at(-2) : undefined;
      const keys = loop?.kind === "for" && !loop.test && !loop.otherwise ? pillarKeysOf(loop) : [];
      const turns = (keys.length > 0 ? pillarValuesAt(workspace, path, keys) : []).map((value) =>
        value.kind === "list" ? value.items.length : value.kind === "map" ? value.entries.length : 0,
      );
      if (!at || !turns.some((count) => count > 1)) return [];
      return {
        at,
        severity: "warning" as const,
        message: `The loop repeats the id "${id}" for each item of the pillar "${keys.join(":")}", so Salt rejects the file. Put the loop's variable in the id.`,
      };
    }),
  );
}

function pillarKeysOf({ items }: For): string[] {
  const isView = items.kind === "call" && items.args.length === 0 && items.callee.kind === "attribute";
  const lookup = lookupOf(isView && items.callee.kind === "attribute" ? items.callee.object : items);
  return lookup?.variable === "pillar" ? lookup.keys.map(({ name }) => name) : [];
}
