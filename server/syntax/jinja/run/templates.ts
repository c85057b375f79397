import { hasUnknown, UNKNOWN } from "../../../base/text/unknown.ts";
import { GUESS } from "../guess/doubt.ts";
import { applyNamed } from "../library/apply.ts";
import type { Expression, FromImport, Import, Include, Template } from "../syntax/ast.ts";
import { asText, itemsOf } from "../values/coerce.ts";
import { sketch } from "../values/derive.ts";
import { Unknown } from "../values/unknown.ts";
import { NO_KEYWORDS, Sequence, Undefined, type Value } from "../values/value.ts";
import { declareBlocks } from "./blocks.ts";
import { evaluate } from "./evaluate.ts";
import { executeAll, spanOf } from "./execute.ts";
import { runOrReuse } from "./import-cache.ts";
import { Module } from "./module.ts";
import type { Runtime } from "./runtime.ts";
import { type Binding, type Frame, Scope } from "./scope.ts";

/** The top scope of a template that sees only the environment, or also what it `inherited`. */
export function topScope(runtime: Runtime, template: Template, inherited = startingScope(runtime)): Scope {
  return new Scope({ runtime, template, inherited, blocks: new Map() });
}

function startingScope(runtime: Runtime): Frame["inherited"] {
  const variables = runtime.startingVariables();
  return (name) => {
    const value = variables?.get(name);
    return value === undefined ? undefined : { value };
  };
}

/** Runs a whole template, and then any that it extends. */
export function runTemplate(top: Scope): void {
  const { frame } = top;
  const { runtime, template } = frame;
  const { output } = runtime;
  runtime.topScopes.set(template, top);
  runtime.reportSyntaxOf(template);
  declareBlocks(top);
  executeAll(template.body, top);
  runtime.output = output;
  if (!frame.extended) return;
  const parent = new Scope({ ...frame, template: frame.extended, extended: undefined }, undefined, top.bindings);
  const via = spanOf(template.body.find(({ kind }) => kind === "extends") ?? runtime.statement, top);
  output.splice(
    runtime.capture(() => runTemplate(parent)),
    via,
    runtime.guess,
  );
}

export function runExtends(name: Expression, scope: Scope): undefined {
  const { frame } = scope;
  const parent = find(name, scope, false);
  if (parent instanceof Unknown || !parent) return;
  frame.extended = parent;
  // From here on only blocks count, so the rest is written where nobody reads it.
  frame.runtime.output = frame.runtime.capture(() => {});
}

export function runImport(node: Import, scope: Scope): undefined {
  const { runtime, template } = scope.frame;
  let value: Value = moduleOf(node, scope) ?? null;
  try {
    if (node.filter) value = applyNamed("filter", node.filter, [value], NO_KEYWORDS, runtime);
  } catch (failure) {
    value = runtime.recover(failure, template, node);
  }
  scope.bindings.set(node.target.name, { value, doubt: runtime.guesser.doubt, isImported: !node.filter });
  runtime.environment.observe?.(node.target, value, template.path);
}

export function runFromImport(node: FromImport, scope: Scope): undefined {
  const { runtime, template } = scope.frame;
  const module = moduleOf(node, scope);
  for (const { name, alias } of node.names) {
    const binding =
      module instanceof Module
        ? (module.exports.get(name) ?? missingExport(name, module.template, runtime))
        : { value: new Unknown(`${module?.id}#${name}`) };
    scope.bindings.set(alias.name, { ...binding, isImported: true });
    runtime.environment.observe?.(alias, binding.value, template.path);
  }
}

/** Other data may lead the template through a branch that sets the name. */
function missingExport(name: string, { text }: Template, { guesser }: Runtime): Binding {
  const mayBeSet = guesser.guessed && new RegExp(`\\b(set|macro|as)\\s+${name}\\b`).test(text);
  return {
    value: new Undefined(`the imported template does not export '${name}'`),
    doubt: mayBeSet ? GUESS : undefined,
  };
}

export function runInclude(node: Include, scope: Scope): undefined {
  const { runtime } = scope.frame;
  const module = moduleOf(node, scope);
  if (module instanceof Module) runtime.output.splice(module.output, spanOf(node, scope), runtime.guess);
  else if (module) runtime.output.write(UNKNOWN, spanOf(node, scope), false, runtime.guess);
}

function moduleOf(node: Import | FromImport | Include, scope: Scope): Module | Unknown | undefined {
  const { runtime } = scope.frame;
  const template = find(node.template, scope, node.kind === "include" && node.ignoreMissing);
  if (template instanceof Unknown || !template) return template;
  const run = (inherited: Frame["inherited"]): Module => runModule(runtime, template, inherited);
  if (node.kind === "include") return run(node.withContext ? scope.snapshot() : startingScope(runtime));
  const imported = (inherited: Frame["inherited"]): Module =>
    runtime.guesser.inImport(() => runOrReuse(runtime, template, inherited, run));
  if (template.tags.length === 0) return imported(() => undefined);
  if (node.withContext) return imported(scope.snapshot());
  const module = runtime.moduleOf(template) ?? imported(startingScope(runtime));
  runtime.modules.set(template, module);
  return module;
}

function runModule(runtime: Runtime, template: Template, inherited: Frame["inherited"]): Module {
  const top = topScope(runtime, template, inherited);
  // A module is the same whichever branch imports it.
  const { guess } = runtime;
  runtime.guess = undefined;
  const output = runtime.capture(() => runTemplate(top));
  runtime.guess = guess;
  const exports = new Map([...top.bindings].filter(([name, { isImported }]) => !isImported && !name.startsWith("_")));
  return new Module(template, exports, output, runtime.guesser);
}

/** The first template that exists among those named. What a missing one holds is unknown, unless it `mayBeMissing`. */
function find(node: Expression, scope: Scope, mayBeMissing: boolean): Template | Unknown | undefined {
  const { runtime, template } = scope.frame;
  const value = evaluate(node, scope);
  const names = Array.isArray(value) || value instanceof Sequence ? itemsOf(value) : [value];
  const unknown = new Unknown(`template(${sketch(value)})`);
  try {
    for (const name of names) {
      if (hasUnknown(asText(name))) return unknown;
      const found = runtime.load(asText(name));
      if (found) return found;
    }
  } catch (failure) {
    return runtime.recover(failure, template, node);
  }
  if (mayBeMissing) return undefined;
  runtime.report(
    "missing-template",
    spanOf(node, scope),
    `The template "${names.join('" or "')}" is not in the roots.`,
  );
  return unknown;
}
