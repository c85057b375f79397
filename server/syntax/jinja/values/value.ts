// Python's data as a template sees it, with values that are unknown, and the budget that all work on them is charged to.

import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { spend } from "./budget.ts";
import { notKnown, raise } from "./failure.ts";
import { Unknown } from "./unknown.ts";

/** Python's values. A `number` is an int, and an array is a list. A string may hold `UNKNOWN` for a part of it. */
export type Value =
  null | boolean | number | string | Float | Value[] | Sequence | Dict | Undefined | Unknown | Instance;

export type Keywords = ReadonlyMap<string, Value>;
export const NO_KEYWORDS: Keywords = new Map();

export class Float {
  constructor(readonly value: number) {}
}

/** Any iterable that is not a string, a list or a dict. */
export class Sequence {
  constructor(
    readonly type: "tuple" | "range" | "set" | "generator" | "dict_keys" | "dict_values" | "dict_items",
    readonly items: readonly Value[],
    /** How it prints, where its items don't say. */
    readonly shown?: string,
    /** The names of its items, if it is a named tuple. */
    readonly fields?: readonly string[],
  ) {}

  copy(convert: (item: Value) => Value): Sequence {
    return new Sequence(this.type, this.items.map(convert), this.shown, this.fields);
  }
}

export function tuple(...items: Value[]): Sequence {
  return new Sequence("tuple", items);
}

export class Undefined {
  /** A `quiet` one, which an inline `if` with no `else` gives, is empty and false; any other is an error to use. */
  constructor(
    readonly reason: string,
    readonly quiet = false,
  ) {}
}

/** What an unknown is where its key turns out not to exist. */
export const ABSENT = new Undefined("this value is missing");

/** An object that shows a template only what it chooses to. */
export abstract class Instance {
  abstract readonly type: string;

  /** All the data that it holds. */
  get data(): Value {
    return null;
  }

  attribute(_name: string): Value | undefined {
    return undefined;
  }

  /** Python would print an address, which can't be known. */
  print(): string {
    return UNKNOWN;
  }
}

type Key = string | number | null | Instance;

export class Dict {
  /** Set where it may hold more than is known, as after a merge with absent pillar. */
  rest: Unknown | undefined;
  /** It holds a key that is not wholly known. */
  hasUnknownKey = false;
  /** It will never change again, and nothing in it is held anywhere else, so a copy can wait until it is read. */
  isFrozenTree = false;
  /** For a frozen one: how it prints. A loop can print the same imported defaults in every turn of every rendering. */
  printed: { readonly text: string; readonly steps: number } | undefined;
  /** For a frozen one: what `sketch` makes of its entries. */
  sketched: string | undefined;
  private own: Map<Key, Stored> | undefined;
  /** Until a copy is first read: what it is a copy of, and the unknown that has been merged into it since. */
  private original: Dict | undefined;
  private pendingMerge: Unknown | undefined;
  /** The keys that differ from their hash, such as `True`, which hashes as 1. */
  private spellings: Map<Key, Value> | undefined;

  constructor(entries?: Iterable<readonly [Value, Stored]>) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.table.size;
  }

  get(key: Value): Value | undefined {
    const stored = this.peek(key);
    return stored instanceof Unread ? stored.read() : stored;
  }

  peek(key: Value): Stored | undefined {
    return this.table.get(hashOf(key));
  }

  set(key: Value, value: Stored): void {
    const isUnknown = key instanceof Unknown;
    const hash = isUnknown ? UNKNOWN : hashOf(key);
    if (typeof hash === "string" && hasUnknown(hash)) this.hasUnknownKey = true;
    if (hash !== key && !this.table.has(hash)) {
      this.spellings ??= new Map();
      this.spellings.set(hash, key);
    }
    // Python can hold a dict in itself. Nothing of use comes of that, and every walk here would be endless.
    this.table.set(hash, value === this ? new Unknown(`itself:${String(hash)}`) : value);
  }

  delete(key: Value): void {
    const hash = key instanceof Unknown ? UNKNOWN : hashOf(key);
    this.table.delete(hash);
    this.spellings?.delete(hash);
  }

  entries(): [Value, Value][] {
    const entries = this.stored();
    for (const entry of entries) if (entry[1] instanceof Unread) entry[1] = entry[1].read();
    return entries as [Value, Value][];
  }

  /** The entries as they are kept, which reads nothing. */
  stored(): [Value, Stored][] {
    spend(this.table.size / 4);
    const entries: [Value, Stored][] = [];
    this.table.forEach((value, key) => {
      entries.push([key, value]);
    });
    const { spellings } = this;
    if (spellings) for (const entry of entries) entry[0] = spellings.get(entry[0] as Key) ?? entry[0];
    return entries;
  }

  keys(): Value[] {
    return this.entries().map(([key]) => key);
  }

  /** A deep copy that costs nothing until it is read, where one can be made. */
  lazyCopy(): Dict | undefined {
    if (!this.original && !this.isFrozenTree) return undefined;
    const copy = new Dict();
    copy.original = this.original ?? this;
    copy.pendingMerge = this.pendingMerge;
    copy.rest = this.rest;
    copy.hasUnknownKey = this.hasUnknownKey;
    return copy;
  }

  /** Until a copy is first read: the frozen dict whose keys and values it has. */
  get unreadOriginal(): Dict | undefined {
    return this.original;
  }

  /** For two unread copies of one dict: whether they will come out alike. */
  hasSameMergeAs(other: Dict): boolean {
    return this.pendingMerge?.id === other.pendingMerge?.id;
  }

  /** Merges an unknown into it: the known keys stay, at every depth, and the missing ones become unknown. */
  open(rest: Unknown): void {
    this.rest ??= rest;
    if (this.original) this.pendingMerge ??= rest;
    else {
      spend(1);
      for (const [key, value] of this.table) if (value instanceof Dict) value.open(rest.child(String(key), ABSENT));
    }
  }

  private get table(): Map<Key, Stored> {
    if (this.own) return this.own;
    const { original, pendingMerge } = this;
    this.own = new Map();
    if (original) {
      for (const [key, value] of original.table) this.own.set(key, copyOfFrozen(value as Value));
      this.spellings = original.spellings && new Map(original.spellings);
      this.original = this.pendingMerge = undefined;
      if (pendingMerge) this.open(pendingMerge);
    }
    return this.own;
  }

  /** A copy that holds `convert` of each value. Its unread entries will be read from the `copies` of their sources. */
  copy(convert: (value: Value) => Value = (value) => value, copies?: ReadonlyMap<Value, Value>): Dict {
    const copy = new Dict();
    for (const [key, value] of this instanceof LiveDict ? this.entries() : this.stored())
      copy.set(key, value instanceof Unread ? value.from(copies?.get(value.source)) : convert(value));
    copy.rest = this.rest;
    return copy;
  }
}

/** A dict that makes its entries up as they are read, and notes which were. */
export abstract class LiveDict extends Dict {
  /** Whether reading a key can wait. */
  abstract defers(key: string): boolean;
  /** What a key held before any template changed it. */
  abstract initially(key: string): Value;
}

/** An entry that a template took from a live dict, as in `{"os": grains.os}`. It counts as read only once it is used. */
export class Unread {
  constructor(
    readonly source: LiveDict,
    readonly key: string,
  ) {}

  read(): Value {
    return this.source.initially(this.key);
  }

  from(other: Value | undefined): Unread {
    return other instanceof LiveDict ? new Unread(other, this.key) : this;
  }
}

export type Stored = Value | Unread;

function copyOfFrozen(value: Value): Value {
  if (value instanceof Dict) return value.lazyCopy() ?? value.copy(copyOfFrozen);
  if (value instanceof Sequence) return value.copy(copyOfFrozen);
  return Array.isArray(value) ? value.map(copyOfFrozen) : value;
}

function hashOf(key: Value): Key {
  if (typeof key === "string" || typeof key === "number" || key === null || key instanceof Instance) return key;
  if (typeof key === "boolean") return Number(key);
  if (key instanceof Float) return key.value;
  if (key instanceof Unknown) return notKnown();
  if (key instanceof Undefined) return raise(key.reason);
  if (!(key instanceof Sequence && key.type === "tuple")) return raise(`unhashable type: '${typeName(key)}'`);
  spend(key.items.length);
  return `\0(${key.items.map((item) => `${typeof item === "string" ? "'" : ""}${hashOf(item)}`).join("\0,")}\0)`;
}

export function typeName(value: Value): string {
  if (value === null) return "NoneType";
  if (typeof value !== "object") return typeof value === "string" ? "str" : typeof value === "number" ? "int" : "bool";
  if (Array.isArray(value)) return "list";
  if (value instanceof Sequence || value instanceof Instance) return value.type;
  return value instanceof Dict ? "dict" : value instanceof Float ? "float" : "Undefined";
}
