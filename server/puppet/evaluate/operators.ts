import { hasUnknown } from "../../base/text/unknown.ts";
import { canonical, type Node } from "../syntax/ast.ts";
import { without } from "./data-functions.ts";
import { evaluate } from "./evaluate.ts";
import { search } from "./patterns.ts";
import type { Scope } from "./scope.ts";
import {
  flatten,
  identify,
  isHash,
  isList,
  Pattern,
  Type,
  textOf,
  Unknown,
  unknownResult,
  type Value,
} from "./values.ts";
import type { World } from "./world.ts";

const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => Value>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => Math.floor(a / b),
  "%": (a, b) => a % b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const DATA_TYPES: Readonly<Record<string, (value: Value) => boolean>> = {
  string: (value) => typeof value === "string",
  boolean: (value) => typeof value === "boolean",
  integer: Number.isInteger,
  numeric: (value) => typeof value === "number",
  undef: (value) => value === undefined,
  notundef: (value) => value !== undefined,
  array: isList,
  hash: isHash,
};

export function binary(node: Node<"binary">, scope: Scope): Value {
  const { world } = scope.compiler;
  const { operator } = node;
  const left = evaluate(node.left, scope);
  if (operator === "and" || operator === "or") {
    const decisive = operator === "or";
    return world.isTrue(node.left, left) === decisive
      ? decisive
      : world.isTrue(node.right, evaluate(node.right, scope));
  }
  const right = evaluate(node.right, scope);
  if (operator === "==" || operator === "!=") return equals(node, left, right, world) === (operator === "==");
  if (operator === "=~" || operator === "!~") {
    return matches(node, left, typeof right === "string" ? new Pattern(right) : right, world) === (operator === "=~");
  }
  if (operator === "in") return isIn(node, left, right, world);
  const arithmetic = ARITHMETIC[operator];
  if (arithmetic && typeof left === "number" && typeof right === "number") return arithmetic(left, right);
  if (operator === "+" && isHash(left) && isHash(right)) return new Map([...left, ...right]);
  if (operator === "+" && isList(left)) return left.concat(right);
  if (operator === "<<" && isList(left)) return [...left, right];
  return (operator === "-" ? without(left, right) : undefined) ?? unknownResult(operator, left, right);
}

/** Strings are compared without regard to case, as Puppet does. */
function equals(site: object, left: Value, right: Value, world: World): boolean {
  const [value, other] = right instanceof Unknown ? [right, left] : [left, right];
  if (typeof value === "string" && other === undefined) return false;
  const wanted = identify(other).toLowerCase();
  const isCertain = !(other instanceof Unknown) && !hasUnknown(wanted);
  return world.holds(site, value, `is ${wanted}`, (it) =>
    isCertain ? identify(it).toLowerCase() === wanted : undefined,
  );
}

/** As an option of a `case` or selector does. */
export function matches(site: object, value: Value, option: Value, world: World): boolean {
  if (option instanceof Pattern)
    return world.holds(site, value, identify(option), (it) => search(option, it, world.budget));
  // A type with several parameters comes as a list, like references to several resources.
  const types = flatten(option).filter((it) => it instanceof Type);
  const [type] = types;
  if (!type) return equals(site, value, option, world);
  if (type.name === "enum") return types.some(({ title }) => equals(site, value, title, world));
  const fits = value instanceof Unknown ? undefined : DATA_TYPES[type.name]?.(value);
  const isSure = fits === false || (fits && type.title === undefined);
  return isSure ? fits : world.guess(site, identify([value, option]));
}

export function isIn(site: object, item: Value, whole: Value, world: World): boolean {
  if (isList(whole) || isHash(whole)) {
    const members = isHash(whole) ? [...whole.keys()] : whole;
    return members.some((member) => matches(site, member, item, world));
  }
  return world.holds(site, whole, `has ${identify(item)}`, (it) => {
    if (item instanceof Pattern) return search(item, it, world.budget);
    return hasUnknown(textOf(item)) ? undefined : textOf(it).toLowerCase().includes(textOf(item).toLowerCase());
  });
}

export function access(site: object, target: Value, keys: readonly Value[], world: World): Value {
  const [key, ...more] = keys;
  if (target instanceof Type) {
    const [type, titles] = target.name === "resource" ? [typeName(key), more] : [target.name, keys];
    if (titles.length === 0) return new Type(type);
    const references = flatten(titles).map((it) => new Type(type, type === "class" ? typeName(it) : textOf(it)));
    return references.length === 1 ? references[0] : references;
  }
  if (target instanceof Unknown && more.length === 0 && typeof key === "string")
    return world.fact(`${target.id}.${key}`);
  if (isList(target) && more.length === 0 && typeof key === "number") return target.at(key);
  if (isHash(target) && more.length === 0) {
    if (key instanceof Unknown && key.onHost) return [...target].find(([name]) => equals(site, key, name, world))?.[1];
    if (!hasUnknown(textOf(key))) return target.get(textOf(key));
  }
  return unknownResult("access", target, keys);
}

/** The name of a class or type that is given as a string, a type or a reference to a class. */
export function typeName(value: Value): string {
  return value instanceof Type ? (value.title ?? value.name) : canonical(textOf(value));
}
