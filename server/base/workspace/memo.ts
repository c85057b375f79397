/** What a key holds after its first part, which is a text. Parts are compared as a `Map` compares its keys. */
export type KeyParts = readonly unknown[];

const NO_PARTS: KeyParts = [];

/** A function of a key whose results a `Memo` keeps. */
export class Table<Context, T, More extends KeyParts = []> {
  private static count = 0;
  readonly index = Table.count++;

  constructor(
    readonly compute: (context: Context, key: string, ...more: More) => T,
    /** An equal result leaves whatever depends on it alone. */
    readonly same: (a: T, b: T) => boolean = Object.is,
  ) {}
}

interface Cell<Context> {
  readonly table: Table<Context, unknown, KeyParts>;
  readonly key: string;
  readonly more: KeyParts;
  /** The cells whose keys are one part longer, by that part. */
  longer: Map<unknown, Cell<Context>> | undefined;
  value: unknown;
  inputs: Cell<Context>[];
  /** The number of the last computation that listed it among its inputs. */
  listedBy: number;
  /** The revision in which the value last changed, and the one in which it was last known to be current. */
  changedAt: number;
  checkedAt: number;
  stale: boolean;
  running: boolean;
  /** It is in no table any more, and so hears of no change. */
  isForgotten: boolean;
}

type Snapshot<Context> = Pick<Cell<Context>, "value" | "inputs" | "changedAt" | "checkedAt" | "stale">;

const REVISIONS_KEPT = 250;

/**
 * Remembers results together with what they read, and computes one again only if something that it read has changed.
 * A result that comes out the same stops the change from spreading.
 */
export class Memo<Context> {
  private readonly tables: (Map<string, Cell<Context>> | undefined)[] = [];
  private revision = 1;
  private wasRead = false;
  private computations = 0;
  /** The computation that is running, and what it has read. */
  private reader = 0;
  private inputs: Cell<Context>[] = [];
  private sweptAt = 0;
  /** During `tentatively`: each cell that rests on a tentative change, as it was before. */
  private undo: Map<Cell<Context>, Snapshot<Context>> | undefined;

  constructor(
    private readonly context: Context,
    /** Called after each computation. If it throws, all that has been computed is kept. */
    private readonly checkpoint?: () => void,
  ) {}

  get<T, More extends KeyParts>(table: Table<Context, T, More>, key: string, more = NO_PARTS as More): T {
    const cell = this.cellOf(table as Table<Context, unknown, KeyParts>, key, more);
    if (cell.running) throw new Error(`The result for "${key}" depends on itself.`);
    this.wasRead = true;
    if (this.reader !== 0 && cell.listedBy !== this.reader) {
      cell.listedBy = this.reader;
      this.inputs.push(cell);
    }
    if (cell.stale || cell.checkedAt !== this.revision) this.refresh(cell);
    return cell.value as T;
  }

  /** Says that what a result read from outside may have changed. */
  invalidate<T>(table: Table<Context, T>, matches: (key: string) => boolean): void {
    if (this.wasRead) this.revision++;
    this.wasRead = false;
    if (!this.undo && this.revision >= this.sweptAt + REVISIONS_KEPT) {
      this.sweptAt = this.revision;
      for (const cells of this.tables) this.forgetUnused(cells);
    }
    for (const cell of this.tables[table.index]?.values() ?? []) {
      if (!matches(cell.key)) continue;
      cell.stale = true;
      if (this.undo && !this.undo.has(cell)) this.undo.set(cell, snapshotOf(cell));
    }
  }

  /** The keys that a table has been asked for. */
  keysOf<T>(table: Table<Context, T>): string[] {
    return [...(this.tables[table.index]?.keys() ?? [])];
  }

  /**
   * Runs `work`, which makes changes and takes them back. The results that those changes replaced then come back, and
   * need not be computed again.
   */
  tentatively<T>(work: () => T): T {
    if (this.undo) return work();
    this.undo = new Map();
    try {
      return work();
    } finally {
      for (const [cell, snapshot] of this.undo) Object.assign(cell, snapshot);
      this.undo = undefined;
      this.revision++;
    }
  }

  private cellOf(table: Table<Context, unknown, KeyParts>, key: string, more: KeyParts): Cell<Context> {
    const cells = this.tables[table.index] ?? new Map<string, Cell<Context>>();
    this.tables[table.index] = cells;
    let cell = cells.get(key) ?? addCell(cells, key, table, key, NO_PARTS);
    for (let index = 0; index < more.length; index++) {
      cell.longer ??= new Map();
      cell = cell.longer.get(more[index]) ?? addCell(cell.longer, more[index], table, key, more.slice(0, index + 1));
    }
    return cell;
  }

  /** Half-typed names would pile up for ever. */
  private forgetUnused(cells: Map<unknown, Cell<Context>> | undefined): void {
    for (const [part, cell] of cells ?? []) {
      this.forgetUnused(cell.longer);
      cell.isForgotten = !cell.longer?.size && cell.checkedAt < this.revision - REVISIONS_KEPT;
      if (cell.isForgotten) cells?.delete(part);
    }
  }

  private refresh(cell: Cell<Context>): void {
    const { reader, inputs } = this;
    cell.running = true;
    try {
      if (cell.stale || this.hasChangedInput(cell)) {
        const { undo } = this;
        const before = undo && !undo.has(cell) && snapshotOf(cell);
        cell.stale = true;
        cell.inputs = [];
        this.reader = ++this.computations;
        this.inputs = cell.inputs;
        const value = cell.table.compute(this.context, cell.key, ...cell.more);
        if (before && cell.inputs.some((input) => undo.has(input))) undo.set(cell, before);
        if (cell.changedAt === 0 || !cell.table.same(cell.value, value)) {
          cell.value = value;
          cell.changedAt = this.revision;
        }
        cell.stale = false;
        cell.checkedAt = this.revision;
        this.checkpoint?.();
      }
      cell.checkedAt = this.revision;
    } finally {
      cell.running = false;
      this.reader = reader;
      this.inputs = inputs;
    }
  }

  private hasChangedInput(cell: Cell<Context>): boolean {
    for (const input of cell.inputs) {
      if (input.running || input.isForgotten) return true;
      if (input.stale || input.checkedAt !== this.revision) this.refresh(input);
      if (input.changedAt > cell.checkedAt) return true;
    }
    return false;
  }
}

function snapshotOf<Context>({ value, inputs, changedAt, checkedAt, stale }: Cell<Context>): Snapshot<Context> {
  return { value, inputs, changedAt, checkedAt, stale };
}

function addCell<Context>(
  cells: Map<unknown, Cell<Context>>,
  part: unknown,
  table: Table<Context, unknown, KeyParts>,
  key: string,
  more: KeyParts,
): Cell<Context> {
  const cell: Cell<Context> = {
    table,
    key,
    more,
    longer: undefined,
    value: undefined,
    inputs: [],
    listedBy: 0,
    changedAt: 0,
    checkedAt: 0,
    stale: true,
    running: false,
    isForgotten: false,
  };
  cells.set(part, cell);
  return cell;
}
