import type { Guesser } from "../guess/guesser.ts";
import { spendOnText } from "../values/budget.ts";
import type { Given } from "../values/coerce.ts";
import { derived, extrasOf, withoutExtras } from "../values/derive.ts";
import { NOT_KNOWN, raise } from "../values/failure.ts";
import { Unknown } from "../values/unknown.ts";
import { type Keywords, NO_KEYWORDS, typeName, Undefined, type Value } from "../values/value.ts";
import { type Builtin, Callable, type CallContext, entryOf } from "./builtin.ts";
import { COLLECTION_FILTERS } from "./collection-filters.ts";
import { TESTS } from "./tests.ts";
import { VALUE_FILTERS } from "./value-filters.ts";

export function callValue(callee: Value, args: readonly Value[], keywords: Keywords, runtime: CallContext): Value {
  if (callee instanceof Callable) return callee.call(args, keywords, runtime);
  if (callee instanceof Unknown)
    return callee.traits.isMapping ? raise("'dict' object is not callable") : derived(callee.id, args, keywords);
  return raise(callee instanceof Undefined ? callee.reason : `'${typeName(callee)}' object is not callable`);
}

/** Applies a filter or a test. One that is not known here may be the host program's own, so it gives an unknown. */
export function applyNamed(
  kind: "filter" | "test",
  name: string,
  args: readonly Value[],
  keywords: Keywords,
  runtime: CallContext,
): Value {
  const { filters, tests } = runtime.environment;
  const found =
    kind === "test"
      ? (entryOf(tests, name) ?? entryOf(TESTS, name))
      : (entryOf(filters, name) ?? entryOf(VALUE_FILTERS, name) ?? entryOf(COLLECTION_FILTERS, name));
  return found ? applyBuiltin(name, found, args, keywords, runtime) : derived(name, args, keywords);
}

function applyBuiltin(
  name: string,
  fun: Builtin,
  args: readonly Value[],
  keywords: Keywords,
  runtime: CallContext,
): Value {
  const [first] = args;
  if (!fun.takesUnknown && first instanceof Unknown) return derived(name, args, keywords);
  if (typeof first === "string") spendOnText(first.length);
  const { names, takesMore, takesMoreKeywords } = signatureOf(fun);
  if (args.length > names.length && !takesMore) raise(`${name}() was given too many arguments`);
  const run = (plain: readonly Value[]): Value => {
    if (keywords.size === 0) return fun.run(plain, { keywords: NO_KEYWORDS, runtime });
    const bound: Given[] = [...plain];
    const others = new Map<string, Value>();
    for (const [keyword, value] of keywords) {
      const index = names.indexOf(keyword);
      if (index >= plain.length) bound[index] = value;
      else if (takesMoreKeywords) others.set(keyword, value);
      else raise(`${name}() got an unexpected keyword argument '${keyword}'`);
    }
    return fun.run(bound, { keywords: others, runtime });
  };
  return attempt(runtime.guesser, name, args, run, keywords);
}

/**
 * Runs an operation whose operands may not be known well enough. Then it tries again with the collections
 * holding only their known items, if that can be assumed; failing that, the result is unknown.
 */
export function attempt(
  guesser: Guesser,
  name: string,
  args: readonly Value[],
  run: (args: readonly Value[]) => Value,
  keywords?: Keywords,
): Value {
  try {
    return run(args);
  } catch (failure) {
    if (failure !== NOT_KNOWN) throw failure;
  }
  const extras = args.some((value) => value instanceof Unknown) ? [] : args.flatMap(extrasOf);
  if (extras.length === 0 || !extras.every((subject) => guesser.assumeNot({ kind: "true", subject })))
    return derived(name, args, keywords);
  return attempt(guesser, name, args.map(withoutExtras), run, keywords);
}

interface Signature {
  readonly names: readonly string[];
  readonly takesMore: boolean;
  readonly takesMoreKeywords: boolean;
}

const signatures = new Map<string, Signature>();

function signatureOf({ parameters }: Builtin): Signature {
  let signature = signatures.get(parameters);
  if (!signature) {
    const words = parameters.split(" ");
    const names = words.filter((word) => /^\w/.test(word));
    signature = { names, takesMore: words.includes("*"), takesMoreKeywords: words.includes("**") };
    signatures.set(parameters, signature);
  }
  return signature;
}

/** A builtin as a value: a function, or with a `receiver`, a method. */
export class BoundBuiltin extends Callable {
  readonly type = "builtin_function_or_method";

  constructor(
    private readonly name: string,
    private readonly fun: Builtin,
    private readonly receiver?: Value,
  ) {
    super();
  }

  override call(args: readonly Value[], keywords: Keywords, runtime: CallContext): Value {
    const all = this.receiver === undefined ? args : [this.receiver, ...args];
    return applyBuiltin(this.name, this.fun, all, keywords, runtime);
  }
}
