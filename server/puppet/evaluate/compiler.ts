// Evaluates Puppet's language as its compiler would, and gives a catalog. What only a real host knows is an unknown
// value, and a `World` answers the questions that the code asks about those.

import type { Span } from "../../base/text/span.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { join } from "../../base/workspace/paths.ts";
import { isRole } from "../project/hiera.ts";
import { definitionsAt, manifestAt, moduleOf, namesWindows, spanOf, type Unit } from "../project/outline.ts";
import type { Project } from "../project/project.ts";
import type { Definition } from "../syntax/ast.ts";
import type { Budget } from "./budget.ts";
import { Catalog, Resource, type Settings } from "./catalog.ts";
import { evaluate, evaluateBlock } from "./evaluate.ts";
import { lookUp } from "./lookup.ts";
import { Scope } from "./scope.ts";
import { recursesOn, Unknown, type Value } from "./values.ts";
import type { World } from "./world.ts";

/** Narrows a catalog to the code and the values that matter. */
export interface Focus {
  /** Whether the code of a class, or of an instance of a defined type, is evaluated. If not, it stays empty. */
  wants(unit: Unit, declared: Resource): boolean;
  /**
   * With this, the entry is compiled for any caller and any data: a parameter or a value from Hiera that it doesn't
   * keep is also tried as unknown, and virtual resources count as realized.
   */
  keeps?(value: Value): boolean;
}

/** Builds the catalog of one node, class or defined type in one world, in the order that Puppet's compiler follows. */
export class Compiler {
  readonly catalog = new Catalog();
  /** The classes and defined types whose code went into the catalog. */
  readonly reached = new Set<Unit>();
  /** Collectors, overrides and `realize`: they act on resources that may be declared later. */
  readonly amendments: (() => void)[] = [];
  readonly top: Scope;
  readonly budget: Budget;
  /** The role classes that are declared so far, which decide what Hiera data applies. */
  readonly roles: string[] = [];
  /** What evaluates each class that the focus left empty, should its variables be read. */
  private readonly skipped = new Map<string, () => void>();
  private readonly classScopes = new Map<string, Scope>();
  private instances: { resource: Resource; unit: Unit; declarer: Scope }[] = [];
  private readonly mainStage: Resource;
  /** What classes and defined types see beyond their own variables. */
  private node: Scope;

  constructor(
    readonly project: Project,
    readonly world: World,
    private readonly entry: Unit,
    readonly focus: Focus = { wants: () => true },
  ) {
    this.budget = world.budget;
    const at = { path: entry.path, start: 0, end: 0 };
    this.mainStage = this.add(new Resource("stage", "main", new Map(), at), undefined);
    const main = this.add(new Resource("class", "main", new Map(), at), this.mainStage);
    this.top = new Scope(this, { path: entry.path, container: main });
    this.node = this.top;
  }

  compile(): void {
    const { entry, top } = this;
    const { workspace, root } = this.project;
    const definition = this.definitionOf(entry);
    const at = spanOf(workspace, entry);
    if (entry.keyword === "class") this.declareClass(entry.name, top, at, new Map(), entry);
    else if (entry.keyword === "define") {
      const resource = this.add(new Resource(entry.name, UNKNOWN, new Map(), at), this.mainStage);
      this.instances.push({ resource, unit: entry, declarer: top });
    } else {
      const site = join(root, "manifests/site.pp");
      for (const path of new Set(definition ? [site, entry.path] : [entry.path])) {
        this.node = new Scope(this, { ...top.place, path, outer: this.node, declarer: this.node });
        this.world.namesWindows ||= namesWindows(workspace, path);
        evaluateBlock(manifestAt(workspace, path).body, this.node);
        for (const [name, value] of this.node.variables) top.variables.set(name, value);
      }
      this.node = this.node.inner();
      evaluateBlock(definition?.body ?? [], this.node);
    }
    while (!this.budget.isSpent && this.expandInstances());
  }

  definitionOf({ path, index }: Unit): Definition | undefined {
    this.world.namesWindows ||= namesWindows(this.project.workspace, path);
    return definitionsAt(this.project.workspace, path)[index];
  }

  declareResource(resource: Resource, scope: Scope): Resource {
    const { container } = scope.place;
    if (!container) return resource;
    this.add(resource, resource.type === "stage" ? undefined : container);
    const unit = this.project.find("define", resource.type);
    if (unit) this.instances.push({ resource, unit, declarer: scope });
    return resource;
  }

  declareClass(name: string, declarer: Scope, at: Span, settings: Settings, given?: Unit): Resource | undefined {
    const { container } = declarer.place;
    const declared = this.catalog.find("class", name);
    if (declared || !container) return declared;
    const resource = new Resource("class", name, new Map(settings), at);
    const stage = this.catalog.find("stage", resource.text("stage") ?? "");
    this.add(resource, stage ?? container.ancestors.at(-1) ?? this.mainStage);
    const unit = given ?? this.project.find("class", name);
    if (isRole(name)) this.roles.push(name);
    if (unit && this.focus.wants(unit, resource)) this.evaluateClass(unit, declarer, resource);
    else if (unit) this.skipped.set(name, () => this.evaluateClass(unit, declarer, resource));
    return resource;
  }

  /** A class that nothing has declared is read for its variables alone: its parent may lie outside this run. */
  scopeOfClass(name: string): Scope | undefined {
    if (!this.classScopes.has(name)) this.skipped.get(name)?.();
    const unit = this.classScopes.has(name) ? undefined : this.project.find("class", name);
    if (unit) this.evaluateClass(unit, this.top, undefined);
    return this.classScopes.get(name);
  }

  /** A value that a caller or the data could replace. */
  forAnyCaller(key: string, value: Value): Value {
    const { focus, world, entry } = this;
    return !focus.keeps || focus.keeps(value) || world.guess(entry, "has its defaults") ? value : new Unknown(key);
  }

  private add(resource: Resource, container: Resource | undefined): Resource {
    if (container) resource.containers.push(container);
    resource.holdsOthers = resource.type === "class" || resource.type === "stage";
    this.catalog.add(resource);
    this.budget.spend();
    return resource;
  }

  private evaluateClass(unit: Unit, declarer: Scope, container: Resource | undefined): void {
    const { path, name } = unit;
    const { parent } = this.definitionOf(unit) ?? {};
    const { budget } = this;
    // It has a scope from the start, or classes that inherit from each other would never end.
    this.classScopes.set(name, this.top);
    let inherited: Scope | undefined;
    if (parent && !budget.spend()) budget.stopAt({ path, start: 0, end: 0 });
    else if (parent) {
      budget.depth++;
      if (container) this.declareClass(parent, declarer, container.at, new Map());
      inherited = this.scopeOfClass(parent);
      budget.depth--;
    }
    const scope = new Scope(this, { path, container, outer: inherited ?? this.node, declarer: inherited ?? declarer });
    this.classScopes.set(name, scope);
    this.evaluateBody(unit, scope, name);
  }

  /** Defined types are expanded after all else, so what they declare runs late unless it is ordered. */
  private expandInstances(): boolean {
    for (const amend of this.amendments) amend();
    const ready = this.instances.filter(({ resource }) => !resource.isVirtual);
    this.instances = this.instances.filter(({ resource }) => resource.isVirtual);
    for (const { resource, unit, declarer } of ready) {
      resource.holdsOthers = true;
      if (!this.focus.wants(unit, resource)) continue;
      const { ancestors } = resource;
      const running = ancestors
        .filter(({ type }) => type === resource.type)
        .map(argumentsOf)
        .reverse();
      if (running.length > 0 && !recursesOn(argumentsOf(resource), running)) continue;
      this.budget.depth = ancestors.length;
      this.world.instance = resource.title;
      const scope = new Scope(this, { path: unit.path, container: resource, outer: this.node, declarer });
      this.evaluateBody(unit, scope, resource.title);
    }
    return ready.length > 0;
  }

  private evaluateBody(unit: Unit, scope: Scope, title: string): void {
    const { container } = scope.place;
    if (container) this.reached.add(unit);
    const { parameters = [], body = [] } = this.definitionOf(unit) ?? {};
    for (const [name, { value }] of container?.settings ?? []) scope.variables.set(name, value);
    scope.variables.set("title", title).set("name", container?.value("name") ?? title);
    scope.variables.set("module_name", moduleOf(unit));
    for (const parameter of parameters) {
      const given = container?.settings.get(parameter.name);
      if (given?.value !== undefined) continue;
      const key = `${title}::${parameter.name}`;
      const fallback = (): Value =>
        parameter.default ? evaluate(parameter.default, scope) : given ? undefined : new Unknown(key);
      const value = unit.keyword === "class" ? lookUp(key, scope, fallback) : fallback();
      // A class that is only read may be declared elsewhere, with other values.
      scope.variables.set(parameter.name, unit === this.entry || !container ? this.forAnyCaller(key, value) : value);
    }
    evaluateBlock(body, scope);
  }
}

function argumentsOf({ title, settings }: Resource): Value {
  return [title, ...[...settings.values()].map(({ value }) => value)];
}
