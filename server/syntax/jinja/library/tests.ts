import type { Comparator } from "../syntax/ast.ts";
import { asExactText, type Given, given } from "../values/coerce.ts";
import { equals } from "../values/compare.ts";
import { str } from "../values/print.ts";
import { Unknown, whether } from "../values/unknown.ts";
import { typeName, Undefined, type Value } from "../values/value.ts";
import { awareBuiltin, type Builtin, builtin, type Library } from "./builtin.ts";
import { comparison, operate } from "./operators.ts";

function definedTest(wanted: boolean): Builtin {
  return awareBuiltin("value", ([value]) => {
    if (!(value instanceof Unknown && value.traits.whenAbsent instanceof Undefined))
      return value instanceof Undefined !== wanted;
    return whether({ kind: "present", subject: value }, !wanted);
  });
}

/** A test of a value's Python type. All such tests on one unknown agree with each other. */
export function typeTest(...types: string[]): Builtin {
  return awareBuiltin("value", ([value]) => {
    if (!(value instanceof Unknown)) return types.includes(typeName(given(value)));
    const { whenAbsent } = value.traits;
    const subject = value.child("<type>", whenAbsent === undefined ? undefined : typeName(whenAbsent));
    return whether({ kind: "among", subject, values: types });
  });
}

function identical(value: Given, other: Value): Value {
  if (value instanceof Unknown || other instanceof Unknown) return comparison("==", given(value), other);
  return value === other;
}

const isConstant = (constant: Value): Builtin => awareBuiltin("value", ([value]) => identical(value, constant));
const compares = (operator: Comparator): Builtin =>
  awareBuiltin("a b", ([a, b]) => comparison(operator, given(a), given(b)));
const leaves = (value: Given, divisor: Given, remainder: number): boolean =>
  equals(operate("%", given(value), given(divisor)), remainder);
const SEQUENCES = ["str", "list", "tuple", "dict", "range"];

function caseTest(same: "toLowerCase" | "toUpperCase", other: "toLowerCase" | "toUpperCase"): Builtin {
  return builtin("value", ([value]) => {
    const text = asExactText(str(value));
    return text === text[same]() && text !== text[other]();
  });
}

export const TESTS: Library = {
  defined: definedTest(true),
  undefined: definedTest(false),
  none: isConstant(null),
  true: isConstant(true),
  false: isConstant(false),
  sameas: awareBuiltin("value other", ([value, other]) => identical(value, given(other))),
  boolean: typeTest("bool"),
  integer: typeTest("int"),
  float: typeTest("float"),
  number: typeTest("int", "float", "bool"),
  string: typeTest("str"),
  mapping: typeTest("dict"),
  sequence: typeTest(...SEQUENCES),
  iterable: typeTest(...SEQUENCES, "set", "generator", "dict_keys", "dict_values", "dict_items"),
  callable: typeTest("Macro", "builtin_function_or_method", "LoopContext", "Undefined"),
  odd: builtin("value", ([value]) => leaves(value, 2, 1)),
  even: builtin("value", ([value]) => leaves(value, 2, 0)),
  divisibleby: builtin("value num", ([value, divisor]) => leaves(value, divisor, 0)),
  lower: caseTest("toLowerCase", "toUpperCase"),
  upper: caseTest("toUpperCase", "toLowerCase"),
  in: compares("in"),
  ...spellings("==", "eq", "equalto"),
  ...spellings("!=", "ne"),
  ...spellings("<", "lt", "lessthan"),
  ...spellings("<=", "le"),
  ...spellings(">", "gt", "greaterthan"),
  ...spellings(">=", "ge"),
};

function spellings(operator: Comparator, ...names: string[]): Library {
  return Object.fromEntries([operator, ...names].map((name) => [name, compares(operator)]));
}
