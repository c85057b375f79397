// Runs a parsed template once: its statements, expressions, macros and imports, noting where each piece of text came from.

import type { Range, Span } from "../../../base/text/span.ts";
import type { Guesser } from "../guess/guesser.ts";
import type { Name, Template } from "../syntax/ast.ts";
import { MAX_DEPTH } from "../values/budget.ts";
import { NOT_KNOWN, OverBudget, Raised } from "../values/failure.ts";
import { Unknown } from "../values/unknown.ts";
import type { Value } from "../values/value.ts";
import type { Environment, TemplateError } from "./environment.ts";
import { signatureOfGlobal, signatureOfModule } from "./import-cache.ts";
import type { Module } from "./module.ts";
import { Output } from "./output.ts";
import type { Scope } from "./scope.ts";
import type { Tape } from "./tape.ts";

/** The state of one rendering. */
export class Runtime {
  output = new Output();
  /** The innermost branch or loop that was entered on a guess. */
  guess: Span | undefined;
  /** The text that the current expression last got from a macro or a block. */
  origin: Output | undefined;
  /** The statement of the rendered file that is running. */
  statement: Range = { start: 0, end: 0 };
  /** How often Jinja would have raised so far, also on a guess. */
  failures = 0;
  readonly errors: TemplateError[] = [];
  /** Templates imported without context, which Jinja runs only once. */
  readonly modules = new Map<Template, Module>();
  /** The variables that were read outside of imports, each with the template that names it. */
  readonly namesRead = new Map<Name, Template>();
  readonly topScopes = new Map<Template, Scope>();
  private readonly placesOfErrors = new Set<string>();
  private depth = 0;

  constructor(
    readonly template: Template,
    readonly environment: Environment,
    readonly guesser: Guesser,
    readonly tape: Tape,
  ) {}

  /** Runs a macro, a block or another template, and gives what it wrote. */
  capture(work: () => void): Output {
    if (this.depth >= MAX_DEPTH) throw new OverBudget("Macros or templates call each other too deeply here.");
    const { output, statement } = this;
    const captured = new Output();
    this.output = captured;
    this.depth++;
    try {
      work();
    } finally {
      this.depth--;
      this.output = output;
      this.statement = statement;
    }
    return captured;
  }

  /** Notes a failure at a node, and gives the unknown that the rendering goes on with. */
  recover(failure: unknown, { path, text }: Template, { start, end }: Range): Unknown {
    if (failure instanceof Raised) {
      // What fails on an assumed value may well work on the real one.
      this.failures++;
      if (!this.guesser.doubt?.isGuess) this.report("runtime", { path, start, end }, failure.message);
    } else if (failure !== NOT_KNOWN) throw failure;
    // It is known by its text and not by its offset, so that an answer about it outlives an edit above it.
    return new Unknown(`${path}@${text.slice(start, end)}`);
  }

  report(kind: TemplateError["kind"], at: Span, message: string): void {
    this.tape.note(undefined, (runtime) => runtime.report(kind, at, message));
    const place = `${at.start} ${at.path}`;
    if (kind !== "limit" && this.placesOfErrors.has(place)) return;
    this.placesOfErrors.add(place);
    const { path } = this.template;
    const { start, end } = this.statement;
    this.errors.push(at.path === path ? { kind, at, message } : { kind, at, message, via: { path, start, end } });
  }

  global(name: string): Value | undefined {
    const value = this.environment.global(name);
    const { tape } = this;
    if (tape.isRecording) {
      const answer = signatureOfGlobal(value, this.environment.reuse?.shared);
      tape.note(answer, (now) => signatureOfGlobal(now.global(name), now.environment.reuse?.shared), `global ${name}`);
    }
    return value;
  }

  load(name: string): Template | undefined {
    return this.tape.note(this.environment.load?.(name), (runtime) => runtime.load(name));
  }

  /** The module of a template, if it has been imported without context before. */
  moduleOf(template: Template): Module | undefined {
    const module = this.modules.get(template);
    if (this.tape.isRecording)
      this.tape.note(signatureOfModule(module), (now) => signatureOfModule(now.moduleOf(template)), template);
    return module;
  }

  startingVariables(): ReadonlyMap<string, Value> | undefined {
    const variables = this.environment.startingVariables?.();
    const signature = (found: typeof variables): string => [...(found?.values() ?? [])].join("\0");
    const { tape } = this;
    if (tape.isRecording) tape.note(signature(variables), (runtime) => signature(runtime.startingVariables()));
    return variables;
  }

  reportSyntaxOf({ path, errors }: Template): void {
    const limit = errors.find(({ isLimit }) => isLimit);
    if (limit && path === this.template.path) this.statement = limit;
    if (limit) throw new OverBudget(limit.message);
    for (const { start, end, message } of errors) this.report("syntax", { path, start, end }, message);
  }
}
