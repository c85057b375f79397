import type { Doubt } from "../guess/doubt.ts";
import type { NamedBlock, Template } from "../syntax/ast.ts";
import type { Value } from "../values/value.ts";
import type { Output } from "./output.ts";
import type { Runtime } from "./runtime.ts";

export interface Binding {
  readonly value: Value;
  readonly doubt?: Doubt;
  /** For text that a macro or a block wrote: where it came from. */
  readonly origin?: Output;
  /** An imported name is not passed on to those who import this template. */
  readonly isImported?: boolean;
}

/** The part of a text that is all that an expression uses of it. */
export type Part = (text: string) => string;

/** One run of one template. */
export interface Frame {
  readonly runtime: Runtime;
  readonly template: Template;
  /** What it sees of whoever imported or included it. */
  readonly inherited: (name: string, part?: Part) => Binding | undefined;
  /** Each block's versions, that of the last template to extend the others first. */
  readonly blocks: Map<string, { readonly node: NamedBlock; readonly top: Scope }[]>;
  extended?: Template;
}

export class Scope {
  constructor(
    readonly frame: Frame,
    readonly parent?: Scope,
    readonly bindings = new Map<string, Binding>(),
  ) {}

  child(): Scope {
    return new Scope(this.frame, this);
  }

  find(name: string, part?: Part): Binding | undefined {
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const binding = scope.bindings.get(name);
      if (binding) return binding;
    }
    return this.frame.inherited(name, part);
  }

  /** What is visible now, whatever is assigned later. */
  snapshot(): Frame["inherited"] {
    const outer = this.parent?.snapshot() ?? this.frame.inherited;
    const own = new Map(this.bindings);
    return (name, part) => own.get(name) ?? outer(name, part);
  }
}
