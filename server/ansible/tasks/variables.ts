import type { Value } from "../../syntax/jinja/values/value.ts";
import type { Written } from "./task.ts";

export type Definition =
  /** Rendered where it is used, or else in the `scope` where it was set. */
  { readonly written: Written; readonly scope?: Variables } | { readonly value: Value };

/** Ansible's precedence, from the lowest. `given` is for role and include parameters, and loop items. */
const LEVELS = ["defaults", "inventory", "play", "role", "task", "facts", "given"] as const;
export type Level = (typeof LEVELS)[number];

/** A limit that was passed, as `pastLimit` takes it. */
export interface Limit {
  readonly excess: string;
  readonly limit: number;
}

interface Layer {
  readonly lookUp: (name: string) => Definition | undefined;
  readonly below: Layer | undefined;
}

/** The variables at one point of a run. It never changes, so a step can keep it and render its arguments later. */
export class Variables {
  /** Values that have been rendered here. */
  readonly known = new Map<string, Value>();
  /** What those would be on the other branches of their unknown conditions. */
  readonly otherValues = new Map<string, readonly Value[]>();
  /** A limit that some rendering here has passed. */
  limit: Limit | undefined;

  constructor(private readonly layers: Readonly<Partial<Record<Level, Layer>>> = {}) {}

  /** The same variables, with nothing rendered yet. */
  copy(): Variables {
    return new Variables(this.layers);
  }

  /** Within a level, what is added later wins. */
  with(level: Level, lookUp: Layer["lookUp"]): Variables {
    return new Variables({ ...this.layers, [level]: { lookUp, below: this.layers[level] } });
  }

  written(level: Level, table: Readonly<Record<string, Written>>, scope?: Variables): Variables {
    if (Object.keys(table).length === 0) return this;
    return this.with(level, (name) => (Object.hasOwn(table, name) ? { written: table[name] ?? "", scope } : undefined));
  }

  given(values: Readonly<Record<string, Value>>): Variables {
    return this.with("given", (name) => (Object.hasOwn(values, name) ? { value: values[name] ?? null } : undefined));
  }

  /** Facts outlive the block or role that set them. */
  withFactsOf(other: Variables): Variables {
    const { facts } = other.layers;
    return facts === this.layers.facts ? this : new Variables({ ...this.layers, facts });
  }

  /** Only what no inventory or command line is expected to change. */
  get firm(): Variables {
    return new Variables({ given: this.layers.given });
  }

  find(name: string): Definition | undefined {
    for (let level = LEVELS.length - 1; level >= 0; level--) {
      for (let layer = this.layers[LEVELS[level] ?? "given"]; layer; layer = layer.below) {
        const definition = layer.lookUp(name);
        if (definition) return definition;
      }
    }
    return undefined;
  }
}
