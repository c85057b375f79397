import type { Range, Span } from "../../../base/text/span.ts";
import { bothDoubts, GUESS } from "../guess/doubt.ts";
import { Namespace } from "../library/globals.ts";
import type { Expression, If, Statement } from "../syntax/ast.ts";
import { spend } from "../values/budget.ts";
import { allItemsOf } from "../values/coerce.ts";
import { raise } from "../values/failure.ts";
import { str } from "../values/print.ts";
import { Unknown } from "../values/unknown.ts";
import type { Value } from "../values/value.ts";
import { runBlock } from "./blocks.ts";
import { CAPTURED, evaluate, holds } from "./evaluate.ts";
import { runLoop } from "./loop.ts";
import { callWithBlock, MacroValue } from "./macro.ts";
import type { Scope } from "./scope.ts";
import { runExtends, runFromImport, runImport, runInclude } from "./templates.ts";

type Signal = "break" | "continue" | undefined;

export function executeAll(body: readonly Statement[], scope: Scope): Signal {
  const { runtime, template } = scope.frame;
  const { guesser } = runtime;
  const outer = guesser.doubt;
  let signal: Signal;
  for (const node of body) {
    if (template === runtime.template) runtime.statement = "open" in node ? node.open : node;
    guesser.doubt = undefined;
    runtime.origin = undefined;
    spend(1);
    try {
      signal = execute(node, scope);
    } catch (failure) {
      const unknown = runtime.recover(failure, template, "open" in node ? node.open : node);
      if (node.kind === "output") write(unknown, node, scope);
    }
    if (signal) break;
  }
  guesser.doubt = outer;
  return signal;
}

function execute(node: Statement, scope: Scope): Signal {
  const { runtime, template } = scope.frame;
  switch (node.kind) {
    case "text":
      runtime.output.write(template.text.slice(node.start, node.end), spanOf(node, scope), true, runtime.guess);
      return;
    case "output":
      return write(evaluate(node.value, scope), node, scope);
    case "set":
      return assign(node.target, evaluate(node.value, scope), scope);
    case "do":
      evaluate(node.value, scope);
      return;
    case "if":
      return runIf(node, scope);
    case "for":
      return runLoop(node, scope);
    case "break":
    case "continue":
      return node.kind;
    case "macro":
      scope.bindings.set(node.name.name, { value: new MacroValue(node.name.name, node, scope) });
      return;
    case "call-block":
      return write(callWithBlock(node, scope), node.open, scope);
    case "set-block":
      return assign(node.target, filtered(node.body, node.value, scope), scope);
    case "filter-block":
      return write(filtered(node.body, node.value, scope), node.open, scope);
    case "with": {
      const inner = scope.child();
      for (const { target, value } of node.assignments) assign(target, evaluate(value, scope), inner);
      return executeAll(node.body, inner);
    }
    case "import":
      return runImport(node, scope);
    case "from":
      return runFromImport(node, scope);
    case "include":
      return runInclude(node, scope);
    case "extends":
      return runExtends(node.template, scope);
    case "block":
      return runBlock(node, scope);
  }
}

export function spanOf({ start, end }: Range, scope: Scope): Span {
  return { path: scope.frame.template.path, start, end };
}

function write(value: Value, tag: Range, scope: Scope): undefined {
  const { runtime } = scope.frame;
  const text = str(value);
  const source = spanOf(tag, scope);
  runtime.output.doubt = bothDoubts(runtime.output.doubt, runtime.guesser.doubt);
  const origin = runtime.origin?.respaced(text, source);
  const { output } = runtime;
  const start = output.text.length;
  if (origin) output.splice(origin, source, runtime.guess);
  else output.write(text, source, false, runtime.guess);
  if (!origin && runtime.guesser.doubt?.isGuess)
    output.guessedValues.push({ start, end: output.text.length, tag: source });
}

function runIf({ branches }: If, scope: Scope): Signal {
  const branch = branches.find(({ test }) => !test || holds(test, scope));
  return branch && entering(branch.open, scope, () => executeAll(branch.body, scope));
}

/** Runs a branch or a loop's body, marked as a guess if what led into it was one. */
export function entering<T>(tag: Range, scope: Scope, run: () => T): T {
  const { runtime } = scope.frame;
  const outer = runtime.guess;
  if (runtime.guesser.doubt?.isGuess) runtime.guess = spanOf(tag, scope);
  try {
    return run();
  } finally {
    runtime.guess = outer;
  }
}

function filtered(body: readonly Statement[], filters: Expression, scope: Scope): Value {
  const { runtime } = scope.frame;
  const inner = scope.child();
  const captured = runtime.capture(() => executeAll(body, inner));
  inner.bindings.set(CAPTURED, { value: captured.text });
  runtime.origin = captured;
  runtime.guesser.addDoubt(captured.doubt);
  return evaluate(filters, inner);
}

export function assign(target: Expression, value: Value, scope: Scope): undefined {
  const { runtime, template } = scope.frame;
  const doubt = bothDoubts(runtime.guesser.doubt, runtime.guess && GUESS);
  if (target.kind === "name") {
    scope.bindings.set(target.name, { value, doubt, origin: typeof value === "string" ? runtime.origin : undefined });
    runtime.environment.observe?.(target, value, template.path);
  } else if (target.kind === "attribute") {
    const object = evaluate(target.object, scope);
    if (object instanceof Namespace) object.assign(target.name, value, doubt);
    else if (!(object instanceof Unknown)) raise("cannot assign attribute on non-namespace object");
  } else if (target.kind === "tuple") {
    let parts = value;
    try {
      if (!(value instanceof Unknown)) parts = unpacked(value, target.items.length);
    } catch (failure) {
      parts = runtime.recover(failure, template, target);
    }
    for (const [index, item] of target.items.entries())
      assign(
        item,
        Array.isArray(parts) ? (parts[index] ?? null) : new Unknown(`${(parts as Unknown).id}#${index}`),
        scope,
      );
  }
}

function unpacked(value: Value, count: number): Value[] {
  const items = allItemsOf(value);
  return items.length === count ? [...items] : raise(`expected ${count} values to unpack, not ${items.length}`);
}
