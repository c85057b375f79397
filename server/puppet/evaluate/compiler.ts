import type { Span } from "../../base/text/span.ts";
import { UNKNOWN } from "../../base/text/unknown.ts";
import { join } from "../../base/workspace/paths.ts";
import type { Problem } from "../../model/finding.ts";
import { holdsClue } from "../project/clues.ts";
import { definitionsAt, manifestAt, moduleOf, type Unit } from "../project/outline.ts";
import type { Project } from "../project/project.ts";
import type { Definition } from "../syntax/ast.ts";
import { Budget } from "./budget.ts";
import { Catalog, Resource, type Settings } from "./catalog.ts";
import { evaluate, evaluateBlock, variable } from "./evaluate.ts";
import { lookUp } from "./lookup.ts";
import { Scope } from "./scope.ts";
import { identify, Unknown, type Value } from "./values.ts";
import type { World } from "./world.ts";

/** Builds the catalog of one node, class or defined type in one world, in the order that Puppet's compiler follows. */
export class Compiler {
  readonly catalog = new Catalog();
  /** The classes and defined types whose code went into the catalog. */
  readonly reached = new Set<Unit>();
  /** Collectors, overrides and `realize`: they act on resources that may be declared later. */
  readonly amendments: (() => void)[] = [];
  readonly top: Scope;
  readonly budget = new Budget();
  private readonly classScopes = new Map<string, Scope>();
  private instances: { resource: Resource; unit: Unit; declarer: Scope }[] = [];
  private readonly mainStage: Resource;
  /** What classes and defined types see beyond their own variables. */
  private node: Scope;

  constructor(
    readonly project: Project,
    readonly world: World,
    private readonly entry: Unit,
    /** Without this, a module that holds no clue and is given none stays an empty class. */
    private readonly isThorough: boolean,
  ) {
    const at = { path: entry.path, start: 0, end: 0 };
    this.mainStage = this.add(new Resource("stage", "main", new Map(), at), undefined);
    const main = this.add(new Resource("class", "main", new Map(), at), this.mainStage);
    this.top = new Scope(this, { path: entry.path, container: main });
    this.node = this.top;
  }

  /** Gives a note if a limit kept it from a part of the code. */
  compile(): Problem | undefined {
    const { entry, top } = this;
    const { workspace, root } = this.project;
    const definition = this.definitionOf(entry);
    const at = top.span(definition?.nameAt ?? { start: 0, end: 0 });
    if (entry.keyword === "class") this.declareClass(entry.name, top, at, new Map(), entry);
    else if (entry.keyword === "define") {
      const resource = this.add(new Resource(entry.name, UNKNOWN, new Map(), at), this.mainStage);
      this.instances.push({ resource, unit: entry, declarer: top });
    } else {
      const site = join(root, "manifests/site.pp");
      for (const path of new Set(definition ? [site, entry.path] : [entry.path])) {
        this.node = new Scope(this, { ...top.place, path, outer: this.node, declarer: this.node });
        evaluateBlock(manifestAt(workspace, path).body, this.node);
        for (const [name, value] of this.node.variables) top.variables.set(name, value);
      }
      this.node = this.node.inner();
      evaluateBlock(definition?.body ?? [], this.node);
    }
    while (!this.budget.isSpent && this.expandInstances());
    return this.budget.noteAt(at);
  }

  definitionOf({ path, index }: Unit): Definition | undefined {
    return definitionsAt(this.project.workspace, path)[index];
  }

  declareResource(resource: Resource, scope: Scope): void {
    const { container } = scope.place;
    if (!container) return;
    this.add(resource, resource.type === "stage" ? undefined : container);
    const unit = this.project.find("define", resource.type);
    if (unit && this.isWanted(unit, resource, scope)) this.instances.push({ resource, unit, declarer: scope });
  }

  declareClass(name: string, declarer: Scope, at: Span, settings: Settings, given?: Unit): Resource | undefined {
    const { container } = declarer.place;
    const declared = this.catalog.find("class", name);
    if (declared || !container) return declared;
    const resource = new Resource("class", name, new Map(settings), at);
    const stage = this.catalog.find("stage", resource.text("stage") ?? "");
    this.add(resource, stage ?? container.ancestors.at(-1) ?? this.mainStage);
    const unit = given ?? this.project.find("class", name);
    if (unit && this.isWanted(unit, resource, declarer)) this.evaluateClass(unit, declarer, resource);
    return resource;
  }

  /** A class that nothing has declared is read for its variables alone: its parent may lie outside this run. */
  scopeOfClass(name: string): Scope | undefined {
    const unit = this.classScopes.has(name) ? undefined : this.project.find("class", name);
    if (unit) this.evaluateClass(unit, this.top, undefined);
    return this.classScopes.get(name);
  }

  private isWanted(unit: Unit, { title, settings }: Resource, declarer: Scope): boolean {
    if (this.isThorough || this.project.mayMatter(unit) || unit.path === declarer.place.path) return true;
    if (variable("module_name", declarer) === moduleOf(unit)) return true;
    return holdsClue(identify([title, [...settings.values()].map(({ value }) => value)]));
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
    if (parent && !budget.spend()) budget.stoppedAt ??= { path, start: 0, end: 0 };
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
      const { ancestors } = resource;
      if (ancestors.filter(({ type }) => type === resource.type).length > 2) continue;
      this.budget.depth = ancestors.length;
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
      const key = `${title}::${parameter.name}`;
      const isGiven = container?.settings.has(parameter.name);
      const fallback = (): Value =>
        parameter.default ? evaluate(parameter.default, scope) : isGiven ? undefined : new Unknown(key);
      const value = container?.value(parameter.name);
      scope.variables.set(
        parameter.name,
        value ?? (unit.keyword === "class" ? lookUp(key, scope, fallback) : fallback()),
      );
    }
    evaluateBlock(body, scope);
  }
}
