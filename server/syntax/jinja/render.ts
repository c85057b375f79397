// Jinja, evaluated here with no Python. Data that isn't known before a run stays unknown, so a template can come out in
// several ways. Each folder imports only from its left: syntax → values → guess → library → run.

import { Coverage, type Plan } from "./guess/coverage.ts";
import { Guesser } from "./guess/guesser.ts";
import type { Environment, TemplateError } from "./run/environment.ts";
import { evaluate } from "./run/evaluate.ts";
import { Runtime } from "./run/runtime.ts";
import { SourceMap } from "./run/source-map.ts";
import { Tape } from "./run/tape.ts";
import { runTemplate, topScope } from "./run/templates.ts";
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
  /** Set on a template's first rendering if a limit kept some of its own branches from being taken. */
  readonly passedLimit?: keyof typeof FOR_OWN_BRANCHES;
}

export interface RenderOptions {
  /** Puts back the final newline, which Jinja drops. */
  readonly restoreNewline?: boolean;
}

/** No further rendering is made once there are this many, or they have taken this many steps together. */
export const FOR_OWN_BRANCHES = { renderings: 200, steps: 3_000_000 };
const FOR_IMPORTS = { renderings: 6, steps: 4_000 };

/**
 * The ways in which a template can come out. The first is the closest to all unknown data being absent;
 * the others take each branch of each unknown condition, as far as the budget goes.
 * Each gets a new environment, since a template can change the data in it.
 */
export function renderTemplate(
  template: Template,
  environmentFor: (guesser: Guesser, tape: Tape) => Environment,
  { restoreNewline = false }: RenderOptions = {},
): Rendered[] {
  const { path, text } = template;
  const renderings: Rendered[] = [];
  const coverage = new Coverage();
  let steps = 0;
  let plan: Plan | undefined;
  do {
    const tape = new Tape();
    const guesser = new Guesser(coverage, tape, plan);
    const runtime = new Runtime(template, environmentFor(guesser, tape), guesser, tape);
    const { output, errors } = runtime;
    steps += withinBudget(runtime, () => {
      runTemplate(topScope(runtime, template));
      if (restoreNewline && text.endsWith("\n"))
        output.write("\n", { path, start: text.length - 1, end: text.length }, true, undefined);
    });
    const map = new SourceMap(path, output.segments, output.guessedValues);
    renderings.push({ text: output.text, map, guessed: guesser.guessed, errors });
    if (errors.at(-1)?.kind === "limit") break;
    const affords = (budget: typeof FOR_IMPORTS): boolean =>
      renderings.length < budget.renderings && steps < budget.steps;
    const own: Plan | undefined = coverage.nextPlan(false);
    if (own && !affords(FOR_OWN_BRANCHES)) {
      const passedLimit = steps < FOR_OWN_BRANCHES.steps ? "renderings" : "steps";
      return renderings.map((each, index) => (index === 0 ? { ...each, passedLimit } : each));
    }
    plan = own ?? (affords(FOR_IMPORTS) ? coverage.nextPlan(true) : undefined);
  } while (plan);
  return renderings;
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
