import { isDeepStrictEqual } from "node:util";
import type { Range } from "../../../../base/text/span.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import { query } from "../../../../base/workspace/workspace.ts";
import type { Declaration } from "../../../compile/model.ts";
import { slsFilesIn } from "../../../tree/layout.ts";
import { namesOf, outlineOf } from "../../../tree/outline.ts";
import type { Subject } from "../file-rule.ts";

/** Whether a state may get arguments beyond those that this rendering shows. */
export function mayGainArguments(declaration: Declaration, { workspace, place }: Subject): boolean {
  const { document, id, moduleEntry, arguments: given } = declaration;
  const isTyped = ({ start }: Range): boolean => document.rendering.map.exact({ start, end: start + 1 }) !== undefined;
  if (![...(moduleEntry ? [moduleEntry.value] : []), ...given.map(({ key }) => key)].every(isTyped)) return true;
  if (document.open || given.some(({ name }) => name === "use" || name === "names" || hasUnknown(name))) return true;
  const altered = alteredIn(workspace, place.tree);
  return [id, ...namesOf(declaration)].some((name) => altered.has(name));
}

/** What any `extend` or `use_in` of a tree names. */
const alteredIn = query((workspace, tree): ReadonlySet<string> => {
  const outlines = slsFilesIn(workspace, tree).map((path) => outlineOf(workspace, path));
  return new Set([
    ...outlines.flatMap(({ named }) => named.flatMap(({ id, isExtension }) => (isExtension ? id : []))),
    ...outlines.flatMap(({ mentions }) => mentions.flatMap(({ kind, target }) => (kind === "use_in" ? target : []))),
  ]);
}, isDeepStrictEqual);
