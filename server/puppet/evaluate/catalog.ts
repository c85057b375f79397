import { getOrAdd } from "../../base/collections.ts";
import type { Span } from "../../base/text/span.ts";
import { type Attribute, canonical, type Node, type ResourceBody } from "../syntax/ast.ts";
import { Collection, flatten, Type, textOf, type Value } from "./values.ts";

export interface Setting {
  readonly value: Value;
  /** Missing where it came out of a hash. It may stand in a default, an override or a collector. */
  readonly written?: { readonly path: string; readonly attribute: Attribute };
}

export type Settings = ReadonlyMap<string, Setting>;

/** The attribute that says what a resource is about, where it is not `name`. */
const NAME_ATTRIBUTES: Readonly<Record<string, string>> = { file: "path", concat: "path", exec: "command" };

/** A resource, a class, a stage or an instance of a defined type. */
export class Resource extends Type {
  /** The class, instance or stage that it is declared or contained in. */
  readonly containers: Resource[] = [];
  holdsOthers = false;
  isVirtual = false;

  constructor(
    readonly type: string,
    override readonly title: string,
    readonly settings: Map<string, Setting>,
    /** Its title. */
    readonly at: Span,
    /** Missing where a function declared it. */
    readonly body?: ResourceBody,
  ) {
    super(type, title);
  }

  /** As Puppet's own messages name it: `Service['puppet']`. */
  get label(): string {
    return `${this.type.replace(/\b[a-z]/g, (letter) => letter.toUpperCase())}['${this.title}']`;
  }

  /** The package, service, path or command. */
  get subject(): string {
    return this.text(NAME_ATTRIBUTES[this.type] ?? "name") ?? this.title;
  }

  /** The classes and instances whose code declared it, nearest first. */
  get ancestors(): Resource[] {
    const found = new Set<Resource>();
    for (let [next] = this.containers; next && !found.has(next); [next] = next.containers) found.add(next);
    return [...found];
  }

  value(attribute: string): Value {
    return this.settings.get(attribute)?.value;
  }

  text(attribute: string): string | undefined {
    const value = this.value(attribute);
    return value === undefined ? undefined : textOf(value);
  }

  texts(attribute: string): string[] {
    return flatten(this.value(attribute)).map(textOf);
  }

  /** Where an attribute is written, if that is within the resource; otherwise its title. */
  spanOf(attribute: string): Span {
    const own = this.ownAttribute(attribute);
    return own ? { path: this.at.path, start: own.start, end: own.end } : this.at;
  }

  ownAttribute(name: string): Attribute | undefined {
    return this.body?.attributes.find((attribute) => attribute === this.settings.get(name)?.written?.attribute);
  }
}

export interface Relationship {
  readonly first: Value;
  readonly second: Value;
  readonly notifies: boolean;
  readonly origin:
    | { readonly path: string; readonly chain: Node<"chain"> }
    | { readonly owner: Resource; readonly attribute: string }
    | undefined;
}

export class Catalog {
  /** In the order of declaration. */
  readonly resources: Resource[] = [];
  /** From arrows and `require`. Those that attributes make are read from the resources. */
  readonly relationships: Relationship[] = [];
  /** The types for which a `case` sets defaults on other hosts, and nothing on this one. */
  readonly missedDefaults = new Set<string>();
  private readonly types = new Map<string, { all: Resource[]; byName: Map<string, Resource> }>();

  add(resource: Resource): void {
    this.resources.push(resource);
    const { all, byName } = getOrAdd(this.types, resource.type, () => ({ all: [], byName: new Map() }));
    all.push(resource);
    const aliases = resource.texts("alias");
    if (resource.type !== "exec") aliases.push(resource.subject);
    for (const name of aliases) if (!byName.has(name)) byName.set(name, resource);
    byName.set(resource.title, resource);
  }

  find(type: string, title: string): Resource | undefined {
    return this.types.get(type)?.byName.get(title);
  }

  ofType(type: string): readonly Resource[] {
    return this.types.get(type)?.all ?? [];
  }

  /** What references and collectors name, with `undefined` for each that is not in this catalog. */
  resolve(value: Value): (Resource | undefined)[] {
    return flatten(value).flatMap((item) => {
      if (item instanceof Resource) return item;
      if (item instanceof Collection) return this.resolve([...item.members]);
      if (item instanceof Type) return this.find(item.name, item.title ?? "");
      const [, type = "", title = ""] = /^([\w:]+)\[['"]?(.*?)['"]?\]$/.exec(textOf(item)) ?? [];
      return this.find(canonical(type), canonical(type) === "class" ? canonical(title) : title);
    });
  }
}
