// The states in text that no rendering reaches, such as a macro, or a loop over a list that only pillar fills.

import { contains } from "../../../../base/text/span.ts";
import type { Workspace } from "../../../../base/workspace/workspace.ts";
import { stateCatalog } from "../../../catalog/states.ts";
import type { SlsDocument } from "../../../compile/model.ts";
import { templateOf } from "../../../render/render.ts";
import type { Concerns, Use } from "./use.ts";

/** `module.function` under or after an id, or `module:` with its function on the next line. */
const STATE = /^(?: +|[^\s#-].*: +)((\w+)(?:\.(\w+)(?=:?[ \t]*(?:$|[#[]))|(?=:[ \t]*\n *- +(\w+)[ \t]*$)))/dgm;

export function usesInUntakenText(workspace: Workspace, documents: readonly SlsDocument[], concerns: Concerns): Use[] {
  const [first] = documents;
  if (!first || (first.role !== "state" && first.role !== "orchestration")) return [];
  const { path, role } = first;
  const { text, tags } = templateOf(workspace, path);
  const isTaken = (offset: number): boolean =>
    tags.some((tag) => contains(tag, offset)) ||
    documents.some(({ rendering }) =>
      rendering.map.segments.some(({ source }) => source.path === path && contains(source, offset)),
    );
  return [...(tags.length > 0 ? text.matchAll(STATE) : [])].flatMap((match) => {
    const [, , module = "", dotted, listed = ""] = match;
    const name = `${module}.${dotted ?? listed}`;
    const [start = 0, end = 0] = match.indices?.[1] ?? [];
    if (!concerns("states", name) || !stateCatalog["3006"].functionsOf(module)?.has(dotted ?? listed) || isTaken(start))
      return [];
    // Any rendering may turn out to hold it.
    return documents.map(
      (document): Use => ({
        kind: "states",
        name,
        at: { path, start, end },
        by: role === "state" ? "state" : "step",
        document,
      }),
    );
  });
}
