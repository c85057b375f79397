// What left Salt's core, and which published extension has it now. `npm run catalog` writes the data from real installs.

import { lazy } from "../../base/collections.ts";
import removals3008 from "./removals-3008.json" with { type: "json" };

/** A kind of loadable module, by the name of its folder in Salt. A tree keeps its own in `_states`, `_modules` and so on. */
export type ModuleKind = keyof typeof removals3008.removed;

export interface Extension {
  /** As pip knows it. */
  readonly name: string;
  /** The release that was seen to have it. */
  readonly version: string;
  /** That release also accepts the older Salt and its Python, so it can be installed before the upgrade. */
  readonly fitsOld: boolean;
}

export interface Removal {
  /** The module, or `module.function` where the function fares differently from its module. */
  readonly name: string;
  /** `undefined` if no extension is known to have it. */
  readonly extension: Extension | undefined;
  /** For a state module that still ships but can't load: the execution function that it lacks. */
  readonly needs: string | undefined;
}

type Table<T> = Readonly<Record<string, T>>;

interface Data {
  readonly release: string;
  readonly python: string;
  readonly extensions: Table<Omit<Extension, "name">>;
  /** The names that each extension has, and under "" those that none has. */
  readonly removed: Readonly<Record<ModuleKind, Table<string>>>;
  readonly needs: Table<string>;
  readonly parameters: Table<Table<string>>;
  readonly imports: Table<string>;
}

const wordsAt = (table: Table<string> | undefined, key: string): string[] =>
  table && Object.hasOwn(table, key) ? (table[key]?.split(" ") ?? []) : [];

/** What one series of Salt lacks that 3006 had. */
export class Removals {
  readonly series: number;
  /** The version that the data was taken from. */
  readonly release: string;
  /** The version of the Python that it bundles. */
  readonly python: string;
  private readonly extensions: ReadonlyMap<string, Extension>;
  private readonly byKind: ReadonlyMap<string, () => ReadonlyMap<string, Removal>>;

  constructor(private readonly data: Data) {
    this.series = Number.parseInt(data.release, 10);
    this.release = data.release;
    this.python = data.python;
    this.extensions = new Map(Object.entries(data.extensions).map(([name, about]) => [name, { name, ...about }]));
    const kinds = Object.keys(data.removed) as ModuleKind[];
    this.byKind = new Map(kinds.map((kind) => [kind, lazy(() => this.unpack(kind))]));
  }

  /** Takes `module` or `module.function`. */
  of(kind: ModuleKind, name: string): Removal | undefined {
    const removals = this.byKind.get(kind)?.();
    return removals?.get(name) ?? removals?.get(name.split(".", 1)[0] ?? "");
  }

  /** The arguments that `module.function` took and now rejects, in Salt or else in its extension. */
  argumentsOf(kind: ModuleKind, name: string): string[] {
    return wordsAt(this.data.parameters[kind], name);
  }

  /** The shortest start of a dotted Python name that can no longer be imported. */
  importIn(name: string): string | undefined {
    const parts = name.split(".");
    const index = parts.findIndex((part, at) =>
      wordsAt(this.data.imports, parts.slice(0, at).join(".")).includes(part),
    );
    return index < 0 ? undefined : parts.slice(0, index + 1).join(".");
  }

  private unpack(kind: ModuleKind): Map<string, Removal> {
    const { removed, needs } = this.data;
    const removals = new Map<string, Removal>();
    for (const [heir, names] of Object.entries(removed[kind])) {
      const extension = this.extensions.get(heir);
      for (const name of names.split(" "))
        removals.set(name, { name, extension, needs: kind === "states" ? wordsAt(needs, name)[0] : undefined });
    }
    return removals;
  }
}

/** Newest first. */
const TABLES = [new Removals(removals3008)];

/** What a version of Salt lacks. One that is newer than every table lacks at least what the newest lists. */
export function removalsIn(version: string): Removals | undefined {
  return TABLES.find(({ series }) => series <= Number.parseInt(version, 10));
}

export const NEWEST_REMOVALS = TABLES[0] as Removals;

/**
 * Says whether a version of Salt lacks something that 3006 had, such as the state `mysql_user.present`, and which
 * extension has it. A name that was never Salt's own gives `undefined`, as does one that is still there.
 */
export function removalOf(kind: ModuleKind, name: string, version: string): Removal | undefined {
  return removalsIn(version)?.of(kind, name);
}
