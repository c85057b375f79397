import { forRecentTexts } from "../../base/text/recent.ts";
import type { Span } from "../../base/text/span.ts";
import { hasUnknown } from "../../base/text/unknown.ts";
import type { Attribute, Expression, Node, ResourceBody } from "../syntax/ast.ts";
import { Resource, type Setting, type Settings } from "./catalog.ts";
import { evaluate } from "./evaluate.ts";
import { typeName } from "./operators.ts";
import type { Scope } from "./scope.ts";
import { Collection, flatten, isHash, Type, textOf, type Value } from "./values.ts";

export function declare(node: Node<"resource">, scope: Scope): Value {
  const type = typeName(evaluate(node.type, scope));
  const shared = node.bodies.find(({ title }) => title.kind === "default");
  const defaults = settingsOf(shared?.attributes ?? [], scope);
  // An exported resource runs on the hosts that collect it, not in this run.
  const bodies = node.form === "exported" ? [] : node.bodies.filter((body) => body !== shared);
  return bodies.flatMap((body) => {
    const titles = evaluate(body.title, scope);
    const settings = new Map([...defaults, ...settingsOf(body.attributes, scope)]);
    const resources = declareEach(type, titles, settings, scope, scope.span(body.title), body);
    for (const resource of resources) resource.isVirtual = node.form === "virtual";
    return resources;
  });
}

export function declareEach(
  type: string,
  titles: Value,
  settings: Settings,
  scope: Scope,
  at: Span,
  body?: ResourceBody,
): Resource[] {
  return flatten(titles).flatMap((title) => {
    if (scope.compiler.budget.isSpent) return [];
    if (type === "class") return scope.compiler.declareClass(typeName(title), scope, at, settings) ?? [];
    const resource = new Resource(type, textOf(title), new Map([...scope.defaultsFor(type), ...settings]), at, body);
    scope.compiler.declareResource(resource, scope);
    return resource;
  });
}

/** A hash that is unknown may set anything, and is kept under `*` to say so. */
export function settingsFrom(hash: Value): Settings {
  if (hash === undefined) return new Map();
  return new Map(isHash(hash) ? [...hash].map(([name, value]) => [name, { value }]) : [["*", { value: hash }]]);
}

function settingsOf(attributes: readonly Attribute[], scope: Scope): Settings {
  return new Map(
    attributes.flatMap((attribute): [string, Setting][] => {
      const value = evaluate(attribute.value, scope);
      if (attribute.name === "*") return [...settingsFrom(value)];
      return [[attribute.name, { value, written: { path: scope.place.path, attribute } }]];
    }),
  );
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
  const fits = node.query ? matcher(node.query, scope, 0) : () => true;
  const settings = settingsOf(node.attributes, scope);
  const collection = new Collection();
  const { resources } = scope.compiler.catalog;
  const isNew = (it: Resource): boolean => it.type === type && !collection.members.has(it);
  const find = (): Resource[] => (node.exported ? [] : resources.filter((it) => isNew(it) && fits(it)));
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

function matcher(query: Expression, scope: Scope, depth: number): (resource: Resource) => boolean {
  if (query.kind === "group") return matcher(query.inner, scope, depth);
  if (query.kind !== "binary" || depth > 100) return () => false;
  if (query.operator === "and" || query.operator === "or") {
    const sides = [matcher(query.left, scope, depth + 1), matcher(query.right, scope, depth + 1)];
    return (resource) => sides[query.operator === "and" ? "every" : "some"]((fits) => fits(resource));
  }
  const attribute = textOf(evaluate(query.left, scope));
  const wanted = textOf(evaluate(query.right, scope)).toLowerCase();
  if (hasUnknown(wanted)) return () => false;
  const isWanted = (text: string): boolean => text.length === wanted.length && text.toLowerCase() === wanted;
  const hasTag = (it: Resource): boolean => ownTagsOf(it).some(isWanted);
  const has = (it: Resource): boolean =>
    attribute === "tag" ? hasTag(it) || it.ancestors.some(hasTag) : searchable(it, attribute).some(isWanted);
  return (resource) => has(resource) === (query.operator === "==");
}

function searchable(resource: Resource, attribute: string): string[] {
  if (attribute === "title") return [resource.title];
  if (attribute === "name") return [resource.text("name") ?? resource.title];
  return resource.value(attribute) === undefined ? [""] : resource.texts(attribute);
}

const tagsOfName = forRecentTexts(100_000, (name) => [name, ...name.split("::")]);

function ownTagsOf(resource: Resource): readonly string[] {
  const automatic = tagsOfName(resource.type === "class" ? resource.title : resource.type);
  return resource.settings.has("tag") ? [...resource.texts("tag"), ...automatic] : automatic;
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
