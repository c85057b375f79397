import { append, getOrAdd, lazy } from "../../base/collections.ts";
import { globMatcher } from "../render/glob.ts";
import type { Chunk, RequisiteResolver } from "./chunk.ts";
import { linksOfForm } from "./forms.ts";
import { type Link, linksOf } from "./links.ts";
import { Lookup } from "./lookup.ts";
import type { Declaration, Loaded, Requisite, State } from "./model.ts";

/** Matches requisites to the states of a run. `states` must be whole before the first question. */
export function resolverFor(loaded: Loaded, states: readonly Chunk[]): RequisiteResolver {
  const lookup = lazy(() => new Lookup(states));
  const ofSls = lazy(() => slsLookup(loaded, states));
  const listenedIn = lazy(() => reversedListens(states, lookup));
  const chunksByBlock = lazy(() => {
    const chunks = new Map<Declaration, Chunk[]>();
    for (const chunk of states) append(chunks, chunk.declaration, chunk);
    return chunks;
  });
  const targetsOf = ({ kind, module, target }: Link): readonly State[] => {
    if (kind === "listen") return lookup().exactly(module, target);
    return module === "sls" ? ofSls()(target) : lookup().matching(module, target);
  };
  return {
    requisitesOf(chunk) {
      const own = linksOfForm(chunk.form, chunk.contents.slots).map((link) => new LazyRequisite(link, targetsOf));
      const added = listenedIn().get(chunk);
      return added ? [...own, ...added] : own;
    },
    chunksOf: (block) => chunksByBlock().get(block.declaration) ?? [],
  };
}

/** Most callers only ask what kinds of requisite a state has, which needs no index of the run. */
class LazyRequisite implements Requisite {
  readonly kind: string;
  readonly entry: Link["entry"];
  readonly argument: Link["argument"];
  readonly reversed: boolean;
  readonly module: string;
  readonly target: string;
  private found: readonly State[] | undefined;

  constructor(
    link: Link,
    private readonly find: (link: Link) => readonly State[],
  ) {
    this.kind = link.kind;
    this.entry = link.entry;
    this.argument = link.argument;
    this.reversed = link.reversed;
    this.module = link.module;
    this.target = link.target;
  }

  get targets(): readonly State[] {
    this.found ??= this.find(this);
    return this.found;
  }
}

/** The `listen` that each state gets from the `listen_in` of others. */
function reversedListens(states: readonly Chunk[], lookup: () => Lookup<Chunk>): Map<Chunk, Requisite[]> {
  const added = new Map<Chunk, Requisite[]>();
  for (const chunk of states) {
    const listenIn = chunk.arguments.get("listen_in");
    if (!listenIn) continue;
    for (const { entry, argument, module, target } of linksOf(listenIn)) {
      const requisite = {
        kind: "listen",
        entry,
        argument,
        reversed: true,
        module: chunk.module,
        target: chunk.id,
        targets: [chunk],
      };
      for (const listener of lookup().exactly(module, target)) append(added, listener, requisite);
    }
  }
  return added;
}

/** The states of the files that an `sls` requisite names, and of those first loaded through them. */
function slsLookup({ documents, loadedThrough }: Loaded, states: readonly State[]): (pattern: string) => State[] {
  const statesOf = new Map<string, State[]>();
  for (const state of states) append(statesOf, state.sls, state);
  const placeOf = new Map(documents.map(({ sls }, index) => [sls, index]));
  const results = new Map<string, State[]>();
  const collect = (pattern: string): State[] => {
    const exact = placeOf.get(pattern);
    const matches = globMatcher(pattern);
    const places =
      exact === undefined ? [...placeOf].filter(([sls]) => matches(sls)).map(([, place]) => place) : [exact];
    const found: State[] = [];
    let next = 0;
    for (const place of places) {
      const last = place + (loadedThrough[place] ?? 0);
      for (next = Math.max(next, place); next <= last; next++)
        for (const state of statesOf.get(documents[next]?.sls ?? "") ?? []) found.push(state);
    }
    return found;
  };
  return (pattern) => getOrAdd(results, pattern, () => collect(pattern));
}
