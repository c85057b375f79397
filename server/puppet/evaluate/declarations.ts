import type { Span } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Attribute, Expression, Node, ResourceBody } from "../syntax/ast.ts";
import { Resource, type Settings } from "./catalog.ts";
import { evaluate } from "./evaluate.ts";
import { typeName } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { Collection, flatten, isHash, Type, textOf, type Value } from "./values.ts";

export function declare(node: Node<"resource">, scope: Scope): Value {
  const type = typeName(evaluate(node.type, scope));
  const shared = node.bodies.find(({ title }) => title.kind === "default");
  const defaults = shared && settingsOf(shared.attributes, scope);
  // An exported resource runs on the hosts that collect it, not in this run.
  const bodies = node.form === "exported" ? [] : node.bodies.filter((body) => body !== shared);
  const resources: Resource[] = [];
  for (const body of bodies) {
    const titles = evaluate(body.title, scope);
    const settings = settingsOf(body.attributes, scope, defaults);
    for (const resource of declareEach(type, titles, settings, scope, scope.span(body.title), body)) {
      resource.isVirtual = node.form === "virtual" && !scope.compiler.focus.keeps;
      resources.push(resource);
    }
  }
  return resources;
}

export function declareEach(
  type: string,
  titles: Value,
  settings: Settings,
  scope: Scope,
  at: Span,
  body?: ResourceBody,
): Resource[] {
  const { compiler } = scope;
  const resources: Resource[] = [];
  for (const title of flatten(titles)) {
    if (compiler.budget.isSpent) break;
    const resource =
      type === "class"
        ? compiler.declareClass(typeName(title), scope, at, settings)
        : compiler.declareResource(
            new Resource(type, textOf(title), scope.withDefaults(type, settings), at, body),
            scope,
          );
    if (resource) resources.push(resource);
  }
  return resources;
}

/** A hash that is unknown may set anything, and is kept under `*` to say so. */
export function settingsFrom(hash: Value): Settings {
  if (hash === undefined) return new Map();
  return new Map(isHash(hash) ? [...hash].map(([name, value]) => [name, { value }]) : [["*", { value: hash }]]);
}

function settingsOf(attributes: readonly Attribute[], scope: Scope, defaults?: Settings): Settings {
  const settings = new Map(defaults);
  for (const attribute of attributes) {
    const value = evaluate(attribute.value, scope);
    if (attribute.name === "*") for (const [name, setting] of settingsFrom(value)) settings.set(name, setting);
    else settings.set(attribute.name, { value, written: { path: scope.place.path, attribute } });
  }
  return settings;
}

/** Sets defaults for a type, or overrides the attributes of resources. */
export function amend(node: Node<"amendment">, scope: Scope): Value {
  const target = evaluate(node.target, scope);
  const settings = settingsOf(node.attributes, scope);
  if (target instanceof Type && target.title === undefined) {
    scope.defaults.set(target.name, new Map([...(scope.defaults.get(target.name) ?? []), ...settings]));
  } else {
    whenDeclared(
      scope,
      () => scope.compiler.catalog.resolve(target),
      (resource) => override(resource, settings),
    );
  }
  return target;
}

export function collect(node: Node<"collector">, scope: Scope): Value {
  const type = typeName(evaluate(node.type, scope));
  const fits = node.query ? matcher(node.query, scope) : () => true;
  const settings = settingsOf(node.attributes, scope);
  const collection = new Collection();
  const { catalog } = scope.compiler;
  const find = (): Resource[] =>
    node.exported ? [] : catalog.ofType(type).filter((it) => !collection.members.has(it) && fits(it));
  whenDeclared(scope, find, (resource) => {
    resource.isVirtual = false;
    override(resource, settings);
    collection.members.add(resource);
  });
  return collection;
}

/** Acts once on each resource that `find` gives, however late it is declared. */
export function whenDeclared(
  scope: Scope,
  find: () => readonly (Resource | undefined)[],
  act: (resource: Resource) => void,
): void {
  if (!scope.place.container) return;
  const done = new Set<Resource>();
  scope.compiler.amendments.push(() => {
    for (const resource of find()) {
      if (resource && !done.has(resource)) act(resource);
      if (resource) done.add(resource);
    }
  });
}

function override(resource: Resource, settings: Settings): void {
  for (const [name, setting] of settings) {
    const appends = setting.written?.attribute.operator === "+>";
    resource.settings.set(name, appends ? { value: flatten([resource.value(name), setting.value]) } : setting);
  }
}

function matcher(query: Expression, scope: Scope): (resource: Resource) => boolean {
  if (query.kind === "group") return matcher(query.inner, scope);
  if (query.kind !== "binary") return () => false;
  if (query.operator === "and" || query.operator === "or") {
    // It leans left, and can be longer than recursion goes deep.
    const terms: Expression[] = [];
    let rest: Expression = query;
    for (; rest.kind === "binary" && rest.operator === query.operator; rest = rest.left) terms.push(rest.right);
    const sides = [rest, ...terms.reverse()].map((term) => matcher(term, scope));
    return (resource) => sides[query.operator === "and" ? "every" : "some"]((fits) => fits(resource));
  }
  const attribute = textOf(evaluate(query.left, scope));
  const wanted = textOf(evaluate(query.right, scope)).toLowerCase();
  if (hasUnknown(wanted)) return () => false;
  const isWanted = (text: string): boolean => text.length === wanted.length && text.toLowerCase() === wanted;
  const hasTag = (it: Resource): boolean => hasOwnTag(it, wanted);
  const has = (it: Resource): boolean =>
    attribute === "tag" ? hasTag(it) || it.ancestors.some(hasTag) : searchable(it, attribute).some(isWanted);
  return (resource) => has(resource) === (query.operator === "==");
}

function searchable(resource: Resource, attribute: string): string[] {
  if (attribute === "title") return [resource.title];
  if (attribute === "name") return [resource.text("name") ?? resource.title];
  return resource.value(attribute) === undefined ? [""] : resource.texts(attribute);
}

function hasOwnTag(resource: Resource, tag: string): boolean {
  const name = resource.type === "class" ? resource.title : resource.type;
  if (name.includes(tag) && (name === tag || name.split("::").includes(tag))) return true;
  return resource.settings.has("tag") && resource.texts("tag").some((it) => it.toLowerCase() === tag);
}

export function chain(node: Node<"chain">, scope: Scope): Value {
  // A chain leans left, and can be longer than `evaluate` goes deep.
  const links = [node];
  for (let { left } = node; left.kind === "chain"; { left } = left) links.push(left);
  let left = evaluate((links.at(-1) ?? node).left, scope);
  for (const link of links.toReversed()) {
    const right = evaluate(link.right, scope);
    const [first, second] = link.arrow.endsWith(">") ? [left, right] : [right, left];
    const origin = { path: scope.place.path, chain: link };
    const relationship = { first, second, notifies: link.arrow.includes("~"), origin };
    if (scope.place.container) scope.compiler.catalog.relationships.push(relationship);
    left = right;
  }
  return left;
}
