import { textOf, type YamlEntry, type YamlNode } from "../../yaml/node.ts";
import { append, getOrAdd, lazy } from "./collections.ts";
import { entriesOf, stringOf } from "./declarations.ts";
import { type Link, linksOf, REQUISITE_KINDS } from "./links.ts";
import type { Argument, Declaration, SlsDocument } from "./model.ts";

/** An argument of a block. One that only other states' `_in` forms made has no `argument`. */
export interface Slot {
  readonly name: string;
  readonly argument: Argument | undefined;
  readonly links: readonly Link[];
}

/** One module under one id, while `extend`, `use` and the `_in` forms change it. */
export interface Block {
  readonly declaration: Declaration;
  /** The id's first block, which is another declaration where `extend` added this one. */
  readonly home: Declaration;
  fun: string;
  /** Shared between runs, so a change makes a new list. */
  slots: readonly Slot[];
  readonly autoOrder: number | undefined;
  readonly prerequiredBy: Block[];
}

export function slotOf(argument: Argument): Slot {
  return { name: argument.name, argument, links: REQUISITE_KINDS.has(argument.name) ? linksOf(argument) : [] };
}

/** Salt looks at only the first key of an item in some places, and at only single-key items in others. */
export function leadsItem(argument: Argument): boolean {
  return entriesOf(argument.item)[0]?.key === argument.key;
}

export function standsAlone(argument: Argument): boolean {
  return entriesOf(argument.item).length === 1;
}

/** Salt moves a `module.function` key behind the plain `module` keys of its id. */
export function inSaltOrder(declarations: readonly Declaration[]): Declaration[][] {
  const byId = new Map<YamlEntry, Declaration[]>();
  for (const declaration of declarations) append(byId, declaration.idEntry, declaration);
  const dotted = ({ moduleEntry, funNode }: Declaration): number => Number(moduleEntry?.key === funNode);
  return [...byId.values()].map((group) => group.sort((a, b) => dotted(a) - dotted(b)));
}

const FIRST_AUTO_ORDER = 10000;

/** A file's blocks before any other file has changed them. Its automatic numbers count from 0. */
interface Layout {
  readonly rows: readonly (readonly Pick<Block, "declaration" | "home" | "slots" | "autoOrder">[])[];
  readonly numbersUsed: number;
}

/** A file is in many runs. */
const layouts = new WeakMap<SlsDocument, Layout>();

function layOut({ declarations }: SlsDocument): Layout {
  const numbersOfLists = new Map<YamlNode, number>();
  let numbersUsed = 0;
  const next = (): number => numbersUsed++;
  const rows = inSaltOrder(declarations).map((group) =>
    group.map((declaration) => {
      const isOrdered = declaration.arguments.some((argument) => argument.name === "order" && leadsItem(argument));
      const list = declaration.moduleEntry?.value;
      const autoOrder = isOrdered ? undefined : list ? getOrAdd(numbersOfLists, list, next) : next();
      return { declaration, home: group[0] ?? declaration, slots: declaration.arguments.map(slotOf), autoOrder };
    }),
  );
  return { rows, numbersUsed };
}

/** What Salt calls high data. An id that is written twice keeps both its rows, and look-ups find the first. */
export class Table {
  /** The blocks of each id, in table order. */
  readonly rows: Block[][] = [];
  private readonly byId = new Map<string, Block[]>();
  private readonly bySls = new Map<string, Block[][]>();
  private byValue = lazy(() => this.indexValues());

  /** `numbered` holds the same documents, each after all that it includes. */
  constructor(documents: readonly SlsDocument[], numbered: readonly SlsDocument[]) {
    let counter = FIRST_AUTO_ORDER;
    for (const document of numbered) {
      const { rows, numbersUsed } = getOrAdd(layouts, document, layOut);
      const blockOf = ({ declaration, home, slots, autoOrder }: Layout["rows"][number][number]): Block => ({
        declaration,
        home,
        fun: declaration.fun,
        slots,
        autoOrder: autoOrder === undefined ? undefined : counter + autoOrder,
        prerequiredBy: [],
      });
      this.bySls.set(
        document.sls,
        rows.map((row) => row.map(blockOf)),
      );
      counter += numbersUsed;
    }
    for (const document of documents) {
      for (const row of this.bySls.get(document.sls) ?? []) {
        const id = row[0]?.home.id ?? "";
        this.rows.push(row);
        if (!this.byId.has(id)) this.byId.set(id, row);
      }
    }
  }

  row(id: string): Block[] | undefined {
    return this.byId.get(id);
  }

  block(id: string, module: string): Block | undefined {
    return this.byId.get(id)?.find((block) => block.declaration.module === module);
  }

  blocksOfSls(sls: string): Block[] {
    return this.bySls.get(sls)?.flat() ?? [];
  }

  /** The block of this id, or else those of the module in which any argument has this value, once for each. */
  find(module: string, target: string): readonly Block[] {
    const block = this.block(target, module);
    return block ? [block] : (this.byValue().get(`${module}\0${target}`) ?? []);
  }

  /** The first block whose `name` is this. */
  named(name: string): Block | undefined {
    return this.byValue().get(`\0${name}`)?.[0];
  }

  /** Says that arguments changed. */
  reindex(): void {
    this.byValue = lazy(() => this.indexValues());
  }

  private indexValues(): Map<string, Block[]> {
    const index = new Map<string, Block[]>();
    for (const block of this.rows.flat()) {
      for (const { argument } of block.slots) {
        const value = stringOf(argument?.value);
        if (!argument || value === undefined) continue;
        if (standsAlone(argument)) append(index, `${block.declaration.module}\0${value}`, block);
        if (textOf(argument.key) === "name") append(index, `\0${value}`, block);
      }
    }
    return index;
  }
}
