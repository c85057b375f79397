import { hasUnknown } from "../../../base/text/unknown.ts";
import type { Site } from "../guess/coverage.ts";
import { attributeOf, itemOf, sliceOf } from "../library/access.ts";
import { applyNamed, attempt, callValue } from "../library/apply.ts";
import { jinjaGlobal } from "../library/globals.ts";
import { comparison, operate } from "../library/operators.ts";
import type { Arguments, Compare, Expression, Name } from "../syntax/ast.ts";
import { spend } from "../values/budget.ts";
import { asDict, asNumber, asText, exactInteger, itemsOf, known, truthOf } from "../values/coerce.ts";
import { derived } from "../values/derive.ts";
import { More, negation, Unknown } from "../values/unknown.ts";
import {
  ABSENT,
  Dict,
  Float,
  type Keywords,
  LiveDict,
  NO_KEYWORDS,
  Sequence,
  Undefined,
  Unread,
  type Value,
} from "../values/value.ts";
import type { Part, Scope } from "./scope.ts";

/** The name under which a block's text waits for its filters. No template can write it. */
export const CAPTURED = "<captured>";
const NOTHING = new Undefined("this inline if has no else", true);

/** An expression's value. After an error it is unknown. */
export function evaluate(node: Expression, scope: Scope): Value {
  const { runtime, template } = scope.frame;
  let value: Value;
  spend(1);
  try {
    value = compute(node, scope);
  } catch (failure) {
    value = runtime.recover(failure, template, node);
  }
  runtime.environment.observe?.(node, value, template.path);
  return value;
}

function compute(node: Expression, scope: Scope): Value {
  const { runtime } = scope.frame;
  switch (node.kind) {
    case "literal":
      if (typeof node.value !== "number") return node.value;
      return node.isFloat ? new Float(node.value) : exactInteger(node.value);
    case "name":
      return variable(node, scope);
    case "attribute":
      return attributeOf(evaluate(node.object, scope), node.name);
    case "item": {
      const root = runtime.tape.isRecording ? rootOfPath(node, scope) : undefined;
      if (root !== undefined) return root;
      const args = [evaluate(node.object, scope), evaluate(node.key, scope)];
      return attempt(runtime.guesser, "item", args, ([object = null, key = null]) => itemOf(object, key));
    }
    case "slice": {
      const args = [node.object, node.from, node.to, node.step].map((part) => (part ? evaluate(part, scope) : null));
      return attempt(runtime.guesser, "slice", args, ([object = null, from = null, to = null, step = null]) =>
        sliceOf(object, from, to, step),
      );
    }
    case "list":
      return node.items.map((item) => evaluate(item, scope));
    case "tuple":
      return new Sequence(
        "tuple",
        node.items.map((item) => evaluate(item, scope)),
      );
    case "dict":
      return new Dict(
        node.pairs.map(({ key, value }) => [evaluate(key, scope), unread(value, scope) ?? evaluate(value, scope)]),
      );
    case "call":
      return callValue(evaluate(node.callee, scope), positional(node, scope, []), named(node, scope), runtime);
    case "filter":
    case "test": {
      const args = positional(node, scope, [evaluate(node.subject, scope)]);
      return applyNamed(node.kind, node.name, args, named(node, scope), runtime);
    }
    case "unary":
      return unary(node.operator, evaluate(node.operand, scope));
    case "binary": {
      const args = [evaluate(node.left, scope), evaluate(node.right, scope)];
      return attempt(runtime.guesser, node.operator, args, ([left = null, right = null]) =>
        operate(node.operator, left, right),
      );
    }
    case "compare":
      return compareAll(node, scope);
    case "logical": {
      // `value or "fallback"` picks a text, not a branch, so it is not worth another rendering.
      const isFallback = node.operator === "or" && node.right.kind === "literal" && Boolean(node.right.value);
      const [left, truth] = branchOn(node.left, scope, isFallback ? undefined : node.left);
      return truth === (node.operator === "or") ? left : evaluate(node.right, scope);
    }
    case "conditional":
      if (holds(node.test, scope)) return evaluate(node.whenTrue, scope);
      return node.whenFalse ? evaluate(node.whenFalse, scope) : NOTHING;
    case "captured":
      return scope.find(CAPTURED)?.value ?? "";
    case "missing":
      return new Unknown(`missing@${node.start}`);
  }
}

const FIRST_FOLDER: Part = (path) => path.split("/", 1)[0] as string;

/** A formula's maps begin with `tpldir.split("/")[0]`. Read as one value, it is the same for files in all its folders. */
function rootOfPath({ object: call, key }: Expression & { kind: "item" }, scope: Scope): string | undefined {
  if (call.kind !== "call" || call.callee.kind !== "attribute" || call.callee.object.kind !== "name") return undefined;
  const { text } = scope.frame.template;
  if (!/^\.split\((["'])\/\1\)\[0$/.test(text.slice(call.callee.object.end, key.end))) return undefined;
  const path = variable(call.callee.object, scope, FIRST_FOLDER);
  return typeof path === "string" && !hasUnknown(path) ? FIRST_FOLDER(path) : undefined;
}

/** A map often stores a grain that few of its importers use. Those that don't are then the same on every host. */
function unread(node: Expression, scope: Scope): Unread | undefined {
  if ((node.kind !== "attribute" && node.kind !== "item") || scope.frame.runtime.environment.observe) return undefined;
  const key = node.kind === "attribute" ? node.name : node.key.kind === "literal" && node.key.value;
  if (typeof key !== "string" || !isDottedName(node.object)) return undefined;
  const source = evaluate(node.object, scope);
  return source instanceof LiveDict && source.defers(key) ? new Unread(source, key) : undefined;
}

function isDottedName(node: Expression): boolean {
  return node.kind === "name" || (node.kind === "attribute" && isDottedName(node.object));
}

/** Whether a condition holds. One that is unknown is decided, part by part. */
export function holds(node: Expression, scope: Scope): boolean {
  if (node.kind === "unary" && node.operator === "not") return !holds(node.operand, scope);
  if (node.kind !== "logical") return branchOn(node, scope, node)[1];
  if (node.operator === "or") return holds(node.left, scope) || holds(node.right, scope);
  return holds(node.left, scope) && holds(node.right, scope);
}

function branchOn(node: Expression, scope: Scope, site: Site | undefined): [Value, boolean] {
  const { runtime, template } = scope.frame;
  const { guesser } = runtime;
  const outer = guesser.doubt;
  const { failures } = runtime;
  guesser.doubt = undefined;
  const value = evaluate(node, scope);
  let truth: boolean | Unknown;
  try {
    truth = truthOf(value);
  } catch (failure) {
    truth = runtime.recover(failure, template, node);
  }
  // A branch that was taken on a condition that failed must still be taken in a rendering where it doesn't.
  const place = site && runtime.failures > failures ? `failed at ${node.start} ${template.path}` : site;
  if (truth instanceof Unknown) truth = guesser.decide(truth, place);
  else if (guesser.doubt && site) guesser.tookInDoubt(site, truth, guesser.doubt);
  guesser.addDoubt(outer);
  return [value, truth];
}

function variable(node: Name, scope: Scope, part?: Part): Value {
  const { name } = node;
  const { runtime, template } = scope.frame;
  const binding = scope.find(name, part);
  if (binding) {
    if (!runtime.guesser.isInImport) runtime.namesRead.set(node, template);
    if (binding.doubt) runtime.guesser.addDoubt(binding.doubt);
    if (binding.origin) runtime.origin = binding.origin;
    return binding.value;
  }
  const value = runtime.global(name);
  if (value !== undefined) return value;
  // The template itself, through which its blocks can be called.
  if (name === "self") return new Unknown(name);
  const { lenient } = runtime.environment;
  return (
    jinjaGlobal(name) ?? (lenient ? new Unknown(name, { whenAbsent: ABSENT }) : new Undefined(`'${name}' is undefined`))
  );
}

function unary(operator: "not" | "-" | "+", operand: Value): Value {
  if (operator === "not") {
    const truth = truthOf(operand);
    return truth instanceof Unknown ? negation(truth) : !truth;
  }
  if (operand instanceof Unknown) return derived(operator, [operand]);
  const number = operator === "-" ? -asNumber(operand) : asNumber(operand);
  return operand instanceof Float ? new Float(number) : number + 0;
}

function compareAll({ operators, operands }: Compare, scope: Scope): Value {
  const unknowns: Unknown[] = [];
  let left = evaluate(operands[0] as Expression, scope);
  for (const [index, operator] of operators.entries()) {
    const right = evaluate(operands[index + 1] as Expression, scope);
    // Both spellings of a comparison get one unknown, so that they never agree.
    const opposite = operator === "!=" ? "==" : operator === "not in" ? "in" : operator === ">=" ? "<" : undefined;
    const result = attempt(scope.frame.runtime.guesser, opposite ?? operator, [left, right], ([a = null, b = null]) => {
      const answer = comparison(operator, a, b);
      return opposite ? unary("not", answer) : answer;
    });
    const truth = opposite ? unary("not", result) : result;
    if (truth === false) return false;
    if (truth instanceof Unknown) unknowns.push(truth);
    left = right;
  }
  return unknowns.length > 1 ? derived("all", unknowns) : (unknowns[0] ?? true);
}

export function positional(node: Arguments, scope: Scope, args: Value[]): Value[] {
  for (const arg of node.args) args.push(evaluate(arg, scope));
  if (!node.moreArgs) return args;
  const more = itemsOf(evaluate(node.moreArgs, scope));
  return [...args, ...more.map((item) => (item instanceof More ? known(item) : item))];
}

export function named(node: Arguments, scope: Scope): Keywords {
  if (node.keywords.length === 0 && !node.moreKeywords) return NO_KEYWORDS;
  const keywords = new Map(node.keywords.map(({ name, value }) => [name, evaluate(value, scope)]));
  if (node.moreKeywords)
    for (const [key, value] of asDict(evaluate(node.moreKeywords, scope)).entries()) keywords.set(asText(key), value);
  return keywords;
}
