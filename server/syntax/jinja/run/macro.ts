import { callValue } from "../library/apply.ts";
import { Callable } from "../library/builtin.ts";
import type { CallBlock, Macro } from "../syntax/ast.ts";
import { isSameData } from "../values/convert.ts";
import { raise } from "../values/failure.ts";
import { Unknown } from "../values/unknown.ts";
import { Dict, type Keywords, Sequence, Undefined, type Value } from "../values/value.ts";
import { evaluate, named, positional } from "./evaluate.ts";
import { executeAll } from "./execute.ts";
import type { Scope } from "./scope.ts";

/** Unknown data has no bottom, so this many levels of it stand for all where a macro calls itself on a guess. */
const UNKNOWN_LEVELS = 2;

export class MacroValue extends Callable {
  readonly type = "Macro";
  /** The innermost call that is running: its arguments, and how many levels of unknown data lie above it. */
  private running: { readonly given: readonly Value[]; readonly levels: number } | undefined;

  constructor(
    readonly name: string,
    readonly node: Macro | CallBlock,
    readonly scope: Scope,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    return name === "name" ? this.name : undefined;
  }

  override call(args: readonly Value[], keywords: Keywords): Value {
    const { runtime } = this.scope.frame;
    const outer = this.running;
    const given = [...args, ...keywords.values()];
    const levels =
      (outer?.levels ?? 0) + Number(runtime.guess !== undefined && followsUnknown(given, outer?.given ?? []));
    if (levels > UNKNOWN_LEVELS) return "";
    const scope = this.bind(args, keywords);
    this.running = { given, levels };
    runtime.origin = runtime.capture(() => executeAll(this.node.body, scope));
    this.running = outer;
    return runtime.origin.text;
  }

  private bind(args: readonly Value[], keywords: Keywords): Scope {
    const { parameters } = this.node;
    const scope = this.scope.child();
    const { doubt } = scope.frame.runtime.guesser;
    const set = (name: string, value: Value): unknown => scope.bindings.set(name, { value, doubt });
    const unused = new Map(keywords);
    for (const [index, { name, fallback }] of parameters.entries()) {
      let value = index < args.length ? args[index] : unused.get(name);
      if (index >= args.length) unused.delete(name);
      if (value === undefined)
        value = fallback ? evaluate(fallback, scope) : new Undefined(`parameter '${name}' was not provided`);
      set(name, value);
    }
    const mentioned = this.node.implicitParameters;
    if (mentioned.has("caller") && !scope.bindings.has("caller")) {
      set("caller", unused.get("caller") ?? new Undefined("No caller defined"));
      unused.delete("caller");
    }
    const takes = (name: string): boolean => mentioned.has(name) && !scope.bindings.has(name);
    if (takes("kwargs")) set("kwargs", new Dict(unused));
    else for (const name of unused.keys()) raise(`macro '${this.name}' takes no keyword argument '${name}'`);
    if (takes("varargs")) set("varargs", new Sequence("tuple", args.slice(parameters.length)));
    else if (args.length > parameters.length)
      raise(`macro '${this.name}' takes not more than ${parameters.length} argument(s)`);
    return scope;
  }
}

/** A call that only hands its unknown arguments on, and changes a known one, goes down known data, which has an end. */
function followsUnknown(given: readonly Value[], outer: readonly Value[]): boolean {
  const changed = given.filter((value, index) => !isSameData(value, outer[index]));
  return (changed.length > 0 ? changed : given).some((value) => value instanceof Unknown);
}

export function callWithBlock(node: CallBlock, scope: Scope): Value {
  const { call } = node;
  if (call.kind !== "call") return "";
  const keywords = new Map(named(call, scope)).set("caller", new MacroValue("caller", node, scope));
  return callValue(evaluate(call.callee, scope), positional(call, scope, []), keywords, scope.frame.runtime);
}
