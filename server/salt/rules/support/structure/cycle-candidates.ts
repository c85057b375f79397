import { append, reachable, sameItems } from "../../../../base/collections.ts";
import { hasUnknown } from "../../../../base/text/unknown.ts";
import { query, type Workspace } from "../../../../base/workspace/workspace.ts";
import { ORDERING_KINDS, REVERSED_KINDS } from "../../../compile/links.ts";
import { Lookup } from "../../../compile/lookup.ts";
import { cyclicGroups } from "../../../order/graph.ts";
import { familyOf, includedBy } from "../../../tree/include-graph.ts";
import { findSls, placeOf } from "../../../tree/layout.ts";
import { type Mention, type OutlinedState, outlineOf } from "../../../tree/outline.ts";

/** A requisite between two nodes of the graph, and the file that it is written in. A node is a state or a file. */
interface Wait {
  readonly path: string;
  readonly waiter: string;
  readonly awaited: string;
}

/**
 * The files of a family whose requisites form a cycle when all its renderings are laid over each other.
 * Every cycle of a real run shows here, so no run of any other file has to be compiled.
 */
export const cycleCandidatesIn = query((workspace, head): readonly string[] => {
  const family = familyOf(workspace, head);
  const waits = withDryRuns([...requisitesIn(workspace, family)]);
  const graph = new Map<string, string[]>();
  // A file stands for its states and for the files that it includes, as an `sls` requisite does.
  for (const path of family)
    graph.set(path, [...statesOf(workspace, path), ...includedBy(workspace, path).map((file) => file.path)]);
  for (const { waiter, awaited } of waits) append(graph, waiter, awaited);
  const cycleOf = new Map<string, unknown>();
  for (const group of cyclicGroups(graph.keys(), (node) => graph.get(node) ?? []))
    for (const node of group) cycleOf.set(node, group);
  const inCycles = waits.filter(
    ({ waiter, awaited }) => cycleOf.has(waiter) && cycleOf.get(waiter) === cycleOf.get(awaited),
  );
  return [...new Set(inCycles.map(({ path }) => path))];
}, sameItems);

/** Every requisite that orders states, with the `_in` forms turned round. */
function* requisitesIn(workspace: Workspace, family: readonly string[]): Iterable<Wait & { isPrereq: boolean }> {
  const lookup = new Lookup(family.flatMap((path) => outlineOf(workspace, path).named));
  for (const path of family) {
    for (const mention of outlineOf(workspace, path).mentions) {
      const kind = REVERSED_KINDS.get(mention.kind) ?? mention.kind;
      if (!ORDERING_KINDS.includes(kind) || hasUnknown(mention.target)) continue;
      const owner = ownerOf(lookup, mention);
      for (const target of new Set(targetsOf(workspace, path, lookup, mention))) {
        const [waiter, awaited] = kind === mention.kind ? [owner, target] : [target, owner];
        yield { path, waiter, awaited, isPrereq: kind === "prereq" };
      }
    }
  }
}

/** The state that has a requisite. An `extend` may call it by its name, and not its id. */
function ownerOf(lookup: Lookup<OutlinedState>, { from }: Mention): string {
  const declared = lookup.exactly(from.module, from.id).filter(({ isExtension }) => !isExtension);
  return nodeOf(declared.find(({ id }) => id === from.id) ?? declared[0] ?? from);
}

function targetsOf(workspace: Workspace, path: string, lookup: Lookup<OutlinedState>, mention: Mention): string[] {
  const { kind, module, target } = mention;
  if (module !== "sls") return lookup.matching(module, target).map(nodeOf);
  const files = findSls(workspace, placeOf(workspace, path).tree, target).map((file) => file.path);
  if (REVERSED_KINDS.has(kind)) return files.flatMap((file) => statesOf(workspace, file));
  if (kind !== "prereq") return files;
  // Each state has a dry run of its own, so a file can't stand for them.
  const included = reachable(files, (file) => includedBy(workspace, file).map((each) => each.path));
  return [...included].flatMap((file) => statesOf(workspace, file));
}

/**
 * A state with a `prereq` waits for a dry run of its target, and the target then waits for the state. The dry run waits
 * for all that the target's own requisites name.
 */
function withDryRuns(requisites: readonly (Wait & { isPrereq: boolean })[]): Wait[] {
  const dryRunOf = (node: string): string => `${node}\0dry`;
  const hasDryRun = new Set(requisites.filter(({ isPrereq }) => isPrereq).map(({ awaited }) => awaited));
  const waits: Wait[] = [];
  for (const { path, waiter, awaited: target, isPrereq } of requisites) {
    const awaited = isPrereq ? dryRunOf(target) : target;
    waits.push({ path, waiter, awaited });
    if (hasDryRun.has(waiter)) waits.push({ path, waiter: dryRunOf(waiter), awaited });
    if (isPrereq) waits.push({ path, waiter: target, awaited: waiter });
  }
  return waits;
}

function statesOf(workspace: Workspace, path: string): string[] {
  return outlineOf(workspace, path).named.map(nodeOf);
}

function nodeOf({ module, id }: Mention["from"]): string {
  return `${module}\0${id}`;
}
