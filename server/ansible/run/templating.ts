import { UNKNOWN } from "../../base/text/unknown.ts";
import { evaluateExpression, renderTemplate } from "../../syntax/jinja/render.ts";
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
const MAX_VARIANTS = 6;
const MAX_DEPTH = 20;
const MAX_TEXT = 100_000;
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
  const value = valueFrom(definition.written, definition.scope ?? variables);
  variables.known.set(name, value);
  return value;
}

/** Where a condition in it is unknown, this takes one of the branches. */
export function valueFrom(written: Written | undefined, variables: Variables): Value {
  if (written === undefined) return null;
  if (typeof written === "string") return render(written, variables, 1)[0] ?? null;
  if (written.kind === "list") return written.items.map((item) => valueFrom(item, variables));
  if (written.kind === "scalar") {
    if (typeof written.value === "string") return valueFrom(written.value, variables);
    return written.isFloat ? written.text : written.value;
  }
  return new Dict(
    written.entries.map(({ key, value }) => [key.kind === "scalar" ? key.text : "", valueFrom(value, variables)]),
  );
}

/** One value for each branch that an unknown condition in it can take. */
export function variantsFrom(written: Written, variables: Variables): Value[] {
  const text = typeof written === "string" ? written : written.kind === "scalar" ? written.text : "";
  return /\{%|\{\{.*(\sif\s|ternary)/s.test(text)
    ? render(text, variables, MAX_VARIANTS)
    : [valueFrom(written, variables)];
}

function render(text: string, variables: Variables, maxRenderings: number): Value[] {
  if (!text.includes("{{") && !text.includes("{%")) return [text];
  const environment = environmentOf(variables);
  const expression = ONE_EXPRESSION.exec(text)?.[1];
  if (expression !== undefined) {
    const { value } = evaluateExpression(expression, environment);
    if (typeof value !== "string" || maxRenderings === 1) return [value];
  }
  const template = parseTemplate("", text, { trimBlocks: true });
  if (template.errors.length > 0) return [UNKNOWN];
  const texts = renderTemplate(template, () => environment).map(({ text }) =>
    text.length > MAX_TEXT ? UNKNOWN : text,
  );
  return [...new Set(texts)].slice(0, maxRenderings);
}

/** Whether a `when` can't hold, whatever is unknown. */
export function isNever(condition: string, variables: Variables): boolean {
  const names = condition.match(/\w+/g) ?? [];
  if (!names.some((name) => /^false$/i.test(name) || variables.find(name))) return false;
  const { value, guessed } = evaluateExpression(condition, environmentOf(variables));
  return value === false && !guessed;
}

export function dataOf(value: Value | undefined, depth = 0): Data {
  if (value === OMITTED) return undefined;
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Float) return value.value;
  if (value instanceof Undefined && value.quiet) return "";
  const items = Array.isArray(value) ? value : value instanceof Sequence ? value.items : undefined;
  if (depth > MAX_DEPTH) return UNKNOWN;
  if (items) return items.map((item) => dataOf(item, depth + 1));
  if (!(value instanceof Dict)) return UNKNOWN;
  return Object.fromEntries(value.entries().map(([key, item]) => [String(key), dataOf(item, depth + 1)]));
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
