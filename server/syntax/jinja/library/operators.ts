import { UNKNOWN } from "../../../base/text/unknown.ts";
import type { BinaryOperator, Comparator } from "../syntax/ast.ts";
import { spend, spendOnText } from "../values/budget.ts";
import { asInteger, exactInteger, itemsOf, known, numberOf, truthOf } from "../values/coerce.ts";
import { compare, equals, includes } from "../values/compare.ts";
import { sketch } from "../values/derive.ts";
import { raise } from "../values/failure.ts";
import { str } from "../values/print.ts";
import { negation, Unknown, whether } from "../values/unknown.ts";
import { Dict, Float, Sequence, typeName, type Value } from "../values/value.ts";
import { percentFormat } from "./format.ts";

export function operate(operator: BinaryOperator, left: Value, right: Value): Value {
  const a = numberOf(left);
  const b = numberOf(right);
  if (operator === "~") return concatenated(str(left), str(right));
  if (a !== undefined && b !== undefined) {
    const result = calculate(operator, a, b);
    const isFloat = left instanceof Float || right instanceof Float || operator === "/" || (operator === "**" && b < 0);
    return isFloat ? new Float(result) : exactInteger(result);
  }
  const result =
    operator === "+"
      ? add(left, right)
      : operator === "*"
        ? (repeat(left, right) ?? repeat(right, left))
        : operator === "%" && typeof left === "string"
          ? percentFormat(left, right)
          : undefined;
  return result ?? raise(`"${operator}" can't join '${typeName(known(left))}' and '${typeName(known(right))}'`);
}

function calculate(operator: Exclude<BinaryOperator, "~">, a: number, b: number): number {
  if (operator === "+") return a + b;
  if (operator === "-") return a - b;
  if (operator === "*") return a * b;
  if (operator === "**") return a === 0 && b < 0 ? raise("division by zero") : a ** b;
  if (b === 0) raise("division by zero");
  if (operator === "/") return a / b;
  const remainder = a % b;
  const modulo = remainder === 0 ? 0 * b : remainder < 0 !== b < 0 ? remainder + b : remainder;
  return operator === "%" ? modulo : Math.round((a - modulo) / b) || 0 * (a / b);
}

function concatenated(a: string, b: string): string {
  spendOnText(a.length + b.length);
  return a.endsWith(UNKNOWN) && b === UNKNOWN ? a : a + b;
}

/** An unknown takes the type of the other side, since any other would be an error. */
function add(left: Value, right: Value): Value | undefined {
  const type = typeName(left instanceof Unknown ? right : left);
  if (!(left instanceof Unknown || right instanceof Unknown) && type !== typeName(right)) return undefined;
  if (type === "str") return concatenated(str(left), str(right));
  if (type !== "list" && type !== "tuple") return undefined;
  const items = [...itemsOf(left), ...itemsOf(right)];
  spend(items.length / 16);
  return type === "list" ? items : new Sequence("tuple", items);
}

function repeat(value: Value, count: Value): Value | undefined {
  const type = typeName(value);
  if (type !== "str" && type !== "list" && type !== "tuple") return undefined;
  const times = Math.max(0, asInteger(count));
  if (typeof value === "string") {
    spendOnText(value.length * times);
    return value.repeat(times);
  }
  const once = itemsOf(value);
  spend(once.length * times);
  const items = Array.from({ length: once.length * times }, (_, index) => once[index % once.length] ?? null);
  return type === "list" ? items : new Sequence("tuple", items);
}

/** A comparison. Where it can, it keeps an unknown result as a claim, so that later ones agree with it. */
export function comparison(operator: Comparator, left: Value, right: Value): boolean | Unknown {
  if (operator === "!=" || operator === "not in") {
    const result = comparison(operator === "!=" ? "==" : "in", left, right);
    return typeof result === "boolean" ? !result : negation(result);
  }
  const claim = typeof left === "object" || typeof right === "object" ? asClaim(operator, left, right) : undefined;
  if (claim) return claim;
  if (operator === "==") return equals(left, right);
  if (operator === "in") return includes(right, left);
  const order = compare(left, right);
  return operator === "<" ? order < 0 : operator === "<=" ? order <= 0 : operator === ">" ? order > 0 : order >= 0;
}

/** Comparisons of a length that only ask whether the collection holds anything, and whether they say that it does. */
const EMPTINESS: Readonly<Record<string, boolean>> = { "> 0": true, ">= 1": true, "== 0": false, "< 1": false };

function asClaim(operator: Comparator, left: Value, right: Value): Unknown | undefined {
  if (operator === "in" && isConstant(left)) {
    const rest = right instanceof Dict && right.get(left) === undefined ? right.rest : right;
    return rest instanceof Unknown
      ? whether({ kind: "present", subject: rest.child(sketch(left), undefined) })
      : undefined;
  }
  if (!(left instanceof Unknown))
    return operator === "==" && right instanceof Unknown ? asClaim("==", right, left) : undefined;
  const { lengthOf } = left.traits;
  const isFilled = lengthOf && EMPTINESS[`${operator} ${sketch(right)}`];
  if (lengthOf && isFilled !== undefined) return whether({ kind: "true", subject: lengthOf }, !isFilled);
  if (operator === "==" && left.traits.claim && typeof right === "boolean") return right ? left : negation(left);
  if (operator === "==" && isConstant(right)) return whether({ kind: "among", subject: left, values: [right] });
  if (operator === "==" && truthOf(right) === false) return negation(left);
  if (operator !== "in" || !(Array.isArray(right) || right instanceof Sequence || right instanceof Dict))
    return undefined;
  const values = itemsOf(right);
  return values.every(isConstant) ? whether({ kind: "among", subject: left, values: [...values] }) : undefined;
}

function isConstant(value: Value): boolean {
  return typeof value === "string" ? !value.includes(UNKNOWN) : typeof value !== "object" || value === null;
}
