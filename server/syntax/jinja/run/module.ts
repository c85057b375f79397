import type { Guesser } from "../guess/guesser.ts";
import type { Template } from "../syntax/ast.ts";
import { isSameData } from "../values/convert.ts";
import { Instance, type Value } from "../values/value.ts";
import type { Output } from "./output.ts";
import type { Binding } from "./scope.ts";

/** A template that has run: the variables and macros that it exports, and what it wrote. */
export class Module extends Instance {
  readonly type = "TemplateModule";

  constructor(
    readonly template: Template,
    readonly exports: ReadonlyMap<string, Binding>,
    readonly output: Output,
    private readonly guesser: Guesser,
    /** The recorded module that this one is a copy of. */
    readonly original?: Module,
  ) {
    super();
  }

  /** It is a copy, and no template has changed its data since. */
  get isUnchanged(): boolean {
    return this.original !== undefined && isSameData(this, this.original);
  }

  override get data(): Value {
    return [this.output.text, ...[...this.exports.values()].map(({ value }) => value)];
  }

  override attribute(name: string): Value | undefined {
    const binding = this.exports.get(name);
    this.guesser.addDoubt(binding?.doubt);
    return binding?.value;
  }

  override print(): string {
    this.guesser.addDoubt(this.output.doubt);
    return this.output.text;
  }
}
