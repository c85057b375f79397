import { UNKNOWN } from "../../base/text/unknown.ts";
import { BRANCH_LIMITS, evaluateExpression, renderTemplate } from "../../syntax/jinja/render.ts";
import type { Environment } from "../../syntax/jinja/run/environment.ts";
import { parseTemplate } from "../../syntax/jinja/syntax/parse.ts";
import { Unknown } from "../../syntax/jinja/values/unknown.ts";
import { Dict, Float, Sequence, Undefined, type Value } from "../../syntax/jinja/values/value.ts";
import { FILTERS } from "./filters.ts";
import type { Written } from "./task.ts";
import type { Variables } from "./variables.ts";

/** A rendered value as rules see it. An unknown one is the text `UNKNOWN`. */
export type Data = string | number | boolean | null | undefined | readonly Data[] | { readonly [key: string]: Data };

const OMITTED = "__omit_place_holder__";
/** As deep as YAML may nest. */
const MAX_DEPTH = 200;
const BRANCHES = /\{%|\{\{.*(\sif\s|ternary)/s;
const ONE_EXPRESSION = /^\s*\{\{-?((?:(?!\}\}|\{\{|\{%)[\s\S])*?)-?\}\}\s*$/;

function environmentOf(variables: Variables): Environment {
  return {
    global: (name) => (name === "omit" ? OMITTED : variableOf(name, variables)),
    filters: FILTERS,
    lenient: true,
  };
}

/** `undefined` if nothing in the tree sets it. */
export function variableOf(name: string, variables: Variables): Value | undefined {
  const known = variables.known.get(name);
  if (known !== undefined) return known;
  const definition = variables.find(name);
  if (!definition || "value" in definition) return definition?.value;
  // A variable that is defined by itself finds this.
  variables.known.set(name, new Unknown(name));
  try {
    const scope = definition.scope?.copy() ?? variables;
    const [value = null, ...others] = variantsFrom(definition.written, scope);
    if (others.length > 0) variables.otherValues.set(name, others);
    variables.limit ??= scope.limit;
    variables.known.set(name, value);
    return value;
  } catch (error) {
    variables.known.delete(name);
    throw error;
  }
}

/** Where a condition in it is unknown, this takes one of the branches. */
export function valueFrom(written: Written | undefined, variables: Variables): Value {
  return written === undefined ? null : (variantsFrom(written, variables)[0] ?? null);
}

/** One value for each branch that an unknown condition in it can take. */
export function variantsFrom(written: Written, variables: Variables): Value[] {
  if (typeof written === "string") return render(written, variables);
  if (written.kind === "list") return sideBySide(written.items.map((item) => variantsFrom(item, variables)));
  if (written.kind === "scalar") {
    if (typeof written.value === "string") return render(written.value, variables);
    return [written.isFloat ? written.text : written.value];
  }
  const keys = written.entries.map(({ key }) => (key.kind === "scalar" ? key.text : ""));
  return sideBySide(written.entries.map(({ value }) => variantsFrom(value, variables))).map(
    (values) => new Dict(keys.map((key, index) => [key, values[index] ?? null])),
  );
}

/** The first branch of each part, then the second of each, and so on. Parts often branch on the same condition. */
export function sideBySide(parts: readonly (readonly Value[])[]): Value[][] {
  const length = parts.reduce((most, part) => Math.max(most, part.length), 1);
  return Array.from({ length }, (_, index) => parts.map((part) => part[index < part.length ? index : 0] ?? null));
}

function render(text: string, variables: Variables): Value[] {
  if (!text.includes("{{") && !text.includes("{%")) return [text];
  const environment = environmentOf(variables);
  const expression = ONE_EXPRESSION.exec(text)?.[1];
  if (expression !== undefined) {
    const { value } = evaluateExpression(expression, environment);
    if (typeof value !== "string" || !BRANCHES.test(text)) return [value];
  }
  const template = parseTemplate("", text, { trimBlocks: true });
  if (template.errors.length > 0) return [UNKNOWN];
  const renderings = renderTemplate(template, () => environment);
  const passed = renderings[0]?.passedLimit;
  if (passed)
    variables.limit ??= { excess: `The branches of this take more than # ${passed}`, limit: BRANCH_LIMITS[passed] };
  const texts = renderings.map(({ text, errors }) => {
    if (errors.at(-1)?.kind !== "limit") return text;
    variables.limit ??= { excess: "This passes the steps, length or depth of one rendering", limit: 0 };
    return UNKNOWN;
  });
  return [...new Set(BRANCHES.test(text) ? texts : texts.slice(0, 1))];
}

/** Whether a `when` can't hold, whatever is unknown. */
export function isNever(condition: string, variables: Variables): boolean {
  const { value, guessed } = evaluateExpression(condition, environmentOf(variables));
  return value === false && !guessed && variables.otherValues.size === 0;
}

export function dataOf(value: Value | undefined, converted?: Map<object, Data>, depth = 0): Data {
  if (value === OMITTED) return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Float) return value.value;
  if (value instanceof Undefined && value.quiet) return "";
  const items = Array.isArray(value) ? value : value instanceof Sequence ? value.items : undefined;
  const entries = value instanceof Dict ? value.entries() : undefined;
  if (!(items || entries) || depth > MAX_DEPTH) return UNKNOWN;
  const seen = converted ?? new Map<object, Data>();
  if (seen.has(value)) return seen.get(value);
  // Data that holds itself finds this.
  seen.set(value, UNKNOWN);
  const convert = (item: Value): Data => dataOf(item, seen, depth + 1);
  seen.set(
    value,
    items?.map(convert) ?? Object.fromEntries(entries?.map(([key, it]) => [String(key), convert(it)]) ?? []),
  );
  return seen.get(value);
}

export function textOfData(data: Data): string | undefined {
  if (data === undefined || data === null) return undefined;
  return typeof data === "object" ? UNKNOWN : String(data);
}

export function textFrom(written: Written | undefined, variables: Variables): string | undefined {
  return textOfData(dataOf(valueFrom(written, variables)));
}

/** A list, or text with commas, as its items. */
export function textsOfData(data: Data): string[] {
  const items = Array.isArray(data) ? data.flat() : (textOfData(data)?.split(",") ?? []);
  return items.map((item) => (textOfData(item) ?? "").trim());
}

export function isTrue(data: Data): boolean {
  return /^(true|yes|on|y|1)$/i.test(textOfData(data) ?? "");
}

/** True or unknown: for a switch that would make a task safe. */
export function mayBeTrue(data: Data): boolean {
  return isTrue(data) || data === UNKNOWN;
}
