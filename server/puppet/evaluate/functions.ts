import { hasUnknown, UNKNOWN } from "../../base/text/unknown.ts";
import { canonical, type Lambda, type Node } from "../syntax/ast.ts";
import { MAX_WEIGHT } from "./budget.ts";
import type { Resource } from "./catalog.ts";
import { DATA_FUNCTIONS } from "./data-functions.ts";
import { declareEach, settingsFrom, whenDeclared } from "./declarations.ts";
import { evaluate, evaluateAll, evaluateBlock, variable } from "./evaluate.ts";
import { lookUp } from "./lookup.ts";
import { access, isIn, typeName } from "./operators.ts";
import { type Exit, Scope } from "./scope.ts";
import { renderTemplate } from "./templates.ts";
import {
  flatten,
  isHash,
  isList,
  isUncertain,
  recursesOn,
  Type,
  textOf,
  Unknown,
  unknownResult,
  type Value,
} from "./values.ts";

/** Gives `NOT_KNOWN` where it can't tell the result. */
type Builtin = (args: Value[], scope: Scope, node: Node<"call">) => Value;
const NOT_KNOWN = new Unknown("");

const BUILTINS: Readonly<Record<string, Builtin>> = {
  include: includeClasses,
  contain(args, scope, node) {
    const { container } = scope.place;
    const classes = includeClasses(args, scope, node);
    for (const inner of classes) if (container && inner !== container) inner.containers.push(container);
    return classes;
  },
  require(args, scope, node) {
    const first = includeClasses(args, scope, node);
    scope.compiler.catalog.relationships.push({
      first,
      second: scope.place.container,
      notifies: false,
      origin: undefined,
    });
    return first;
  },
  realize(args, scope) {
    whenDeclared(
      scope,
      () => scope.compiler.catalog.resolve(args),
      (resource) => {
        resource.isVirtual = false;
      },
    );
    return undefined;
  },
  create_resources([type, resources, defaults], scope, node) {
    const forAnyCaller: [string, Value][] = scope.compiler.focus.keeps ? [[UNKNOWN, resources]] : [];
    return [...(isHash(resources) ? resources : forAnyCaller)].map(([title, hash]) => {
      const settings = new Map([...settingsFrom(defaults), ...settingsFrom(hash)]);
      return declareEach(typeName(type), title, settings, scope, scope.span(node.callee));
    });
  },
  ensure_resource: ([type, titles, hash], scope, node) => ensure(typeName(type), titles, hash, scope, node),
  ensure_packages([packages, hash], scope, node) {
    if (!isHash(packages)) return ensure("package", packages, hash, scope, node);
    return BUILTINS.create_resources?.(["package", packages, hash], scope, node);
  },
  defined(args, { compiler }) {
    if (!args.every((it) => it instanceof Type && it.title !== undefined)) return NOT_KNOWN;
    return compiler.catalog.resolve(args).some(Boolean);
  },
  lookup(args, scope, { lambda }) {
    const options = args.find((it, index) => index < 2 && isHash(it));
    const option = (name: string): Value => (isHash(options) ? options.get(name) : undefined);
    const hasDefault = args.length > 3 || option("default_value") !== undefined;
    const fallback = (): Value =>
      lambda ? apply(lambda, args, scope.inner()) : hasDefault ? (args[3] ?? option("default_value")) : undefined;
    const key = textOf(option("name") ?? args[0]);
    return lookUp(key, scope, () => fallback() ?? new Unknown(key));
  },
  hiera,
  hiera_array: hiera,
  hiera_hash: hiera,
  hiera_include: (args, scope, node) => includeClasses([hiera(args, scope)], scope, node),
  fact: ([path], scope) => scope.compiler.world.fact(`facts.${textOf(path)}`),
  getvar([path], scope, node) {
    const [name = "", ...keys] = textOf(path).split(".");
    return hasUnknown(name) ? NOT_KNOWN : dig([variable(name, scope), ...keys], scope, node);
  },
  dig,
  get: ([value, path, fallback], scope, node) => dig([value, ...textOf(path).split(".")], scope, node) ?? fallback,
  join([value, separator], { compiler }) {
    if (value instanceof Unknown) return NOT_KNOWN;
    const [items, glue] = [flatten(value).map(textOf), textOf(separator)];
    return items.length * glue.length > MAX_WEIGHT ? compiler.budget.tooLarge() : items.join(glue);
  },
  member: ([list, item], scope, node) => isIn(node, item, list, scope.compiler.world),
  file: ([name], scope) => scope.compiler.project.moduleFile("files", textOf(name))?.text ?? NOT_KNOWN,
  template,
  epp: template,
  inline_template: ([text, hash], scope) => renderTemplate(textOf(text), hash, scope),
  inline_epp: ([text, hash], scope) => renderTemplate(textOf(text), hash, scope),
  each([collection], scope, node) {
    iterate(collection, scope, node);
    return collection;
  },
  map: ([collection], scope, node) => iterate(collection, scope, node),
  filter([collection], scope, node) {
    const kept = iterate(collection, scope, node).map((it) => scope.compiler.world.isTrue(node, it));
    if (isHash(collection)) return new Map([...collection].filter((_, index) => kept[index]));
    return isList(collection) ? collection.filter((_, index) => kept[index]) : NOT_KNOWN;
  },
  assert_type: ([, value]) => value,
  any: ([collection], scope, node) =>
    iterate(collection, scope, node).some((it) => scope.compiler.world.isTrue(node, it)),
  all: ([collection], scope, node) =>
    iterate(collection, scope, node).every((it) => scope.compiler.world.isTrue(node, it)),
  reduce([collection, ...start], scope, { lambda }) {
    if (!lambda || !(isList(collection) || isHash(collection))) return NOT_KNOWN;
    const [first, ...items] = [...start, ...collection];
    return items.reduce((memo, item) => apply(lambda, [memo, item], scope.inner()), first);
  },
  with: (args, scope, { lambda }) => lambda && apply(lambda, args, scope.inner()),
  // biome-ignore lint/suspicious/noThenProperty: Puppet's function has this name.
  then: ([value], scope, { lambda }) =>
    lambda && value !== undefined ? apply(lambda, [value], scope.inner()) : undefined,
  lest: ([value], scope, { lambda }) => value ?? (lambda && apply(lambda, [], scope.inner())),
  return: leaving("return"),
  next: leaving("next"),
  break: leaving("break"),
};

export function call(node: Node<"call">, scope: Scope): Value {
  const { callee } = node;
  const { compiler } = scope;
  const args = evaluateAll(node.args, scope);
  let name = callee.kind === "name" || callee.kind === "type" ? canonical(callee.name) : "";
  // `Sensitive.new(x)` is `Sensitive(x)`.
  if (name === "new" && args[0] instanceof Type) name = typeName(args.shift());
  const bare = name.startsWith("stdlib::") ? name.slice("stdlib::".length) : name;
  let result: Value = NOT_KNOWN;
  const [first, ...rest] = args;
  const pure = Object.hasOwn(DATA_FUNCTIONS, bare) ? DATA_FUNCTIONS[bare] : undefined;
  if (Object.hasOwn(BUILTINS, bare)) result = BUILTINS[bare]?.(args, scope, node);
  else if (pure && first instanceof Unknown && first.onHost) {
    const { onHost, id } = first;
    result = compiler.world.perHost(`${name}(${id})`, (host) => pure(onHost(host), ...rest));
  } else if (pure) result = (first instanceof Unknown ? undefined : pure(first, ...rest)) ?? NOT_KNOWN;
  else result = callOwn(name, args, scope);
  return result === NOT_KNOWN ? unknownResult(name, args) : result;
}

/** A function that the tree defines in Puppet's language. */
function callOwn(name: string, args: readonly Value[], { compiler, place }: Scope): Value {
  const unit = compiler.project.find("function", name);
  const definition = unit && compiler.definitionOf(unit);
  const { calls = [] } = place;
  const running = calls.filter((it) => it.name === name).map((it) => it.args);
  if (!definition || !recursesOn(args, running)) return NOT_KNOWN;
  const own = { ...place, path: unit.path, outer: compiler.top, calls: [...calls, { name, args }] };
  return apply(definition, args, new Scope(compiler, own));
}

function apply({ parameters, body }: Lambda, args: readonly Value[], scope: Scope): Value {
  for (const [index, parameter] of parameters.entries()) {
    const given = parameter.capturesRest ? args.slice(index) : args[index];
    scope.variables.set(parameter.name, given ?? (parameter.default && evaluate(parameter.default, scope)));
  }
  return evaluateBlock(body, scope);
}

/** A loop over what is unknown runs once, with an unknown item. */
function iterate(collection: Value, scope: Scope, { lambda }: Node<"call">): Value[] {
  if (!lambda) return [];
  const unknown = [[unknownResult("key", collection), unknownResult("item", collection)]];
  const pairs = isHash(collection) || isList(collection) ? [...collection.entries()] : unknown;
  const takesPair = lambda.parameters.length > 1;
  const { budget } = scope.compiler;
  const results: Value[] = [];
  for (const pair of pairs) {
    budget.spend();
    const inner = scope.inner();
    const result = apply(lambda, takesPair ? pair : [isHash(collection) ? pair : pair[1]], inner);
    if (budget.isSpent || (inner.exit && inner.exit.by !== "next")) break;
    results.push(result);
  }
  return results;
}

function hiera([key, fallback]: Value[], scope: Scope): Value {
  return lookUp(textOf(key), scope, () => fallback ?? new Unknown(textOf(key)));
}

function includeClasses(args: Value[], scope: Scope, node: Node<"call">): Resource[] {
  return declareEach("class", args, new Map(), scope, scope.span(node));
}

function ensure(type: string, titles: Value, hash: Value, scope: Scope, node: Node<"call">): Value {
  const missing = flatten(titles).filter((it) => isUncertain(it) || !scope.compiler.catalog.find(type, textOf(it)));
  return declareEach(type, missing, settingsFrom(hash), scope, scope.span(node.callee));
}

function dig([whole, ...keys]: Value[], scope: Scope, node: Node<"call">): Value {
  return keys.reduce((value, key) => value && access(node, value, [key], scope.compiler.world), whole);
}

function template([name, hash]: Value[], scope: Scope): Value {
  const text = scope.compiler.project.moduleFile("templates", textOf(name))?.text;
  return text === undefined ? NOT_KNOWN : renderTemplate(text, hash, scope);
}

function leaving(by: Exit["by"]): Builtin {
  return ([value], scope) => {
    scope.leave({ by, value });
    return value;
  };
}
