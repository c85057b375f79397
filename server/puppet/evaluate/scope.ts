import type { Range, Span } from "../../base/text/span.ts";
import type { Resource, Setting, Settings } from "./catalog.ts";
import type { Compiler } from "./compiler.ts";
import type { Value } from "./values.ts";

interface Place {
  readonly path: string;
  /** What resources that are declared here go into. Missing where a class is read only for its variables. */
  readonly container: Resource | undefined;
  /** Where a variable is looked for next. */
  readonly outer?: Scope;
  /** Where defaults for resources are looked for next: unlike variables, they follow the declarations. */
  readonly declarer?: Scope;
  /** The functions that are running. */
  readonly calls?: readonly { readonly name: string; readonly args: Value }[];
}

export interface Exit {
  readonly by: "return" | "next" | "break";
  readonly value: Value;
}

export class Scope {
  readonly variables = new Map<string, Value>();
  readonly defaults = new Map<string, Settings>();
  /** Set once its code has left it. */
  exit: Exit | undefined;

  constructor(
    readonly compiler: Compiler,
    readonly place: Place,
    /** For a lambda: the scope that it is written in. */
    private readonly around?: Scope,
  ) {}

  /** The scope of a lambda's body. */
  inner(): Scope {
    return new Scope(this.compiler, { ...this.place, outer: this, declarer: this }, this);
  }

  /** `return` leaves the function or class, from within any lambda. */
  leave(exit: Exit): void {
    this.exit = exit;
    if (exit.by === "return") this.around?.leave(exit);
  }

  /** The nearest scope that sets a variable. */
  ownerOf(name: string): Scope | undefined {
    return this.variables.has(name) ? this : this.place.outer?.ownerOf(name);
  }

  /** A new resource's settings: its own, over the defaults for its type. */
  withDefaults(type: string, own: Settings): Map<string, Setting> {
    const layers = [own];
    for (let scope: Scope | undefined = this; scope; scope = scope.place.declarer) {
      const defaults = scope.defaults.get(type);
      if (defaults) layers.unshift(defaults);
    }
    const settings = new Map<string, Setting>();
    for (const layer of layers) for (const [name, setting] of layer) settings.set(name, setting);
    return settings;
  }

  span({ start, end }: Range): Span {
    return { path: this.place.path, start, end };
  }
}
