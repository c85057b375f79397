import { append, getOrAdd, lazy } from "../../base/collections.ts";
import type { YamlEntry, YamlNode } from "../../syntax/yaml/node.ts";
import { type Block, Contents, NO_BLOCKS } from "./block.ts";
import { stringOf } from "./declarations.ts";
import type { Argument, Declaration, SlsDocument } from "./model.ts";
import { leadsItem, slotOf, standsAlone } from "./slots.ts";

/** Salt moves a `module.function` key behind the plain `module` keys of its id. */
export function inSaltOrder(declarations: readonly Declaration[]): Declaration[][] {
  const byId = new Map<YamlEntry, Declaration[]>();
  for (const declaration of declarations) append(byId, declaration.idEntry, declaration);
  const dotted = ({ moduleEntry, funNode }: Declaration): number => Number(moduleEntry?.key === funNode);
  return [...byId.values()].map((group) => (group.length > 1 ? group.sort((a, b) => dotted(a) - dotted(b)) : group));
}

const FIRST_AUTO_ORDER = 10000;

/** A file's blocks before any other file has changed them. Its automatic numbers count from 0. */
export interface Layout {
  readonly rows: readonly (readonly Pick<Block, "declaration" | "home" | "contents" | "autoOrder">[])[];
  readonly numbersUsed: number;
}

function layOut({ declarations }: SlsDocument): Layout {
  const numbersOfLists = new Map<YamlNode, number>();
  let numbersUsed = 0;
  const next = (): number => numbersUsed++;
  const rows = inSaltOrder(declarations).map((group) =>
    group.map((declaration) => {
      const isOrdered = declaration.arguments.some((argument) => argument.name === "order" && leadsItem(argument));
      const list = declaration.moduleEntry?.value;
      const autoOrder = isOrdered ? undefined : list ? getOrAdd(numbersOfLists, list, next) : next();
      const home = group[0] ?? declaration;
      return { declaration, home, contents: new Contents(home, declaration.arguments.map(slotOf)), autoOrder };
    }),
  );
  return { rows, numbersUsed };
}

/** What Salt calls high data. An id that is written twice keeps both its rows, and look-ups find the first. */
export class Table {
  /** The blocks of each id, in table order. */
  private readonly rows: Block[][] = [];
  private readonly byId = lazy(() => this.indexIds());
  private readonly bySls = new Map<string, Block[][]>();
  private byValue = lazy(() => this.indexValues());

  /** `numbered` holds the same documents, each after all that it includes. */
  constructor(documents: readonly SlsDocument[], numbered: readonly SlsDocument[]) {
    let counter = FIRST_AUTO_ORDER;
    for (const document of numbered) {
      document.layout ??= layOut(document);
      const { rows, numbersUsed } = document.layout;
      const blockOf = ({ declaration, home, contents, autoOrder }: Layout["rows"][number][number]): Block => ({
        declaration,
        home,
        fun: declaration.fun,
        contents,
        autoOrder: autoOrder === undefined ? undefined : counter + autoOrder,
        prerequiredBy: NO_BLOCKS,
      });
      this.bySls.set(
        document.sls,
        rows.map((row) => row.map(blockOf)),
      );
      counter += numbersUsed;
    }
    for (const document of documents) for (const row of this.bySls.get(document.sls) ?? []) this.rows.push(row);
  }

  forEachBlock(visit: (block: Block) => void): void {
    for (const row of this.rows) row.forEach(visit);
  }

  row(id: string): Block[] | undefined {
    return this.byId().get(id);
  }

  block(id: string, module: string): Block | undefined {
    return this.byId()
      .get(id)
      ?.find((block) => block.declaration.module === module);
  }

  blocksOfSls(sls: string): Block[] {
    return this.bySls.get(sls)?.flat() ?? [];
  }

  /** The block of this id, or else those of the module in which any argument has this value, once for each. */
  find(module: string, target: string): readonly Block[] {
    const block = this.block(target, module);
    if (block) return [block];
    const holders = this.byValue().get(target) ?? [];
    return holders.flatMap(({ block, argument }) =>
      block.declaration.module === module && standsAlone(argument) ? block : [],
    );
  }

  /** The first block whose `name` is this. */
  named(name: string): Block | undefined {
    return this.byValue()
      .get(name)
      ?.find(({ argument }) => argument.name === "name")?.block;
  }

  /** Says that arguments changed. */
  reindex(): void {
    this.byValue = lazy(() => this.indexValues());
  }

  private indexIds(): Map<string, Block[]> {
    const index = new Map<string, Block[]>();
    for (const row of this.rows.toReversed()) index.set(row[0]?.home.id ?? "", row);
    return index;
  }

  private indexValues(): Map<string, { block: Block; argument: Argument }[]> {
    const index = new Map<string, { block: Block; argument: Argument }[]>();
    this.forEachBlock((block) => {
      for (const { argument } of block.contents.slots) {
        const value = stringOf(argument?.value);
        if (!argument || value === undefined) continue;
        append(index, value, { block, argument });
      }
    });
    return index;
  }
}
