import { append, getOrAdd } from "../../../base/collections.ts";
import type { Decision, Plan } from "../guess/coverage.ts";
import { canAllHold } from "../guess/facts.ts";
import type { Expression, Name, Template } from "../syntax/ast.ts";
import { walk } from "../syntax/walk.ts";
import { isSameData } from "../values/convert.ts";
import { Dict, LiveDict, type Stored, type Value } from "../values/value.ts";
import { Module } from "./module.ts";
import type { Runtime } from "./runtime.ts";

/** A place that reads a variable, and what has come of it so far. */
interface Use {
  readonly name: Name;
  readonly template: Template;
  readonly readers: Runtime[];
}

/**
 * Brings the branches of imports together with those of the template. Taking each branch once is not enough: a map may
 * pick a service in its sixth branch, and the template name it only under a condition of its own. Taking every pair
 * would multiply them, so a pair is planned only where it shows some place a value that the place has not had.
 */
export class UseCoverage {
  private readonly uses = new Map<Name, Use>();
  private readonly renderings: Runtime[] = [];
  /** The renderings that were made for a branch of an import. */
  private readonly variants: Runtime[] = [];
  /** How many of the variants each use has been held against. */
  private readonly compared = new Map<Use, number>();
  private readonly planned = new Map<Use, Stored[]>();
  private readonly keysByTemplate = new Map<Template, Map<Name, Value[]>>();
  private noted = 0;

  add(rendering: Runtime, isVariant: boolean): void {
    this.renderings.push(rendering);
    if (isVariant) this.variants.push(rendering);
  }

  nextPlan(): Plan | undefined {
    if (this.variants.length === 0) return undefined;
    for (const rendering of this.renderings.slice(this.noted))
      for (const [name, template] of rendering.namesRead)
        getOrAdd(this.uses, name, () => ({ name, template, readers: [] })).readers.push(rendering);
    this.noted = this.renderings.length;
    for (const use of this.uses.values()) {
      if (this.compared.get(use) === this.variants.length) continue;
      const decisions = this.wayToNewValue(use);
      if (decisions) return { decisions, explores: "template" };
      this.compared.set(use, this.variants.length);
    }
    return undefined;
  }

  /** The decisions of a variant that holds a new value for a use, and then those that lead to the use. */
  private wayToNewValue(use: Use): Decision[] | undefined {
    const value = this.newValuesOf(use).next().value;
    if (value === undefined) return undefined;
    append(this.planned, use, value);
    const holders = this.variants.filter((variant) => isSameData(this.valueAt(use, variant), value));
    let first: Decision[] | undefined;
    for (const holder of holders) {
      for (const reader of use.readers) {
        const decisions = [...holder.guesser.departures, ...reader.guesser.departures];
        if (canAllHold(decisions)) return decisions;
        // What clashes may have nothing to do with the use.
        first ??= decisions;
      }
    }
    return first;
  }

  private *newValuesOf(use: Use): Generator<Stored, undefined> {
    const had = [this.renderings[0] as Runtime, ...use.readers];
    for (const variant of this.variants) {
      const whole = variableIn(variant, use);
      // Most variables are the same as a whole, which spares the search for the keys that the use names.
      if (whole === undefined || variant.namesRead.has(use.name)) continue;
      if (had.some((other) => isSameData(variableIn(other, use), whole))) continue;
      const value = this.valueAt(use, variant) as Stored;
      const isOld = (other: Stored | undefined): boolean => isSameData(other, value);
      if (!this.planned.get(use)?.some(isOld) && !had.some((other) => isOld(this.valueAt(use, other)))) yield value;
    }
  }

  /** What a use would read at the end of a rendering: the variable, or the part of it that constant keys lead to. */
  private valueAt(use: Use, rendering: Runtime): Stored | undefined {
    let value: Stored | undefined = variableIn(rendering, use);
    for (const key of getOrAdd(this.keysByTemplate, use.template, keysAfterNames).get(use.name) ?? []) {
      if (value instanceof Module) value = value.exports.get(String(key))?.value ?? null;
      else if (value instanceof Dict && !(value instanceof LiveDict)) value = value.peek(key) ?? null;
      else break;
    }
    return value;
  }
}

function variableIn({ topScopes, template: rendered }: Runtime, { name: { name }, template }: Use): Value | undefined {
  return (topScopes.get(template)?.bindings.get(name) ?? topScopes.get(rendered)?.bindings.get(name))?.value;
}

/** For `map.ports['web'].get('tls')`: `ports`, `web` and `tls`, under the node of `map`. */
function keysAfterNames({ body }: Template): Map<Name, Value[]> {
  const found = new Map<Name, Value[]>();
  walk(body, (node) => {
    if (node.kind !== "attribute" && node.kind !== "item" && node.kind !== "call") return;
    const keys: Value[] = [];
    let inner: Expression = node;
    for (let step = lookupIn(inner); step; step = lookupIn(inner)) {
      if (step.key === undefined) keys.length = 0;
      else keys.unshift(step.key);
      inner = step.object;
    }
    if (inner.kind === "name" && !found.has(inner)) found.set(inner, keys);
  });
  return found;
}

/** What an expression looks into, and under which key. There is no key if it is computed, or if a method reads the whole. */
function lookupIn(node: Expression): { object: Expression; key: Value | undefined } | undefined {
  const constant = (key: Expression | undefined): Value | undefined =>
    key?.kind === "literal" ? key.value : undefined;
  if (node.kind === "attribute") return { object: node.object, key: node.name };
  if (node.kind === "item") return { object: node.object, key: constant(node.key) };
  if (node.kind !== "call" || node.callee.kind !== "attribute") return undefined;
  return { object: node.callee.object, key: node.callee.name === "get" ? constant(node.args[0]) : undefined };
}
