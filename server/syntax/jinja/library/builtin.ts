import type { Runtime } from "../run/runtime.ts";
import type { Given } from "../values/coerce.ts";
import type { Keywords, Value } from "../values/value.ts";

export interface Invocation {
  /** The named arguments that no parameter took. */
  readonly keywords: Keywords;
  readonly runtime: Runtime;
}

/** A filter, test, method or function that is written in TypeScript. */
export interface Builtin {
  /** Python's names for them, with spaces between. `*` takes more plain arguments, and `**` more named ones. */
  readonly parameters: string;
  readonly run: (args: readonly Given[], invocation: Invocation) => Value;
  /** Without this, an unknown first argument makes the result unknown. */
  readonly takesUnknown: boolean;
}

export type Library = Readonly<Record<string, Builtin>>;

export function builtin(parameters: string, run: Builtin["run"]): Builtin {
  return { parameters, run, takesUnknown: false };
}

/** One that has something to say even where its first argument is unknown. */
export function awareBuiltin(parameters: string, run: Builtin["run"]): Builtin {
  return { parameters, run, takesUnknown: true };
}

/** Looks a name up without reaching what every JavaScript object inherits. */
export function entryOf<T>(table: Readonly<Record<string, T>> | undefined, name: string): T | undefined {
  return table && Object.hasOwn(table, name) ? table[name] : undefined;
}
