/** A function of a key whose results a `Memo` keeps. */
export class Table<Context, T> {
  private static count = 0;
  readonly index = Table.count++;

  constructor(
    readonly compute: (context: Context, key: string) => T,
    /** An equal result leaves whatever depends on it alone. */
    readonly same: (a: T, b: T) => boolean = Object.is,
  ) {}
}

interface Cell<Context> {
  readonly table: Table<Context, unknown>;
  readonly key: string;
  value: unknown;
  inputs: Cell<Context>[];
  /** The number of the last computation that listed it among its inputs. */
  listedBy: number;
  /** The revision in which the value last changed, and the one in which it was last known to be current. */
  changedAt: number;
  checkedAt: number;
  stale: boolean;
  running: boolean;
}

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

  constructor(private readonly context: Context) {}

  get<T>(table: Table<Context, T>, key: string): T {
    const cell = this.tables[table.index]?.get(key) ?? this.add(table as Table<Context, unknown>, key);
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
    if (this.wasRead && ++this.revision % REVISIONS_KEPT === 0) this.forgetUnused();
    this.wasRead = false;
    for (const cell of this.tables[table.index]?.values() ?? []) if (matches(cell.key)) cell.stale = true;
  }

  private add(table: Table<Context, unknown>, key: string): Cell<Context> {
    const cell: Cell<Context> = {
      table,
      key,
      value: undefined,
      inputs: [],
      listedBy: 0,
      changedAt: 0,
      checkedAt: 0,
      stale: true,
      running: false,
    };
    const cells = this.tables[table.index] ?? new Map();
    this.tables[table.index] = cells.set(key, cell);
    return cell;
  }

  /** Half-typed names would pile up for ever. No result is newer than its inputs, so none that stays loses one. */
  private forgetUnused(): void {
    for (const cells of this.tables)
      for (const cell of cells?.values() ?? [])
        if (cell.checkedAt < this.revision - REVISIONS_KEPT) cells?.delete(cell.key);
  }

  private refresh(cell: Cell<Context>): void {
    const { reader, inputs } = this;
    cell.running = true;
    try {
      if (cell.stale || this.hasChangedInput(cell)) {
        cell.stale = true;
        cell.inputs = [];
        this.reader = ++this.computations;
        this.inputs = cell.inputs;
        const value = cell.table.compute(this.context, cell.key);
        if (cell.changedAt === 0 || !cell.table.same(cell.value, value)) {
          cell.value = value;
          cell.changedAt = this.revision;
        }
        cell.stale = false;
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
      if (input.running) return true;
      if (input.stale || input.checkedAt !== this.revision) this.refresh(input);
      if (input.changedAt > cell.checkedAt) return true;
    }
    return false;
  }
}
