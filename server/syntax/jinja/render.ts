// Jinja, evaluated here with no Python. Data that isn't known before a run stays unknown, so a template can come out in
// several ways. Each folder imports only from its left: syntax → values → guess → library → run.

import { Coverage, type Decision, type Plan } from "./guess/coverage.ts";
import { Guesser } from "./guess/guesser.ts";
import type { Environment, TemplateError } from "./run/environment.ts";
import { evaluate } from "./run/evaluate.ts";
import { Runtime } from "./run/runtime.ts";
import { SourceMap } from "./run/source-map.ts";
import { Tape } from "./run/tape.ts";
import { runTemplate, topScope } from "./run/templates.ts";
import { UseCoverage } from "./run/uses.ts";
import type { Template } from "./syntax/ast.ts";
import { parseTemplate } from "./syntax/parse.ts";
import { metered } from "./values/budget.ts";
import { OverBudget } from "./values/failure.ts";
import { Unknown } from "./values/unknown.ts";
import type { Value } from "./values/value.ts";

export interface Rendered {
  /** After an error: as much as could be rendered. */
  readonly text: string;
  readonly map: SourceMap;
  /** It took a branch on an unknown value, or took a default for data that may well exist. */
  readonly guessed: boolean;
  readonly errors: readonly TemplateError[];
  /** What it took to be so about unknown data. */
  readonly answers: readonly Decision[];
  /** Set on a template's first rendering if a limit kept some branches from being taken. */
  readonly passedLimit?: keyof typeof BRANCH_LIMITS;
}

export interface RenderOptions {
  /** Puts back the final newline, which Jinja drops. */
  readonly restoreNewline?: boolean;
  /** Makes only the one rendering that has these answers. */
  readonly answers?: readonly Decision[];
}

/** No further rendering is made once there are this many, or they have taken this many steps together. */
export const BRANCH_LIMITS = { renderings: 1000, steps: 30_000_000 };

/**
 * The ways in which a template can come out. The first is the closest to all unknown data being absent. The others take
 * each branch of each unknown condition, first the template's own and then those of its imports, and then bring what
 * the imports' branches give to the places that use it. Each gets a new environment, since a template can change its data.
 */
export function renderTemplate(
  template: Template,
  environmentFor: (guesser: Guesser, tape: Tape) => Environment,
  options: RenderOptions = {},
): Rendered[] {
  const renderings: Rendered[] = [];
  const branches = new Coverage();
  const uses = new UseCoverage();
  let steps = 0;
  let plan: Plan | undefined = options.answers && { decisions: options.answers, explores: "nowhere" };
  do {
    const tape = new Tape();
    const guesser = new Guesser(branches, tape, plan);
    const runtime = new Runtime(template, environmentFor(guesser, tape), guesser, tape);
    steps += withinBudget(runtime, () => runWhole(runtime, options));
    const { output, errors } = runtime;
    const map = new SourceMap(template.path, output.segments, output.guessedValues);
    renderings.push({ text: output.text, map, guessed: guesser.guessed, errors, answers: guesser.answers });
    if (options.answers) return renderings;
    if (errors.at(-1)?.kind === "limit") break;
    branches.settle((decision) => guesser.agreesWith(decision));
    uses.add(runtime, plan?.explores === "imports too");
    plan = branches.nextPlan() ?? uses.nextPlan();
  } while (plan && renderings.length < BRANCH_LIMITS.renderings && steps < BRANCH_LIMITS.steps);
  if (!plan || renderings.at(-1)?.errors.at(-1)?.kind === "limit") return renderings;
  const passedLimit = steps < BRANCH_LIMITS.steps ? "renderings" : "steps";
  return renderings.map((each, index) => (index === 0 ? { ...each, passedLimit } : each));
}

function runWhole(runtime: Runtime, { restoreNewline }: RenderOptions): void {
  const { template, output } = runtime;
  const { path, text } = template;
  runTemplate(topScope(runtime, template));
  if (restoreNewline && text.endsWith("\n"))
    output.write("\n", { path, start: text.length - 1, end: text.length }, true, undefined);
}

/**
 * The value of an expression that is written with no braces. It is unknown after an error,
 * and `guessed` if a branch was taken on an unknown or a default was assumed.
 */
export function evaluateExpression(source: string, environment: Environment): { value: Value; guessed: boolean } {
  const template = parseTemplate("", `{{ ${source} }}`);
  const [output, ...others] = template.body;
  const tape = new Tape();
  const runtime = new Runtime(template, environment, new Guesser(new Coverage(), tape), tape);
  let value: Value = new Unknown(source);
  if (output?.kind === "output" && others.length === 0 && template.errors.length === 0)
    withinBudget(runtime, () => {
      value = evaluate(output.value, topScope(runtime, template));
    });
  return { value, guessed: runtime.guesser.guessed };
}

function withinBudget(runtime: Runtime, work: () => void): number {
  return metered(() => {
    try {
      work();
    } catch (failure) {
      // JavaScript's own limits come first for data that holds itself, or an endless chain of operators.
      if (!(failure instanceof OverBudget || failure instanceof RangeError)) throw failure;
      const message = failure instanceof OverBudget ? failure.message : "This template nests too deeply.";
      const { start, end } = runtime.statement;
      runtime.report("limit", { path: runtime.template.path, start, end }, message);
    }
  });
}
