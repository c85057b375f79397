import type { YamlNode } from "../../syntax/yaml/node.ts";
import type { Block, Contents } from "./block.ts";
import type { Form } from "./forms.ts";
import type { Argument, Declaration, Requisite, SlsDocument, State } from "./model.ts";
import { leadsItem } from "./slots.ts";

/** Finds the states of a run that one of them names. */
export interface RequisiteResolver {
  requisitesOf(chunk: Chunk): readonly Requisite[];
  chunksOf(block: Block): readonly Chunk[];
}

/**
 * A state of one run. Thousands of runs may hold the same base, so it keeps only what can differ between them, and
 * shares the rest. Most runs are compiled for the sake of one state, so its requisites are resolved when asked for.
 */
export class Chunk implements State {
  readonly declaration: Declaration;
  readonly fun: string;
  readonly contents: Contents;
  private readonly autoOrder: number | undefined;
  private readonly prerequirers: readonly Block[];
  private found: readonly Requisite[] | undefined;

  constructor(
    block: Block,
    readonly form: Form,
    private readonly resolver: RequisiteResolver,
  ) {
    this.declaration = block.declaration;
    this.fun = block.fun;
    this.contents = block.contents;
    this.autoOrder = block.autoOrder;
    this.prerequirers = block.prerequiredBy;
  }

  get id(): string {
    return this.contents.home.id;
  }

  get name(): string {
    return this.form.name;
  }

  get module(): string {
    return this.declaration.module;
  }

  get arguments(): ReadonlyMap<string, Argument> {
    return this.form.arguments;
  }

  get sls(): string {
    return this.contents.home.document.sls;
  }

  get nameNode(): YamlNode {
    return this.form.nameNode;
  }

  get nameDocument(): SlsDocument {
    return this.form.nameDocument;
  }

  get namesIndex(): number {
    return this.form.namesIndex;
  }

  get requisites(): readonly Requisite[] {
    this.found ??= this.resolver.requisitesOf(this);
    return this.found;
  }

  get prerequiredBy(): readonly (readonly State[])[] {
    return this.prerequirers.map((other) => this.resolver.chunksOf(other));
  }

  get order(): State["order"] {
    const argument = this.arguments.get("order");
    const { autoOrder } = this;
    // Salt appends its own number behind an `order` that shares its item with an earlier key.
    if (!argument || (autoOrder !== undefined && !leadsItem(argument))) return autoOrder;
    const value = argument.value.kind === "scalar" ? argument.value.value : null;
    return typeof value === "boolean" ? Number(value) : (value ?? undefined);
  }
}
