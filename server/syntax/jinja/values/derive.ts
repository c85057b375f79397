import { More, Unknown } from "./unknown.ts";
import { Dict, Float, type Keywords, NO_KEYWORDS, Sequence, typeName, type Value } from "./value.ts";

/** The unknown result of an operation. The same operation on the same values gives the same unknown. */
export function derived(operation: string, args: readonly Value[], keywords: Keywords = NO_KEYWORDS): Unknown {
  const parts = args.map((value) => sketch(value));
  for (const [name, value] of keywords) parts.push(`${name}=${sketch(value)}`);
  return new Unknown(`${operation}(${parts.join(", ")})`);
}

/** Enough of a value to tell it from others, at a small fixed cost. */
export function sketch(value: Value, depth = 2): string {
  if (value instanceof Unknown) return value.id;
  if (typeof value !== "object" || value === null) return String(value).slice(0, 200);
  if (value instanceof Float) return String(value.value);
  if (value instanceof Dict) return `{${value.size} ${value.rest?.id ?? ""}}`;
  const items = Array.isArray(value) ? value : value instanceof Sequence ? value.items : undefined;
  if (!items || depth === 0) return typeName(value);
  return `[${items.slice(0, 6).map((item) => sketch(item, depth - 1))}]`;
}

/** The unknown collections that may add to a value's known items. */
export function extrasOf(value: Value): Unknown[] {
  if (value instanceof Dict) return value.rest ? [value.rest] : [];
  const items = Array.isArray(value) ? value : value instanceof Sequence ? value.items : [];
  return items.filter(isOptional).map((more) => more.collection);
}

/** The value as it is if its extras turn out to be empty. */
export function withoutExtras(value: Value): Value {
  if (Array.isArray(value)) return value.filter((item) => !isOptional(item));
  if (value instanceof Sequence) return new Sequence(value.type, withoutExtras([...value.items]) as Value[]);
  return value instanceof Dict && value.rest ? new Dict(value.entries()) : value;
}

export function isOptional(item: Value): item is More {
  return item instanceof More && item.optional;
}
