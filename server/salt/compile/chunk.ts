import type { YamlNode } from "../../syntax/yaml/node.ts";
import type { Block } from "./block.ts";
import type { Form } from "./forms.ts";
import type { Argument, Declaration, Requisite, SlsDocument, State } from "./model.ts";
import { leadsItem } from "./slots.ts";

/** Finds the states of a run that one of them names. */
export interface RequisiteResolver {
  requisitesOf(chunk: Chunk): readonly Requisite[];
  chunksOf(block: Block): readonly Chunk[];
}

/** A state of one run. Most runs are compiled for the sake of one state, so its requisites are resolved when they are asked for. */
export class Chunk implements State {
  readonly declaration: Declaration;
  readonly id: string;
  readonly name: string;
  readonly module: string;
  readonly fun: string;
  readonly arguments: ReadonlyMap<string, Argument>;
  private found: readonly Requisite[] | undefined;

  constructor(
    readonly block: Block,
    readonly form: Form,
    private readonly resolver: RequisiteResolver,
  ) {
    this.declaration = block.declaration;
    this.id = block.home.id;
    this.name = form.name;
    this.module = block.declaration.module;
    this.fun = block.fun;
    this.arguments = form.arguments;
  }

  get sls(): string {
    return this.block.home.document.sls;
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
    return this.block.prerequiredBy.map((other) => this.resolver.chunksOf(other));
  }

  get order(): State["order"] {
    const argument = this.arguments.get("order");
    const { autoOrder } = this.block;
    // Salt appends its own number behind an `order` that shares its item with an earlier key.
    if (!argument || (autoOrder !== undefined && !leadsItem(argument))) return autoOrder;
    const value = argument.value.kind === "scalar" ? argument.value.value : null;
    return typeof value === "boolean" ? Number(value) : (value ?? undefined);
  }
}
