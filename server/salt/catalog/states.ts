// The functions that come with each series of Salt, and their parameters. `npm run catalog` writes the data from real installs.

import type { Series } from "./series.ts";
import { Catalog } from "./signature.ts";
import states3006 from "./states-3006.json" with { type: "json" };
import states3008 from "./states-3008.json" with { type: "json" };

interface Data {
  readonly release: string;
  readonly keywords: string;
  readonly filters: string;
  readonly modules: Readonly<Record<string, string>>;
  readonly passedOn: Readonly<Record<string, string>>;
}

class StateCatalog extends Catalog {
  /** The requisites and global arguments, which every function accepts. */
  readonly keywords: ReadonlySet<string>;

  constructor(private readonly data: Data) {
    super(data.modules);
    this.keywords = new Set([...data.keywords.split(" "), "name", "names"]);
  }

  /** The version that the data was taken from. */
  get release(): string {
    return this.data.release;
  }

  /** The Jinja filters that a state file can use. */
  get filters(): string[] {
    return this.data.filters.split(" ");
  }

  /** Names that a module reads from `**kwargs`, or hands on to an execution function. */
  passedOn(module: string): string[] {
    return Object.hasOwn(this.data.passedOn, module) ? (this.data.passedOn[module]?.split(" ") ?? []) : [];
  }
}

/** The state modules that come with Salt. */
export const stateCatalog: Readonly<Record<Series, StateCatalog>> = {
  "3006": new StateCatalog(states3006),
  "3008": new StateCatalog(states3008),
};
