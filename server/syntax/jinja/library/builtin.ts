// Jinja's operators, filters, tests and globals, and the methods of Python's strings, lists and dicts.

import type { Guesser } from "../guess/guesser.ts";
import type { Given } from "../values/coerce.ts";
import { Instance, type Keywords, type Value } from "../values/value.ts";

/** What a call can reach of the rendering that makes it. */
export interface CallContext {
  readonly guesser: Guesser;
  readonly environment: Extensions;
}

/** These add to Jinja's own, and win over them. One that is in neither gives an unknown. */
export interface Extensions {
  readonly filters?: Library;
  readonly tests?: Library;
}

export abstract class Callable extends Instance {
  abstract call(args: readonly Value[], keywords: Keywords, runtime: CallContext): Value;
}

export interface Invocation {
  /** The named arguments that no parameter took. */
  readonly keywords: Keywords;
  readonly runtime: CallContext;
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
