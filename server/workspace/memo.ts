interface Cell<T = unknown> {
  readonly compute: () => T;
  readonly same: (a: T, b: T) => boolean;
  value?: T;
  inputs: Set<Cell>;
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
export class Memo {
  private readonly tables = new Map<object, Map<string, Cell>>();
  private revision = 1;
  private wasRead = false;
  private reader: Cell | undefined;

  get<T>(table: object, key: string, compute: () => T, same: (a: T, b: T) => boolean = Object.is): T {
    let cells = this.tables.get(table);
    if (!cells) {
      cells = new Map();
      this.tables.set(table, cells);
    }
    let cell = cells.get(key);
    if (!cell) {
      cell = { compute, same, inputs: new Set(), changedAt: 0, checkedAt: 0, stale: true, running: false } as Cell;
      cells.set(key, cell);
    }
    if (cell.running) throw new Error(`The result for "${key}" depends on itself.`);
    this.wasRead = true;
    this.reader?.inputs.add(cell);
    this.refresh(cell);
    return cell.value as T;
  }

  /** Says that what a result read from outside may have changed. */
  invalidate(table: object, matches: (key: string) => boolean): void {
    if (this.wasRead && ++this.revision % REVISIONS_KEPT === 0) this.forgetUnused();
    this.wasRead = false;
    for (const [key, cell] of this.tables.get(table) ?? []) if (matches(key)) cell.stale = true;
  }

  /** Half-typed names would pile up for ever. No result is newer than its inputs, so none that stays loses one. */
  private forgetUnused(): void {
    for (const cells of this.tables.values())
      for (const [key, cell] of cells) if (cell.checkedAt < this.revision - REVISIONS_KEPT) cells.delete(key);
  }

  private refresh(cell: Cell): void {
    if (!cell.stale && cell.checkedAt === this.revision) return;
    const outer = this.reader;
    cell.running = true;
    try {
      if (cell.stale || this.hasChangedInput(cell)) {
        cell.stale = true;
        cell.inputs = new Set();
        this.reader = cell;
        const value = cell.compute();
        if (cell.changedAt === 0 || !cell.same(cell.value, value)) {
          cell.value = value;
          cell.changedAt = this.revision;
        }
        cell.stale = false;
      }
      cell.checkedAt = this.revision;
    } finally {
      cell.running = false;
      this.reader = outer;
    }
  }

  private hasChangedInput(cell: Cell): boolean {
    for (const input of cell.inputs) {
      if (input.running) return true;
      this.refresh(input);
      if (input.changedAt > cell.checkedAt) return true;
    }
    return false;
  }
}
