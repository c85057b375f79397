import { hasUnknown } from "../../base/text/unknown.ts";
import { parentOf } from "../../base/workspace/paths.ts";
import type { Catalog, Relationship, Resource } from "../evaluate/catalog.ts";
import { flatten, isUncertain, Type, type Value } from "../evaluate/values.ts";

export interface Edge {
  readonly from: Resource;
  readonly to: Resource;
  readonly relationship: Relationship;
}

/** A resource, or the start or the end of a class. */
interface Vertex {
  readonly resource: Resource;
  readonly priority: number;
  readonly next: Vertex[];
  waitsFor: number;
}

const METAPARAMETERS = [
  { attribute: "before", ownerFirst: true, notifies: false },
  { attribute: "notify", ownerFirst: true, notifies: true },
  { attribute: "require", ownerFirst: false, notifies: false },
  { attribute: "subscribe", ownerFirst: false, notifies: true },
];

/** What orders a catalog's resources. */
export class Graph {
  readonly edges: Edge[] = [];
  /** As Puppet applies them: of those that wait for nothing, the first declared. Those in a cycle are left out. */
  readonly order: Resource[] = [];
  private readonly starts = new Map<Resource, Vertex>();
  private readonly ends = new Map<Resource, Vertex>();
  private readonly members = new Map<Resource, Resource[]>();
  private readonly unsettled = new Set<Resource>();

  constructor(private readonly catalog: Catalog) {
    const resources = catalog.resources.filter(({ isVirtual }) => !isVirtual);
    for (const [priority, resource] of resources.entries()) {
      const start: Vertex = { resource, priority, next: [], waitsFor: 0 };
      this.starts.set(resource, start);
      this.ends.set(resource, resource.holdsOthers ? { ...start, next: [] } : start);
      if (resource.holdsOthers) link(start, this.ends.get(resource));
    }
    for (const resource of resources) this.place(resource);
    for (const relationship of catalog.relationships) this.relate(relationship);
    for (const resource of resources) this.autorequire(resource);
    this.sort();
  }

  /** Whether edges, and not only the written order, put `first` before `second`. */
  leadsTo(first: Resource, second: Resource): boolean {
    const reached = new Set(this.ends.get(first)?.next);
    for (const vertex of reached) for (const next of vertex.next) reached.add(next);
    return [...reached].some(({ resource }) => resource === second);
  }

  /** Whether nothing unknown could move it. */
  isSettled(resource: Resource): boolean {
    return this.around(resource).every((it) => !this.unsettled.has(it));
  }

  /** A resource itself, or all that a class holds. */
  within(outer: Resource): Resource[] {
    const found = new Set([outer]);
    for (const resource of found) for (const member of this.members.get(resource) ?? []) found.add(member);
    return [...found].filter(({ holdsOthers }) => !holdsOthers);
  }

  /** The edges that refresh a resource, directly or through a class that holds it. */
  notifying(resource: Resource): Edge[] {
    const targets = this.around(resource);
    return this.edges.filter(({ to, relationship }) => relationship.notifies && targets.includes(to));
  }

  private around(inner: Resource): Resource[] {
    const found = new Set([inner]);
    for (const resource of found) for (const container of resource.containers) found.add(container);
    return [...found];
  }

  private place(resource: Resource): void {
    for (const container of resource.containers) {
      this.members.get(container)?.push(resource) ?? this.members.set(container, [resource]);
      link(this.starts.get(container), this.starts.get(resource));
      link(this.ends.get(resource), this.ends.get(container));
    }
    const stage = resource.text("stage");
    if (resource.settings.has("*") || (stage && !this.catalog.find("stage", stage))) this.unsettled.add(resource);
    for (const { attribute, ownerFirst, notifies } of METAPARAMETERS) {
      const other = resource.value(attribute);
      if (other === undefined) continue;
      const [first, second] = ownerFirst ? [resource, other] : [other, resource];
      this.relate({ first, second, notifies, origin: { owner: resource, attribute } });
    }
  }

  private relate(relationship: Relationship): void {
    const known = (value: Value): Resource[] => this.catalog.resolve(value).flatMap((it) => it ?? []);
    const isVague = (value: Value): boolean =>
      value instanceof Type ? hasUnknown(value.title ?? "") : isUncertain(value);
    const [firsts, seconds] = [known(relationship.first), known(relationship.second)];
    if (flatten([relationship.first, relationship.second]).some(isVague)) {
      for (const resource of [...firsts, ...seconds]) this.unsettled.add(resource);
    }
    for (const from of firsts) {
      for (const to of seconds) {
        this.edges.push({ from, to, relationship });
        link(this.ends.get(from), this.starts.get(to));
      }
    }
  }

  /** A file waits for its nearest managed folder, and an exec for its program, unless an edge says the opposite. */
  private autorequire(resource: Resource): void {
    let needed: Resource | undefined;
    if (resource.type === "exec") needed = this.catalog.find("file", resource.subject.split(" ", 1)[0] ?? "");
    let path = resource.type === "file" ? parentOf(resource.subject) : undefined;
    for (; path && !needed; path = parentOf(path)) needed = this.catalog.find("file", path);
    const start = needed && this.starts.get(needed);
    if (start && !this.ends.get(resource)?.next.includes(start)) link(start, this.starts.get(resource));
  }

  private sort(): void {
    const ready = [...this.starts.values()].filter(({ waitsFor }) => waitsFor === 0).reverse();
    for (let vertex = ready.pop(); vertex; vertex = ready.pop()) {
      if (!vertex.resource.holdsOthers) this.order.push(vertex.resource);
      for (const next of vertex.next.toReversed()) {
        if (--next.waitsFor === 0) ready.splice(ready.findLastIndex((it) => it.priority > next.priority) + 1, 0, next);
      }
    }
  }
}

function link(from: Vertex | undefined, to: Vertex | undefined): void {
  if (!from || !to) return;
  from.next.push(to);
  to.waitsFor++;
}
