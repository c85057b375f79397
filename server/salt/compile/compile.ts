import { hasUnknown } from "../../text/unknown.ts";
import { textOf, valueAt, type YamlNode } from "../../yaml/node.ts";
import { append, getOrAdd, lazy } from "./collections.ts";
import { argumentsIn, entriesOf, listItemsOf, stringOf } from "./declarations.ts";
import { applyExtends, applyReversed } from "./extend.ts";
import { globMatcher } from "./glob.ts";
import { type Link, linksOf } from "./links.ts";
import { Lookup } from "./lookup.ts";
import type { Argument, Dangling, Requisite, SlsDocument, State } from "./model.ts";
import { type Block, type Slot, slotOf, Table } from "./table.ts";

/** The files of a run, as Salt loads them. */
export interface Loaded {
  /** Each file, then what it includes. */
  readonly documents: readonly SlsDocument[];
  /** Each file after what it includes. */
  readonly numbered: readonly SlsDocument[];
  /** How many of the documents after each one were first loaded through it. */
  readonly loadedThrough: readonly number[];
}

export interface Compiled {
  readonly states: readonly State[];
  readonly dangling: readonly Dangling[];
}

interface Chunk extends State {
  readonly requisites: Requisite[];
  readonly prerequiredBy: State[][];
}

export function compile(loaded: Loaded): Compiled {
  const table = new Table(loaded.documents, loaded.numbered);
  const excluded = exclusionsOf(loaded.documents);
  const dangling = [...applyExtends(table, loaded.documents, excluded.sls), ...applyReversed(table, excluded.sls)];
  const slsMatchers = [...excluded.sls].map(globMatcher);
  const chunksOfBlock = new Map<Block, Chunk[]>();
  const linksOfChunk = new Map<Chunk, Link[]>();
  for (const block of table.rows.flat()) {
    const { id, document } = block.home;
    if (block.fun === "" || excluded.ids.has(id) || slsMatchers.some((matches) => matches(document.sls))) continue;
    for (const [chunk, links] of chunksOf(block)) {
      append(chunksOfBlock, block, chunk);
      linksOfChunk.set(chunk, links);
    }
  }
  const states = [...linksOfChunk.keys()];
  const lookup = lazy(() => new Lookup(states));
  const ofSls = lazy(() => slsLookup(loaded, states));
  for (const [chunk, links] of linksOfChunk) {
    for (const link of links) {
      const { kind, module, target } = link;
      const targets =
        kind === "listen"
          ? lookup().exactly(module, target)
          : module === "sls"
            ? ofSls()(target)
            : lookup().matching(module, target);
      chunk.requisites.push({ ...link, targets });
    }
  }
  for (const [block, chunks] of chunksOfBlock) {
    for (const chunk of chunks) {
      for (const other of block.prerequiredBy) chunk.prerequiredBy.push(chunksOfBlock.get(other) ?? []);
      const listenIn = chunk.arguments.get("listen_in");
      for (const link of listenIn ? linksOf(listenIn) : []) {
        const reversed = { ...link, kind: "listen", reversed: true, module: chunk.module, target: chunk.id };
        for (const listener of lookup().exactly(link.module, link.target)) {
          listener.requisites.push({ ...reversed, targets: [chunk] });
        }
      }
    }
  }
  return { states, dangling };
}

function exclusionsOf(documents: readonly SlsDocument[]): { sls: Set<string>; ids: Set<string> } {
  const excluded = { sls: new Set<string>(), ids: new Set<string>() };
  for (const item of documents.flatMap(({ data }) => listItemsOf(valueAt(data, "exclude")))) {
    const sls = textOf(valueAt(item, "sls") ?? item);
    const id = textOf(valueAt(item, "id"));
    if (sls !== undefined) excluded.sls.add(sls);
    if (id !== undefined) excluded.ids.add(id);
  }
  return excluded;
}

function chunksOf(block: Block): [Chunk, Link[]][] {
  const chunks: [Chunk, Link[]][] = [];
  const seen = new Set<string>();
  for (const { argument } of block.slots) {
    if (argument?.name !== "names") continue;
    for (const item of listItemsOf(argument.value)) {
      const [pair] = entriesOf(item);
      const node = pair?.key ?? item;
      const name = textOf(node);
      if (name === undefined || (seen.has(name) && !hasUnknown(name))) continue;
      seen.add(name);
      const own = argumentsIn(listItemsOf(pair?.value), argument.declaration).map(slotOf);
      chunks.push(chunkOf(block, own, { node, argument, index: chunks.length + 1 }));
    }
  }
  return chunks.length > 0 ? chunks : [chunkOf(block, [], undefined)];
}

interface NamesItem {
  readonly node: YamlNode;
  readonly argument: Argument;
  readonly index: number;
}

function chunkOf(block: Block, ownSlots: readonly Slot[], item: NamesItem | undefined): [Chunk, Link[]] {
  const { declaration, home } = block;
  const slots = new Map<string, Slot>();
  for (const slot of block.slots) slots.set(slot.name, slot);
  for (const slot of ownSlots) slots.set(slot.name, slot);
  const args = new Map<string, Argument>();
  const links: Link[] = [];
  for (const slot of slots.values()) {
    if (slot.argument) args.set(slot.name, slot.argument);
    for (const link of slot.links) links.push(link);
  }
  const name = args.get("name");
  const isOverridden = item && !ownSlots.some((slot) => slot.name === "name");
  const naming = isOverridden
    ? item
    : name && stringOf(name.value) !== undefined
      ? { node: name.value, argument: name }
      : undefined;
  const chunk: Chunk = {
    declaration,
    id: home.id,
    sls: home.document.sls,
    name: textOf(naming?.node) ?? home.id,
    nameNode: naming?.node ?? home.idEntry.key,
    nameDocument: (naming?.argument.declaration ?? home).document,
    module: declaration.module,
    fun: block.fun,
    arguments: args,
    requisites: [],
    order: orderOf(args.get("order"), block.autoOrder),
    namesIndex: item?.index ?? 0,
    prerequiredBy: [],
  };
  return [chunk, links];
}

function orderOf(argument: Argument | undefined, autoOrder: number | undefined): State["order"] {
  // Salt appends its own number behind an `order` that shares its item with an earlier key.
  const isShadowed = autoOrder !== undefined && entriesOf(argument?.item)[0]?.key !== argument?.key;
  if (!argument || isShadowed) return autoOrder;
  const value = argument.value.kind === "scalar" ? argument.value.value : null;
  return typeof value === "boolean" ? Number(value) : (value ?? undefined);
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
    const files = new Set(places.flatMap((place) => documents.slice(place, place + 1 + (loadedThrough[place] ?? 0))));
    return [...files].flatMap(({ sls }) => statesOf.get(sls) ?? []);
  };
  return (pattern) => getOrAdd(results, pattern, () => collect(pattern));
}
