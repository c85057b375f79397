import type { Span } from "../../base/text/span.ts";
import type { Finding, Problem } from "../../model/finding.ts";
import { pastLimit } from "../../model/limit.ts";
import { applyRules } from "../../model/rule.ts";
import { Compiler, type Focus } from "../evaluate/compiler.ts";
import { identify } from "../evaluate/values.ts";
import { everyWorld, type World } from "../evaluate/world.ts";
import { keyOf, spanOf, type Unit } from "../project/outline.ts";
import type { Project } from "../project/project.ts";
import type { RunRule } from "../run/rule.ts";
import { Run } from "../run/run.ts";
import type { Step } from "../run/step.ts";
import { screeningFocus } from "./clues.ts";

/** For all the catalogs of one node, class or defined type together. */
const MAX_STEPS = 30_000_000;

/** What the runs of one node, class or defined type show. */
export interface Report {
  readonly findings: readonly Finding[];
  /** The notes for limits that kept a part of the code from being checked. */
  readonly limits: readonly Problem[];
  /** The keys of the classes and defined types that are part of any run. */
  readonly reached: ReadonlySet<string>;
  readonly isCut: boolean;
  /** The screening called for no whole catalog, and passed no limit. */
  readonly isQuiet: boolean;
}

/** A catalog, and the world that it was compiled in. */
interface Compiled {
  readonly run: Run;
  readonly world: World;
  /** A limit kept a part of the code out. */
  readonly isCut: boolean;
}

/**
 * Checks the runs that start from one node, class or defined type. It first screens them: it compiles only the code
 * that leads to a clue, on every branch of that. Findings come only from the whole catalogs that the screening calls for.
 */
export class EntryCheck {
  private readonly findings: Finding[] = [];
  private readonly limits: Problem[] = [];
  private readonly reached = new Set<string>();
  private isCut = false;
  private hasJudged = false;
  private readonly reported = new Set<string>();
  private readonly unixRuns: Run[] = [];
  private readonly at: Span;
  private steps = 0;

  constructor(
    private readonly project: Project,
    private readonly entry: Unit,
    private readonly rules: readonly RunRule[],
  ) {
    this.at = spanOf(project.workspace, entry);
  }

  check(): Report {
    const { project, entry, rules } = this;
    const screenings = [...this.inEveryWorld(() => screeningFocus(project, rules, entry))];
    const screened = screenings.flatMap(({ run }) => run.steps);
    const tried = new Set<string>();
    const judged: Step[] = [];
    for (const { run, world } of screenings) {
      const unreported = applyRules(rules, run)
        .map(identityOf)
        .filter((it) => !this.reported.has(it));
      const open = rules.filter((rule) => this.isOpen(rule, run.steps, screened));
      if (unreported.length === 0 && open.length === 0) continue;
      // Most worlds differ only in branches that change nothing for these rules.
      const outline = [...unreported, outlineOf(run, open)].join("\n");
      if (tried.has(outline)) continue;
      tried.add(outline);
      const whole = this.compile(world.again());
      this.judge(whole);
      for (const step of whole.run.steps) judged.push(step);
    }
    const needsEveryBranch = (rule: RunRule): boolean =>
      !rule.needsOnlyOrder?.(judged) && this.isOpen(rule, judged, judged);
    if (project.workspace.options.exhaustive || rules.some(needsEveryBranch))
      for (const compiled of this.inEveryWorld()) this.judge(compiled);
    const { findings, limits, reached, isCut } = this;
    return { findings, limits, reached, isCut, isQuiet: !this.hasJudged && limits.length === 0 };
  }

  private *inEveryWorld(focus?: () => Focus): Generator<Compiled> {
    for (const world of everyWorld({
      perInstance: focus !== undefined,
      alwaysWindows: !focus && this.project.workspace.options.exhaustive,
    })) {
      if (this.steps > MAX_STEPS)
        return this.cutShort(pastLimit(this.at, "Trying every branch of this takes more than # steps", MAX_STEPS));
      yield this.compile(world, focus?.());
      if (world.budget.isSpent) return;
    }
  }

  private compile(world: World, focus?: Focus): Compiled {
    const compiler = new Compiler(this.project, world, this.entry, focus);
    compiler.compile();
    const limit = world.budget.noteAt(this.at);
    if (limit) this.cutShort(limit);
    this.steps += world.budget.steps;
    for (const unit of compiler.reached) this.reached.add(keyOf(unit));
    const run = new Run(compiler.catalog, this.project, world, this.unixRuns, focus !== undefined);
    if (!world.isWindows) this.unixRuns.push(run);
    for (const step of run.steps) if (step.limit) this.limits.push(step.limit);
    return { run, world, isCut: limit !== undefined };
  }

  private judge({ run, isCut }: Compiled): void {
    this.hasJudged = true;
    // What was left out may be just what makes a step safe.
    const isPartial = isCut || run.steps.some(({ limit }) => limit);
    const rules = this.rules.filter((rule) => !isPartial || !rule.needsCatalog);
    for (const finding of applyRules(rules, run)) {
      if (!this.reported.has(identityOf(finding))) this.findings.push(finding);
      this.reported.add(identityOf(finding));
    }
  }

  /** Whether one of some steps needs the whole catalog for a rule, and has no finding of it yet. */
  private isOpen(rule: RunRule, steps: readonly Step[], all: readonly Step[]): boolean {
    return steps.some((step) => rule.needsCatalog?.(step, all) && !this.hasFinding(rule, step));
  }

  private hasFinding({ id }: RunRule, { at, resource }: Step): boolean {
    const { start, end } = resource.body ?? at;
    return this.findings.some(
      (it) => it.rule === id && it.at.path === at.path && start <= it.at.start && it.at.start < end,
    );
  }

  private cutShort(note: Problem): void {
    if (!this.isCut) this.limits.push(note);
    this.isCut = true;
  }
}

function identityOf({ rule, severity, at }: Finding): string {
  return `${rule} ${severity} ${at.start} ${at.path}`;
}

/** All that a screening knows of the steps that concern some rules: what they are, their order, and what notifies them. */
function outlineOf({ steps, graph, hosts }: Run, rules: readonly RunRule[]): string {
  const concerned = new Set(steps.filter((step) => rules.some((rule) => rule.concerns(step))).map((it) => it.resource));
  const lines = graph.order
    .filter((resource) => concerned.has(resource))
    .map((resource) => {
      const values = [...resource.settings].map(([name, { value }]) => [name, value]);
      return identify([resource, values, graph.notifying(resource).map(({ from }) => from)]);
    });
  return [...new Set(hosts.map(({ kernel }) => kernel)), ...lines].join("\n");
}
