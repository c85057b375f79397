import type { SourceFile } from "../../base/text/source-file.ts";
import type { Edit } from "../../base/text/span.ts";
import type { Plan } from "../../model/fix.ts";
import type { Resource } from "../evaluate/catalog.ts";
import { flatten, isList } from "../evaluate/values.ts";
import { manifestAt } from "../project/outline.ts";
import type { Edge } from "../run/graph.ts";
import { REFRESHED_TYPES, type Run, type Trigger } from "../run/run.ts";
import type { Attribute, Expression } from "../syntax/ast.ts";
import { addAttributes, addReference, removeItem, renameAttribute, replacement } from "./edits.ts";
import { isRepeated, isSettledReference, typesLeftOut } from "./shared-text.ts";

const SHARED = { reason: "The same arrow or attribute may also refresh other resources, which would lose that." };

/** Turns the edges by which upgrades refresh `service` into plain ordering, if no other refresh goes with them. */
export function orderOnly(run: Run, service: Resource, triggers: readonly Trigger[]): Plan[] {
  const { graph } = run;
  const upgrades = triggers.map(({ source }) => source);
  const isOnlyOurs = ({ from, to }: Edge): boolean =>
    graph.within(from).every((it) => upgrades.includes(it) || it.type === "anchor") &&
    graph.within(to).every((it) => it === service || !REFRESHED_TYPES.includes(it.type)) &&
    typesLeftOut(run, from).every((type) => type === "anchor") &&
    typesLeftOut(run, to).every((type) => !REFRESHED_TYPES.includes(type) && !run.project.find("define", type));
  const each = [...new Set(triggers.map(({ edge }) => edge))].map((edge) => {
    const siblings = graph.edges.filter((it) => writtenAs(it) === writtenAs(edge));
    return isOnlyOurs(edge) ? weaken(run, edge, siblings, siblings.every(isOnlyOurs)) : undefined;
  });
  if (service.type !== "service")
    return [{ reason: "The reload is no service resource, and may do more than reload." }];
  if (!each.every((it) => it !== undefined)) return [SHARED];
  const edits = each.flat();
  const overlaps = new Set(edits.map(({ at }) => `${at.start} ${at.path}`)).size < edits.length;
  return overlaps ? [SHARED] : [{ title: "Leave the restart to the package, and don't reload after it", edits }];
}

/** One arrow or attribute can make many edges: through lists, defaults and defined types. */
function writtenAs({ relationship: { origin } }: Edge): Expression | Attribute | undefined {
  return origin && ("chain" in origin ? origin.chain : origin.owner.settings.get(origin.attribute)?.written?.attribute);
}

function weaken(run: Run, edge: Edge, siblings: readonly Edge[], wholly: boolean): Edit[] | undefined {
  const { origin } = edge.relationship;
  const file = origin && run.project.workspace.file("chain" in origin ? origin.path : origin.owner.at.path);
  if (!file) return undefined;
  const manifest = manifestAt(run.project.workspace, file.path).body;
  const isOwn = (node: Expression): boolean => !isRepeated(manifest, node.start) && isSettledReference(manifest, node);
  if ("chain" in origin) {
    const { arrow, arrowAt, left, right } = origin.chain;
    return wholly && isOwn(left.kind === "chain" ? left.right : left) && isOwn(right)
      ? [replacement(file, arrowAt, arrow.replace("~", "-"))]
      : undefined;
  }
  const { owner } = origin;
  const attribute = owner.ownAttribute(origin.attribute);
  const name = origin.attribute === "notify" ? "before" : "require";
  const ordering = owner.ownAttribute(name);
  // An attribute of the resource's own would hide a default.
  if (!attribute || !owner.body || (!ordering && (owner.settings.has(name) || owner.settings.has("*"))))
    return undefined;
  if (!isOwn(attribute.value)) return undefined;
  if (wholly && !ordering) return [renameAttribute(file, attribute, name)];
  if (siblings.some(({ from, to }) => from !== owner && to !== owner)) return undefined;
  const [moved, removal] = wholly ? takeAttribute(file, attribute) : takeItem(run, file, edge, owner, attribute);
  if (!moved || !removal) return undefined;
  const reference = file.text.slice(moved.start, moved.end);
  const addition = ordering
    ? addReference(file, ordering, reference)
    : addAttributes(file, owner.body, [[name, reference]]);
  return addition && [removal, ...addition];
}

function takeAttribute(file: SourceFile, attribute: Attribute): [Expression?, Edit?] {
  return [attribute.value, removeItem(file, attribute)];
}

function takeItem(
  run: Run,
  file: SourceFile,
  edge: Edge,
  owner: Resource,
  { name, value }: Attribute,
): [Expression?, Edit?] {
  const values = owner.value(name);
  if (value.kind !== "array" || !isList(values) || values.length !== value.items.length) return [];
  const other = edge.from === owner ? edge.to : edge.from;
  const index = values.findIndex((it) => flatten(it).length === 1 && run.catalog.resolve(it)[0] === other);
  const item = value.items[index];
  return item ? [item, removeItem(file, item)] : [];
}
