import { spend } from "./budget.ts";
import { More, shortened, Unknown } from "./unknown.ts";
import { Dict, Float, type Keywords, NO_KEYWORDS, Sequence, typeName, type Value } from "./value.ts";

/** The unknown result of an operation. The same operation on the same values gives the same unknown. */
export function derived(operation: string, args: readonly Value[], keywords: Keywords = NO_KEYWORDS): Unknown {
  const parts = args.map(sketch);
  for (const [name, value] of keywords) parts.push(`${name}=${sketch(value)}`);
  return new Unknown(`${operation}(${parts.join(", ")})`);
}

/** A short text that tells a value from every other. */
export function sketch(value: Value): string {
  if (value instanceof Unknown) return value.id;
  if (typeof value !== "object" || value === null) return shortened(String(value));
  if (value instanceof Float) return String(value.value);
  if (value instanceof Dict) return `{${sketchOfEntries(value)} ${value.rest?.id ?? ""}}`;
  const items = Array.isArray(value) ? value : value instanceof Sequence ? value.items : undefined;
  if (!items) return typeName(value);
  spend(items.length / 4);
  return shortened(`[${items.map(sketch)}]`);
}

function sketchOfEntries(dict: Dict): string {
  const original = dict.unreadOriginal;
  if (!original) return sketch(dict.entries());
  original.sketched ??= sketch(original.entries());
  return original.sketched;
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
