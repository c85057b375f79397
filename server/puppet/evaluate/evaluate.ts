import { type Block, type Branch, canonical, type Expression, type Node } from "../syntax/ast.ts";
import { MAX_WEIGHT } from "./budget.ts";
import { amend, chain, collect, declare } from "./declarations.ts";
import { call } from "./functions.ts";
import { access, binary, matches } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { flatten, isHash, isList, Pattern, Type, textOf, Unknown, unknownResult, type Value } from "./values.ts";

/** Gives the last statement's value. `return`, `next` and `break` end the block, and those around it. */
export function evaluateBlock(body: Block, scope: Scope): Value {
  let value: Value;
  for (const statement of body) {
    value = evaluate(statement, scope);
    if (scope.exit) return scope.exit.value;
    if (isFailure(statement)) break;
  }
  return value;
}

/** It ends only its own block. The code around that is what runs with other parameters than a class's defaults. */
function isFailure(node: Expression): boolean {
  return node.kind === "call" && node.callee.kind === "name" && node.callee.name === "fail";
}

export function evaluate(node: Expression, scope: Scope): Value {
  const { budget } = scope.compiler;
  if (!budget.spend()) {
    budget.stopAt(scope.span(node));
    return new Unknown("out of reach");
  }
  budget.depth++;
  const value = compute(node, scope);
  budget.depth--;
  // What is only read was weighed when it was made.
  return node.kind === "variable" || node.kind === "access" ? value : budget.bounded(value);
}

/** The values of arguments, items or options, with `*list` unfolded. */
export function evaluateAll(nodes: readonly Expression[], scope: Scope): Value[] {
  const values: Value[] = [];
  for (const node of nodes) {
    const value = evaluate(node, scope);
    if (node.kind === "unary" && node.operator === "*") for (const item of flatten(value)) values.push(item);
    else values.push(value);
  }
  return values;
}

export function variable(name: string, scope: Scope): Value {
  const { compiler } = scope;
  const cut = name.includes(":") ? name.lastIndexOf("::") : -1;
  const local = cut < 0 ? name : name.slice(cut + 2);
  const from = cut < 0 ? scope : cut === 0 ? compiler.top : compiler.scopeOfClass(canonical(name.slice(0, cut)));
  const owner = from?.ownerOf(local);
  if (owner) return owner.variables.get(local);
  // What no code here sets may come from a fact or a node classifier.
  return cut > 0 ? new Unknown(canonical(name)) : compiler.world.fact(local === "facts" ? local : `facts.${local}`);
}

function compute(node: Expression, scope: Scope): Value {
  const { world } = scope.compiler;
  switch (node.kind) {
    case "literal":
      return node.value;
    case "default":
      return "default";
    case "name":
      return node.name;
    case "type":
      return new Type(canonical(node.name));
    case "variable":
      return variable(node.name, scope);
    case "regex":
      return new Pattern(node.source);
    case "string": {
      let text = "";
      for (const part of node.parts)
        if (text.length <= MAX_WEIGHT) text += part.kind === "chunk" ? part.text : textOf(evaluate(part, scope));
      return text;
    }
    case "array":
      return evaluateAll(node.items, scope);
    case "hash": {
      const hash = new Map<string, Value>();
      for (const { key, value } of node.pairs) hash.set(textOf(evaluate(key, scope)), evaluate(value, scope));
      return hash;
    }
    case "group":
      return evaluate(node.inner, scope);
    case "unary": {
      const operand = evaluate(node.operand, scope);
      if (node.operator === "!") return !world.isTrue(node, operand);
      if (node.operator === "*") return operand;
      return typeof operand === "number" ? -operand : unknownResult("-", operand);
    }
    case "binary":
      return binary(node, scope);
    case "assignment":
      return assign(node.left, evaluate(node.right, scope), scope);
    case "access":
      return access(node, evaluate(node.target, scope), evaluateAll(node.keys, scope), world);
    case "call":
      return call(node, scope);
    case "if": {
      const holds = (test: Expression): boolean => world.isTrue(test, evaluate(test, scope)) !== node.negated;
      return evaluateBlock(node.branches.find(({ tests }) => tests.every(holds))?.body ?? [], scope);
    }
    case "case":
    case "selector": {
      const branch = matchingBranch(node, scope);
      if (!branch?.body.length) noteMissedDefaults(node.branches, scope);
      return branch ? evaluateBlock(branch.body, scope) : new Unknown("no match");
    }
    case "resource":
      return declare(node, scope);
    case "amendment":
      return amend(node, scope);
    case "collector":
      return collect(node, scope);
    case "chain":
      return chain(node, scope);
    case "definition":
      return undefined;
  }
}

function assign(target: Expression, value: Value, scope: Scope): Value {
  if (target.kind === "variable") scope.variables.set(target.name, value);
  for (const [index, item] of target.kind === "array" ? target.items.entries() : []) {
    const named =
      isHash(value) && item.kind === "variable" ? value.get(item.name) : unknownResult("item", value, index);
    assign(item, isList(value) ? value[index] : named, scope);
  }
  return value;
}

function noteMissedDefaults(branches: readonly Branch[], { compiler }: Scope): void {
  for (const statement of branches.flatMap(({ body }) => body))
    if (statement.kind === "amendment" && statement.target.kind === "type")
      compiler.catalog.missedDefaults.add(canonical(statement.target.name));
}

function matchingBranch(node: Node<"case" | "selector">, scope: Scope): Branch | undefined {
  const subject = evaluate(node.subject, scope);
  const fits = (test: Expression): boolean =>
    test.kind !== "default" &&
    evaluateAll([test], scope).some((it) => matches(test, subject, it, scope.compiler.world));
  return (
    node.branches.find(({ tests }) => tests.some(fits)) ??
    node.branches.find(({ tests }) => tests.some(({ kind }) => kind === "default"))
  );
}
