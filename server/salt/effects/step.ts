import { getOrAdd } from "../../base/collections.ts";
import type { Span } from "../../base/text/span.ts";
import { showUnknown } from "../../base/text/unknown.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { type Settings, settingsFor } from "../../config/settings/settings.ts";
import type { Action, Lifeline } from "../../model/effect.ts";
import type { YamlNode } from "../../syntax/yaml/node.ts";
import type { Declaration, Run, SlsDocument, State } from "../compile/model.ts";
import { seriesToJudge } from "../tree/runs.ts";
import { runsAppliedBy } from "./applied-runs.ts";
import { callsOf, type SaltCall } from "./calls.ts";
import { DeliveredFiles } from "./deliveries.ts";
import { behaviourOf, type StateBehaviour, type StateEffect } from "./effects.ts";
import { type FileChanges, fileChangesOf } from "./host-files.ts";
import { packagesOf } from "./packages.ts";

/** A rendered node's first line, where the user typed it. */
export function placeOfNode(document: SlsDocument, node: YamlNode): Span {
  const { text, map } = document.rendering;
  const isBlock = node.kind === "scalar" && node.style === "block";
  const body = isBlock ? /\n\s*/y : undefined;
  if (body) body.lastIndex = text.indexOf("\n", node.start);
  const start = body?.test(text) && body.lastIndex < node.end ? body.lastIndex : node.start;
  const lineEnd = text.indexOf("\n", start);
  return map.locate({ start, end: lineEnd < 0 ? node.end : Math.min(node.end, lineEnd) });
}

/** A state's id, where the user typed it. */
export function placeOfState({ declaration }: State): Span {
  return placeOfDeclaration(declaration);
}

export function placeOfDeclaration({ document, idEntry }: Declaration): Span {
  return placeOfNode(document, idEntry.key);
}

/** Reads each state of each run once, for the length of one file's check. */
export class StepCache {
  private readonly steps = new Map<State, Step>();
  private readonly stepsOfRun = new Map<Run, readonly Step[]>();
  private readonly filesOfRun = new Map<Run, DeliveredFiles>();

  constructor(readonly workspace: Workspace) {}

  step(state: State, run: Run): Step {
    return getOrAdd(this.steps, state, () => new Step(this, state, run));
  }

  stepsOf(run: Run): readonly Step[] {
    return getOrAdd(this.stepsOfRun, run, () => run.states.map((state) => this.step(state, run)));
  }

  filesOf(run: Run): DeliveredFiles {
    return getOrAdd(this.filesOfRun, run, () => new DeliveredFiles(this.workspace, run));
  }
}

/** One state in one run: what a rule asks its questions of. */
export class Step {
  private translation: readonly SaltCall[] | undefined;
  private behaviour: StateBehaviour | undefined;
  private remote: readonly StateEffect[] | undefined;
  private changes: FileChanges | undefined;
  private following: readonly Step[] | undefined;

  constructor(
    readonly stepCache: StepCache,
    readonly state: State,
    readonly run: Run,
  ) {}

  get workspace(): Workspace {
    return this.stepCache.workspace;
  }

  get document(): SlsDocument {
    return this.state.declaration.document;
  }

  get settings(): Settings {
    return settingsFor(this.workspace, this.document.path);
  }

  /** In an isolated run every state counts as watched, since another file may add a `watch_in`. */
  get calls(): readonly SaltCall[] {
    this.translation ??= callsOf(this.state, this.run.isIsolated);
    return this.translation;
  }

  get effects(): readonly StateEffect[] {
    return this.read().effects;
  }

  /** Its effects on a lifeline that have one of these actions, or any action if none is given. */
  effectsOn(lifeline: Lifeline, ...actions: Action[]): StateEffect[] {
    return this.effects.filter(
      (effect) => effect.lifeline === lifeline && (actions.length === 0 || actions.includes(effect.action)),
    );
  }

  get commands(): StateBehaviour["commands"] {
    return this.read().commands;
  }

  /** The limit that kept a part of its commands from being read. */
  get limit(): StateBehaviour["limit"] {
    return this.read().limit;
  }

  get files(): FileChanges {
    this.changes ??= fileChangesOf(this.state, this.calls, this.commands);
    return this.changes;
  }

  /** A `salt.function` step: a job of its own on its minions, with nothing after it there. */
  get isLoneJob(): boolean {
    return this.state.module === "salt";
  }

  /** The states that a step of an orchestration runs on its minions. */
  get applied(): Step[] {
    return runsAppliedBy(this.workspace, this.state).flatMap((run) => this.stepCache.stepsOf(run));
  }

  /** What a step of an orchestration does to its minions, by itself or through the states that it applies. */
  get effectsOnTargets(): readonly StateEffect[] {
    this.remote ??= this.isLoneJob ? [this, ...this.applied].flatMap(({ effects }) => effects) : [];
    return this.remote;
  }

  /** Any other state of an orchestration runs on the master, with no minion as its parent. */
  get runsOnMaster(): boolean {
    return this.document.role === "orchestration" && !this.isLoneJob;
  }

  get isOnWindows(): boolean {
    return this.run.hosts.every((host) => host === "Windows");
  }

  /** Its id, as a message quotes it. */
  get label(): string {
    const id = showUnknown(this.state.id).replace(/\s+/g, " ");
    return `"${id.length > 60 ? `${id.slice(0, 59)}…` : id}"`;
  }

  /** Where a finding about what the state does points: the package, the command, or else the function. */
  get at(): Span {
    const { state, document } = this;
    const named = state.module === "pkg" ? this.effects.find(({ name }) => name !== undefined)?.name : undefined;
    const listed = named === undefined ? undefined : packagesOf(state).find(({ name }) => name === named);
    const isNamed = ["cmd", "file", "salt"].includes(state.module) && !state.fun.endsWith("script");
    const own = listed ?? (isNamed ? { node: state.nameNode, document: state.nameDocument } : undefined);
    const { funNode, idEntry } = state.declaration;
    return placeOfNode(document, own?.document === document ? own.node : (funNode ?? idEntry.key));
  }

  /** Every step of the run, this one included, in table order. */
  get all(): readonly Step[] {
    return this.stepCache.stepsOf(this.run);
  }

  /** The steps that run after this one in any version of Salt that counts, then the listeners. */
  get later(): readonly Step[] {
    this.following ??= this.isLoneJob ? [] : this.findLater();
    return this.following;
  }

  /** The steps that run before this one in every version of Salt that counts. */
  get earlier(): Step[] {
    const later = new Set(this.later);
    return this.isLoneJob ? [] : this.all.filter((step) => step !== this && !later.has(step));
  }

  /** It acts only in the calls that `listen` adds after all states. */
  get isOnlyAListener(): boolean {
    const { requisites, fun, module } = this.state;
    const has = (kind: string): boolean => requisites.some((requisite) => requisite.kind.startsWith(kind));
    return has("listen") && !has("watch") && (module === "service" || fun.startsWith("wa"));
  }

  get isOrderedLast(): boolean {
    const { order } = this.state;
    return order === "last" || (typeof order === "number" && order < 0) || this.isOnlyAListener;
  }

  private findLater(): Step[] {
    const isListener = this.isOnlyAListener;
    const states = seriesToJudge(this.workspace, this.document.path).flatMap((series) => {
      const order = this.run.order(series);
      const listeners = order.listeners.map(({ state }) => state);
      if (isListener) return listeners.slice(listeners.lastIndexOf(this.state) + 1);
      return [...order.states.slice(order.states.indexOf(this.state) + 1), ...listeners];
    });
    return [...new Set(states)]
      .filter((state) => state !== this.state)
      .map((state) => this.stepCache.step(state, this.run));
  }

  private read(): StateBehaviour {
    this.behaviour ??= behaviourOf(this.state, this.calls, this.stepCache.filesOf(this.run));
    return this.behaviour;
  }
}
