import { append, getOrAdd } from "../../base/collections.ts";
import { type Block, Contents, NO_BLOCKS } from "./block.ts";
import { isBare, type Link, REVERSED_KINDS } from "./links.ts";
import type { Argument, Dangling, Declaration, SlsDocument } from "./model.ts";
import { type Slot, slotOf, standsAlone } from "./slots.ts";
import { inSaltOrder, type Table } from "./table.ts";

/** What `use` never copies, beside the `_in` forms. */
const NOT_COPIED = new Set("name names require watch onchanges onfail onfail_stop prereq use use_in".split(" "));

/** Applies each `extend`, and gives those that find no target. The files in `excluded` extend nothing. */
export function applyExtends(
  table: Table,
  documents: readonly SlsDocument[],
  excluded: ReadonlySet<string>,
): Dangling[] {
  const dangling: Dangling[] = [];
  const extending = documents.filter(({ extensions }) => extensions.length > 0);
  for (const group of extending.flatMap(({ extensions }) => inSaltOrder(extensions))) {
    const [first] = group;
    if (!first) continue;
    const row = table.row(first.id) ?? onlyRow(table, first.module, first.id);
    const home = row?.[0]?.home;
    if (!row || !home) {
      const { module, id: target } = first;
      dangling.push({ declaration: first, argument: undefined, entry: first.idEntry.key, module, target });
    } else if (!excluded.has(first.document.sls)) {
      for (const extension of group) extendRow(row, home, extension);
    }
  }
  table.reindex();
  return dangling;
}

function onlyRow(table: Table, module: string, target: string): Block[] | undefined {
  const [block, another] = table.find(module, target);
  return block && !another ? table.row(block.home.id) : undefined;
}

function extendRow(row: Block[], home: Declaration, declaration: Declaration): void {
  const slots = declaration.arguments.map(slotOf);
  const block = row.find((candidate) => candidate.declaration.module === declaration.module);
  if (!block) {
    row.push({
      declaration,
      home,
      fun: declaration.fun,
      contents: new Contents(home, slots),
      autoOrder: undefined,
      prerequiredBy: NO_BLOCKS,
    });
    return;
  }
  block.fun = declaration.fun || block.fun;
  block.contents = block.contents.merged(slots);
}

/** What the `_in` forms and `use` add to one id or name. */
interface Additions {
  readonly byModule: Map<string, Slot[]>;
  readonly sources: Link[];
  /** The last file to add a requisite. If it is excluded, Salt drops them all. */
  sls: string | undefined;
}

/** Turns each `_in` entry into a requisite of its target and applies `use`. Gives the entries that find no target. */
export function applyReversed(table: Table, excluded: ReadonlySet<string>): Dangling[] {
  const pending = new Map<string, Additions>();
  const add = (name: string, module: string, slot: Slot): Additions => {
    const additions = getOrAdd(pending, name, () => ({ byModule: new Map(), sources: [], sls: undefined }));
    append(additions.byModule, module, slot);
    return additions;
  };
  const copy = (from: Block, to: Block): void => {
    for (const slot of usable(from, to)) add(to.home.id, to.declaration.module, slot);
  };
  const follow = (block: Block, link: Link, module: string, target: string): void => {
    const kind = REVERSED_KINDS.get(link.kind);
    if (link.kind === "prereq_in") block.prerequiredBy = [...block.prerequiredBy, ...table.find(module, target)];
    if (kind) {
      const reversed = { ...link, kind, reversed: true, module: block.declaration.module, target: block.home.id };
      const additions = add(target, module, { name: kind, argument: undefined, links: [reversed] });
      additions.sls = block.home.document.sls;
      additions.sources.push({ ...link, module });
      return;
    }
    for (const other of table.find(module, target)) {
      if (link.kind === "prereq") other.prerequiredBy = [...other.prerequiredBy, block];
      else if (link.kind === "use") copy(other, block);
      else copy(block, other);
    }
  };
  table.forEachBlock((block) => {
    const links = block.contents.linksToFollow;
    if (links.length === 0) return;
    for (const link of links)
      for (const [module, target] of targetsOf(table, link)) follow(block, link, module, target);
  });
  return [...pending].flatMap(([name, additions]) => applyAdditions(table, name, additions, excluded));
}

function targetsOf(table: Table, link: Link): [module: string, target: string][] {
  const pairOf = ({ declaration, home }: Block): [string, string] => [declaration.module, home.id];
  if (link.module === "sls") return table.blocksOfSls(link.target).map(pairOf);
  if (!isBare(link)) return [[link.module, link.target]];
  const block = table.row(link.target)?.[0] ?? table.named(link.target);
  return block ? [pairOf(block)] : [];
}

function usable(from: Block, to: Block): Slot[] {
  const isOwn = (name: string): boolean =>
    (name === "order" && to.autoOrder !== undefined) ||
    to.contents.slots.some(({ argument }) => argument?.name === name && standsAlone(argument));
  const isCopied = (argument: Argument | undefined): boolean =>
    argument !== undefined &&
    standsAlone(argument) &&
    !NOT_COPIED.has(argument.name) &&
    !REVERSED_KINDS.has(argument.name) &&
    !isOwn(argument.name);
  return from.contents.slots.filter((slot) => isCopied(slot.argument));
}

function applyAdditions(table: Table, name: string, additions: Additions, excluded: ReadonlySet<string>): Dangling[] {
  const [firstModule = ""] = additions.byModule.keys();
  const row = onlyRow(table, firstModule, name);
  if (!row) {
    return additions.sources
      .filter(({ module }) => module === firstModule)
      .map(({ argument, entry, module }) => ({
        declaration: argument.declaration,
        argument,
        entry,
        module,
        target: name,
      }));
  }
  if (additions.sls !== undefined && excluded.has(additions.sls)) return [];
  for (const block of row) {
    const slots = additions.byModule.get(block.declaration.module);
    if (slots) block.contents = block.contents.merged(slots);
  }
  return [];
}
