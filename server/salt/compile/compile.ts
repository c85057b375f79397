import { hasUnknown } from "../../text/unknown.ts";
import { textOf, valueAt, type YamlNode } from "../../yaml/node.ts";
import { append, getOrAdd, lazy } from "./collections.ts";
import { argumentsIn, entriesOf, listItemsOf, stringOf } from "./declarations.ts";
import { applyExtends, applyReversed } from "./extend.ts";
import { globMatcher } from "./glob.ts";
import { type Link, linksOf } from "./links.ts";
import { Lookup } from "./lookup.ts";
import type { Argument, Dangling, Requisite, SlsDocument, State } from "./model.ts";
import { type Block, leadsItem, type Slot, slotOf, Table } from "./table.ts";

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

/** The part of a state that is the same in every run that leaves its block alone. */
interface Form extends Pick<State, "name" | "nameNode" | "nameDocument" | "arguments" | "namesIndex"> {
  readonly links: readonly Link[];
}

const forms = new WeakMap<readonly Slot[], readonly Form[]>();

export function compile(loaded: Loaded): Compiled {
  const table = new Table(loaded.documents, loaded.numbered);
  const excluded = exclusionsOf(loaded.documents);
  const dangling = [...applyExtends(table, loaded.documents, excluded.sls), ...applyReversed(table, excluded.sls)];
  const slsMatchers = [...excluded.sls].map(globMatcher);
  const states: Chunk[] = [];
  const made: { readonly chunk: Chunk; readonly block: Block; readonly form: Form }[] = [];
  for (const row of table.rows) {
    for (const block of row) {
      const { id, document } = block.home;
      if (block.fun === "" || excluded.ids.has(id) || slsMatchers.some((matches) => matches(document.sls))) continue;
      for (const form of getOrAdd(forms, block.slots, () => formsOf(block))) {
        const chunk = chunkOf(block, form);
        states.push(chunk);
        made.push({ chunk, block, form });
      }
    }
  }
  const lookup = lazy(() => new Lookup(states));
  const ofSls = lazy(() => slsLookup(loaded, states));
  for (const { chunk, form } of made) {
    for (const { kind, entry, argument, reversed, module, target } of form.links) {
      const targets =
        kind === "listen"
          ? lookup().exactly(module, target)
          : module === "sls"
            ? ofSls()(target)
            : lookup().matching(module, target);
      chunk.requisites.push({ kind, entry, argument, reversed, module, target, targets });
    }
  }
  const chunksOfBlock = lazy(() => {
    const chunks = new Map<Block, Chunk[]>();
    for (const { block, chunk } of made) append(chunks, block, chunk);
    return chunks;
  });
  for (const { chunk, block } of made) {
    for (const other of block.prerequiredBy) chunk.prerequiredBy.push(chunksOfBlock().get(other) ?? []);
    const listenIn = chunk.arguments.get("listen_in");
    for (const link of listenIn ? linksOf(listenIn) : []) {
      const reversed = { ...link, kind: "listen", reversed: true, module: chunk.module, target: chunk.id };
      for (const listener of lookup().exactly(link.module, link.target)) {
        listener.requisites.push({ ...reversed, targets: [chunk] });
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

function formsOf(block: Block): Form[] {
  const named: Form[] = [];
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
      named.push(formOf(block, own, { node, argument, index: named.length + 1 }));
    }
  }
  return named.length > 0 ? named : [formOf(block, [], undefined)];
}

interface NamesItem {
  readonly node: YamlNode;
  readonly argument: Argument;
  readonly index: number;
}

function formOf(block: Block, ownSlots: readonly Slot[], item: NamesItem | undefined): Form {
  const { home } = block;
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
  return {
    name: textOf(naming?.node) ?? home.id,
    nameNode: naming?.node ?? home.idEntry.key,
    nameDocument: (naming?.argument.declaration ?? home).document,
    arguments: args,
    namesIndex: item?.index ?? 0,
    links,
  };
}

function chunkOf({ declaration, home, fun, autoOrder }: Block, form: Form): Chunk {
  return {
    declaration,
    id: home.id,
    sls: home.document.sls,
    name: form.name,
    nameNode: form.nameNode,
    nameDocument: form.nameDocument,
    module: declaration.module,
    fun,
    arguments: form.arguments,
    requisites: [],
    order: orderOf(form.arguments.get("order"), autoOrder),
    namesIndex: form.namesIndex,
    prerequiredBy: [],
  };
}

function orderOf(argument: Argument | undefined, autoOrder: number | undefined): State["order"] {
  if (!argument) return autoOrder;
  // Salt appends its own number behind an `order` that shares its item with an earlier key.
  const isShadowed = autoOrder !== undefined && !leadsItem(argument);
  if (isShadowed) return autoOrder;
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
