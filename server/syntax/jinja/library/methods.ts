import { Unknown } from "../values/unknown.ts";
import { Dict, Sequence, type Value } from "../values/value.ts";
import { BoundBuiltin } from "./apply.ts";
import { entryOf, type Library } from "./builtin.ts";
import { DICT_METHODS, LIST_METHODS, TUPLE_METHODS, UNKNOWN_METHODS } from "./collection-methods.ts";
import { STRING_METHODS } from "./string-methods.ts";

export function methodOf(receiver: Value, name: string): Value | undefined {
  const method = entryOf(methodsOf(receiver), name);
  return method && new BoundBuiltin(name, method, receiver);
}

function methodsOf(receiver: Value): Library | undefined {
  if (receiver instanceof Dict) return DICT_METHODS;
  if (typeof receiver === "string") return STRING_METHODS;
  if (Array.isArray(receiver)) return LIST_METHODS;
  if (receiver instanceof Unknown) return UNKNOWN_METHODS;
  return receiver instanceof Sequence && receiver.type === "tuple" ? TUPLE_METHODS : undefined;
}
