import { append, sameItems } from "../../../../base/collections.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import { query } from "../../../../base/workspace/workspace.ts";
import { ORDERING_KINDS, REVERSED_KINDS } from "../../../compile/links.ts";
import { Lookup } from "../../../compile/lookup.ts";
import { cyclicGroups } from "../../../order/graph.ts";
import { familyOf, includedBy } from "../../../tree/include-graph.ts";
import { findSls, placeOf } from "../../../tree/layout.ts";
import { type Mention, outlineOf } from "../../../tree/outline.ts";

/**
 * The files of a family whose requisites form a cycle when all its renderings are laid over each other.
 * Every cycle of a real run shows here, so no run of any other file has to be compiled.
 */
export const cycleCandidatesIn = query((workspace, head): readonly string[] => {
  const family = familyOf(workspace, head);
  const { tree } = placeOf(workspace, head);
  const lookup = new Lookup(family.flatMap((path) => outlineOf(workspace, path).named));
  const waitsFor = new Map<string, string[]>();
  const nodeOf = ({ module, id }: Mention["from"]): string => `${module}\0${id}`;
  const statesOf = (path: string): string[] => outlineOf(workspace, path).named.map(nodeOf);
  const filesOf = (sls: string): string[] => findSls(workspace, tree, sls).map(({ path }) => path);
  const edges: { path: string; from: string; to: string }[] = [];
  const dryRuns = new Set<string>();
  for (const path of family) {
    // A file stands for its states and for the files that it includes, as an `sls` requisite does.
    waitsFor.set(path, [...statesOf(path), ...includedBy(workspace, path).map((file) => file.path)]);
    for (const { from, kind, module, target } of outlineOf(workspace, path).mentions) {
      const reversed = REVERSED_KINDS.get(kind);
      if (!(reversed || ORDERING_KINDS.includes(kind)) || hasUnknown(target)) continue;
      const isPrereq = (reversed ?? kind) === "prereq";
      const owners = lookup
        .exactly(from.module, from.id)
        .filter(({ isExtension }) => !isExtension)
        .map(nodeOf);
      const files = module === "sls" ? filesOf(target) : undefined;
      const targets = files
        ? reversed || isPrereq
          ? files.flatMap(statesOf)
          : files
        : lookup.matching(module, target).map(nodeOf);
      const owner = owners.length === 0 || owners.includes(nodeOf(from)) ? nodeOf(from) : (owners[0] ?? "");
      for (const other of new Set(targets)) {
        const [waiter, awaited] = reversed ? [other, owner] : [owner, other];
        if (isPrereq) dryRuns.add(awaited);
        if (isPrereq)
          edges.push({ path, from: waiter, to: `${awaited}\0dry` }, { path, from: `${awaited}\0real`, to: waiter });
        else edges.push({ path, from: waiter, to: awaited });
      }
    }
  }
  // The dry run of a `prereq` target waits for what the target waits for, but not for the states that name it so.
  for (const edge of [...edges]) {
    if (edge.from.endsWith("\0real")) edge.from = edge.from.slice(0, -"\0real".length);
    else if (dryRuns.has(edge.from)) edges.push({ ...edge, from: `${edge.from}\0dry` });
  }
  for (const { from, to } of edges) append(waitsFor, from, to);
  const groupOf = new Map<string, unknown>();
  for (const group of cyclicGroups(waitsFor.keys(), (node) => waitsFor.get(node) ?? []))
    for (const node of group) groupOf.set(node, group);
  return [
    ...new Set(
      edges
        .filter(({ from, to }) => groupOf.has(from) && groupOf.get(from) === groupOf.get(to))
        .map(({ path }) => path),
    ),
  ];
}, sameItems);
