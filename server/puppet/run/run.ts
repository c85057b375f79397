// Turns a catalog into what an agent would do with it: steps, their effects and their order.

import type { Catalog, Resource } from "../evaluate/catalog.ts";
import type { Host } from "../evaluate/hosts.ts";
import type { World } from "../evaluate/world.ts";
import type { Project } from "../project/project.ts";
import { HostFiles } from "./files.ts";
import { type Edge, Graph } from "./graph.ts";
import { Step } from "./step.ts";

/** A change that refreshes a resource, and the edge by which it arrives. */
export interface Trigger {
  readonly source: Resource;
  readonly edge: Edge;
}

/** The types that act on a refresh, and so pass it on. */
export const REFRESHED_TYPES = ["exec", "service"];

/** One catalog as an agent would apply it. */
export class Run {
  readonly files: HostFiles;
  /** In the order of declaration; `step.later` knows the order of the run. */
  readonly steps: readonly Step[];
  private builtGraph: Graph | undefined;
  /** The kinds of host that get this catalog. */
  readonly hosts: readonly Host[];
  /** For a Windows host: what the same code does on others. */
  readonly onUnix: readonly Run[] | undefined;

  constructor(
    readonly catalog: Catalog,
    readonly project: Project,
    world: World,
    unixRuns: readonly Run[],
    /** It holds only the code that leads to a clue. */
    private readonly isScreening: boolean,
  ) {
    this.hosts = world.hosts;
    this.onUnix = world.isWindows ? unixRuns : undefined;
    this.files = new HostFiles(catalog, project);
    const noops = new Set(catalog.resources.filter((it) => it.text("noop") === "true"));
    const isDry = (it: Resource): boolean => noops.size > 0 && [it, ...it.ancestors].some((outer) => noops.has(outer));
    this.steps = catalog.resources
      .filter((it) => !it.isVirtual && !it.holdsOthers && !isDry(it))
      .map((resource) => new Step(resource, this));
  }

  /** Most runs touch no lifeline, and never need it. */
  get graph(): Graph {
    this.builtGraph ??= new Graph(this.catalog);
    return this.builtGraph;
  }

  ofType(...types: string[]): Resource[] {
    return this.steps.filter(({ resource }) => types.includes(resource.type)).map(({ resource }) => resource);
  }

  /** The code that a screening leaves out may notify anything. */
  mayRefresh(resource: Resource): boolean {
    return this.isScreening || this.graph.notifying(resource).length > 0;
  }

  /** The steps that are sure to be applied after a resource, in order. */
  stepsAfter(resource: Resource): Step[] {
    const { graph } = this;
    const place = graph.order.indexOf(resource);
    const steps = new Map(this.steps.map((step) => [step.resource, step]));
    const isSure = (later: Resource): boolean =>
      (graph.isSettled(resource) && graph.isSettled(later)) || graph.leadsTo(resource, later);
    return (place < 0 ? [] : graph.order.slice(place + 1)).filter(isSure).flatMap((later) => steps.get(later) ?? []);
  }

  /** Every resource whose change refreshes this one, also by way of execs and services. */
  triggersOf(resource: Resource): Trigger[] {
    const triggers: Trigger[] = [];
    const refreshed = new Set([resource]);
    for (const target of refreshed) {
      for (const edge of this.graph.notifying(target)) {
        for (const source of this.graph.within(edge.from)) {
          triggers.push({ source, edge });
          if (REFRESHED_TYPES.includes(source.type)) refreshed.add(source);
        }
      }
    }
    return triggers;
  }
}
